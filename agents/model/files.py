"""Finds a model's files, and says how to obtain those that are out of reach."""

from __future__ import annotations

import errno
import json
import re
import shutil
from functools import cache, partialmethod
from pathlib import Path
from typing import Any

from agents.model import ModelError

_DESCRIPTION_FILES = (
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "chat_template.jinja",
    "LICENSE",
    "LICENSE.txt",
    "NOTICE",
    "USE_POLICY.md",
)
# Unpacked weights are faster on a CPU, but about five times the size: a 3B model at most.
LARGEST_TO_UNPACK = 2.5e9
REFERENCES = "references.json"
_WEIGHT_INDEX = "model.safetensors.index.json"


def find_model(name: str, *, weights: bool = True) -> Path:
    """The folder that holds a model, downloaded first if `name` is a hub name."""
    patterns = list(_DESCRIPTION_FILES)
    folder = fetch(name, [*patterns, _WEIGHT_INDEX, "model*.safetensors"] if weights else patterns)
    needed = [folder / file for file in ("config.json", "tokenizer.json", "tokenizer_config.json")]
    for path in needed + (weight_files(folder) if weights else []):
        if not path.is_file():
            raise ModelError(
                f"{name} has no {path.name}. Give the folder of a whole chat model in Transformers "
                "format; a gated model's files download only once its licence is accepted."
            )
    return folder


def copy_description(source: Path, folder: Path) -> None:
    """The model's own config, tokenizer and licence files: older libraries misread resaved ones."""
    for name in _DESCRIPTION_FILES:
        if (source / name).is_file():
            shutil.copyfile(source / name, folder / name)


def weight_files(folder: Path) -> list[Path]:
    if not (folder / _WEIGHT_INDEX).is_file():
        return [folder / "model.safetensors"]
    shards = set(read_json(folder / _WEIGHT_INDEX)["weight_map"].values())
    return [folder / name for name in sorted(shards)]


def read_json(path: Path) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ModelError(f"{path} is not valid JSON ({error}). Download it again.") from error
    if not isinstance(content, dict):
        raise ModelError(f"{path} is not a JSON object. Download it again.")
    return content


def fetch(name: str, patterns: list[str]) -> Path:
    if (folder := Path(name).expanduser()).is_dir():
        return folder.resolve()
    if name.startswith((".", "/", "~")) or name.count("/") != 1:
        raise ModelError(f'"{name}" is neither a folder nor a hub name such as owner/model.')
    return _download(name, tuple(patterns))


@cache
def _download(name: str, patterns: tuple[str, ...]) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import tqdm

    class LateBar(tqdm):
        """Not shown for files that are already here."""

        __init__ = partialmethod(tqdm.__init__, delay=2)

    try:
        return Path(snapshot_download(name, allow_patterns=list(patterns), tqdm_class=LateBar))
    except (OSError, ValueError) as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS):
            advice = "Make room in the hub's cache, or set HF_HOME to a folder that has some."
        else:
            advice = (
                "Check the name and the network. If it is gated, accept its licence at "
                f"https://huggingface.co/{name}, then run `hf auth login` or set HF_TOKEN. Or give "
                "--model a folder, or an ungated model such as HuggingFaceTB/SmolLM3-3B."
            )
        raise ModelError(f"Cannot get {name} ({_cause(error)}). {advice}") from error


def _cause(error: BaseException) -> str:
    """The hub wraps a network's error in one that only says that the files are not here."""
    cause = error.__cause__ or error
    # A download's address may be signed.
    return re.sub(r"\?\S+", "", f"{type(cause).__name__}: {' '.join(str(cause).split())}")[:300]

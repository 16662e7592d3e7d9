"""Finds a LoRA adapter's files, and refuses one that was trained on another model."""

from __future__ import annotations

import hashlib
import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from agents.model import ModelError
from agents.model.files import fetch, find_model, read_json, weight_files
from agents.settings import Settings

FILES = ("adapter_config.json", "adapter_model.safetensors")
BASE = "base.json"
# What a mirror or a 4-bit copy adds to a model's name.
_MIRRORED = re.compile(r".*/(meta-)?|(-unsloth)?-bnb-4bit$")
_EMBEDDINGS = re.compile(r"(embed_tokens|embed_in|wte|word_embeddings|tok_embeddings)\.weight$")


def with_local_files(settings: Settings) -> Settings:
    adapter = settings.adapter and str(find_adapter(settings.adapter))
    model = find_model(settings.model)
    if adapter:
        check_adapter(Path(adapter), model)
    return replace(settings, model=str(model), adapter=adapter)


def find_adapter(name: str) -> Path:
    folder = fetch(name, [*FILES, BASE])
    if not all((folder / file).is_file() for file in FILES):
        raise ModelError(f"{name} is not a LoRA adapter: it needs {' and '.join(FILES)}.")
    return folder


def base_of(adapter: Path) -> str:
    """The model that it says it was trained on."""
    return public_name(str(read_json(adapter / FILES[0]).get("base_model_name_or_path") or ""))


def base_record(model: Path) -> dict[str, Any]:
    """Knows a model by a piece of its embeddings, which moving or quantizing it leaves alone."""
    for path in weight_files(model):
        start, tensors = _header(path)
        for name in filter(_EMBEDDINGS.search, tensors):
            first, last = tensors[name]["data_offsets"]
            with open(path, "rb") as file:
                file.seek(start + first)
                mark = hashlib.sha256(file.read(min(last - first, 10**6))).hexdigest()[:16]
            return {"format": 1, "model": public_name(str(model)), "weights": mark}
    raise ModelError(f"{model} has no token embeddings. Choose a causal chat model.")


def check_adapter(adapter: Path, model: Path) -> None:
    base, given = base_of(adapter), public_name(str(model))
    names = {_MIRRORED.sub("", name.lower()) for name in (base, given)}
    on_hub = all(re.fullmatch(r"\w[\w.-]*/[\w.-]+", name) for name in (base, given))
    if (adapter / BASE).is_file():
        fits = read_json(adapter / BASE).get("weights") == base_record(model)["weights"]
        fits |= on_hub and len(names) == 1
    else:
        config = read_json(model / "config.json")
        width = config.get("text_config", config).get("hidden_size")
        tensors = _header(adapter / FILES[1])[1]
        inputs = {tensors[name]["shape"][-1] for name in tensors if "q_proj.lora_A" in name}
        fits = (not inputs or width in inputs) and not (on_hub and len(names) > 1)
    if not fits:
        raise ModelError(
            f"{adapter} was trained on {base or 'another model'}, not on {given}. Give that "
            "model with --model, or tune an adapter for this one."
        )


def public_name(model: str) -> str:
    """The hub name of a model in the hub's cache. Any other name stays as it is."""
    cached = re.search(r"models--([^/]+?)--([^/]+)/snapshots/", model)
    return f"{cached[1]}/{cached[2]}" if cached else model


def _header(path: Path) -> tuple[int, dict[str, Any]]:
    """Where a safetensors file's data starts, and its tensors. Its library would need torch."""
    with open(path, "rb") as file:
        length = int.from_bytes(file.read(8), "little")
        try:
            return 8 + length, json.loads(file.read(min(length, 10**8)))
        except ValueError as error:
            raise ModelError(f"{path} is cut short or not weights. Download it again.") from error

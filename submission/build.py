"""Decides what goes into submission.tar.gz, and writes it whole or not at all."""

from __future__ import annotations

import json
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

import prompts
from agents import ROOT
from agents.counsel import roles_of_the_model
from agents.guesser.profile import DEFAULT_PROFILE, profile_file
from agents.model.adapters import with_local_files
from agents.model.files import find_model, read_json
from agents.model.process import try_lock
from agents.settings import NO_MODEL, SHIPPED, Settings
from agents.strategies import DEFAULT, own_file
from arena import InputError, Track, untracked
from arena.files.archives import MAX_ARCHIVE_BYTES
from arena.models.calibration import calibrate, stored, with_weights
from arena.runs.hashes import sha256
from arena.seats.strangers import files_of
from keywords.base import array_files
from keywords.facts import FILE as FACTS
from submission import MANIFEST, MANIFEST_FORMAT
from submission.pack import pack
from submission.targets import Target

# Found by name, since the command line's package is above this one.
_API = Path(str(getattr(find_spec("twentyq"), "origin", ROOT / "twentyq" / "_"))).parent
_SHIPPED_API = ("__init__.py", "strategy.py")
_ACCESS_TOKEN = re.compile(rb"\bhf_[A-Za-z0-9]{30,}")


def check_model(name: str, target: Target) -> None:
    """Refuses a model that the target cannot load, before its weights are downloaded."""
    target.check(name, read_json(find_model(name, weights=False) / "config.json"))


def build(
    settings: Settings,
    target: Target,
    out: Path,
    merged: Path | None = None,
    say: Callable[[str], None] = lambda step: None,
    track: Track = untracked,
) -> None:
    """`merged` is the model with the settings' adapter merged in, if they name one."""
    if settings.adapter and merged is None:
        raise InputError("Merge the adapter first, with finetune.merge.")
    files, strategies = _source_files(settings), {}
    for role in DEFAULT:
        if file := own_file(getattr(settings, role)):
            own = _strategy_files(file.path, f"strategies/{role}")
            say(f"Shipping as the {role}: {', '.join(path.name for path in own.values())}")
            files |= own | {f"twentyq/{name}": _API / name for name in _SHIPPED_API}
            strategies[role] = str(file._replace(path=Path("../strategies", role, file.path.name)))
    with _scratch_beside(out) as scratch:
        stage = scratch / "stage"
        (stage / "agents").mkdir(parents=True)
        has_model = settings.model != NO_MODEL
        if has_model:
            check_model(settings.model, target)
            local = with_local_files(settings)
            target.vendor(stage / "vendor")
            say("Quantizing the model and recording its logits")
            from agents.model.loading import load_model
            from submission.weights import write_model

            write_model(merged or Path(local.model), stage / "model")
            if settings.awaits_calibration:
                # On the 4-bit weights themselves, since those are what ships.
                fitted = stored(local, four_bit=True)
                fitted = fitted or calibrate(local, True, load_model(str(stage / "model")), track)
                settings = with_weights(settings, fitted)
            if not roles_of_the_model(settings):
                say(
                    "Warning: the model's weights are all 0, so it ships but is never consulted. "
                    "Build with a stronger model, or with --model none for a small archive."
                )
        shipped = replace(
            settings,
            model="../model" if has_model else NO_MODEL,
            adapter="",
            prompts="",
            knowledge="",
            profile="",
            guesser=strategies.get("guesser", settings.guesser),
            answerer=strategies.get("answerer", settings.answerer),
        )
        (stage / SHIPPED.relative_to(ROOT)).write_text(shipped.to_json(), encoding="utf-8")
        files |= {p.relative_to(stage).as_posix(): p for p in stage.rglob("*") if p.is_file()}
        _check_size(sum(path.stat().st_size for path in files.values()))
        _check_for_tokens(files)
        say("Packing")
        (stage / MANIFEST).write_text(_manifest(settings, target, files), encoding="utf-8")
        draft = scratch / "draft"
        pack(files | {MANIFEST: stage / MANIFEST}, draft)
        _check_size(draft.stat().st_size)
        draft.replace(out)


@contextmanager
def _scratch_beside(out: Path) -> Iterator[Path]:
    """So that the last step is a rename. It clears away the gigabytes that a killed build left."""
    folder = out.with_name(f".{out.name}.building")
    folder.mkdir(exist_ok=True)
    with open(folder / "lock", "wb") as lock:
        if not try_lock(lock.fileno()):
            raise InputError(f"Another build is writing {out}. Wait for it to end.")
        try:
            shutil.rmtree(folder / "stage", ignore_errors=True)
            yield folder
        finally:
            shutil.rmtree(folder)


def _source_files(settings: Settings) -> dict[str, Path]:
    """Named kinds of file only, so that nothing else in these folders can ship."""
    patterns = ["main.py", "agents/**/*.py", "keywords/*.py", "prompts/*.py"]
    patterns += ["LICENSE", "keywords/NOTICE"]
    paths = [path for pattern in patterns for path in ROOT.glob(pattern)]
    files = {path.relative_to(ROOT).as_posix(): path for path in paths}
    files |= {f"keywords/{path.name}": path for path in [*array_files(settings.knowledge), FACTS]}
    files[DEFAULT_PROFILE.relative_to(ROOT).as_posix()] = profile_file(settings.profile)
    templates = prompts.Prompts(settings.prompts)
    files |= {f"prompts/{name}.jinja": templates.path(name) for name in prompts.EXAMPLES}
    return {name: path for name, path in files.items() if "/." not in name}


def _strategy_files(main: Path, home: str) -> dict[str, Path]:
    """It, and what it imports or names in its own folder, less what may hold secrets."""
    # An import of these looks like a use of their folders, if the strategy lies beside them.
    ours = [main.with_name("twentyq"), *(ROOT / name for name in ("agents", "keywords", "prompts"))]
    files = {}
    for path in files_of(main):
        if path.is_relative_to(main.parent) and not path.name.endswith((".tar.gz", ".tgz")):
            name = f"{home}/{path.relative_to(main.parent).as_posix()}"
            if "/." not in name and not any(map(path.is_relative_to, ours)):
                files[name] = path
    return files


def _check_size(size: int) -> None:
    if size > MAX_ARCHIVE_BYTES:
        raise InputError(
            f"The archive would be {size / 1e9:.1f} GB, and Kaggle refuses uploads above 20 GB. "
            "Choose a smaller model."
        )


def _check_for_tokens(files: dict[str, Path]) -> None:
    for name, path in files.items():
        is_text = path.suffix in (".py", ".json", ".jinja") and not name.startswith("vendor/")
        is_users = is_text or name.startswith("strategies/")
        if is_users and _ACCESS_TOKEN.search(path.read_bytes()):
            raise InputError(f"{name} holds a Hugging Face token. Remove it, then build again.")


def _manifest(settings: Settings, target: Target, files: dict[str, Path]) -> str:
    def public(name: str) -> str | None:
        """A folder's path is the user's own business."""
        return None if name in ("", NO_MODEL) else Path(name).name if Path(name).is_dir() else name

    manifest = {
        "twentyq": version("twentyq"),
        "format": MANIFEST_FORMAT,
        "target": target.name,
        "model": public(settings.model),
        "adapter": public(settings.adapter),
        "sha256": {name: sha256(path) for name, path in sorted(files.items())},
    }
    return json.dumps(manifest, indent=2) + "\n"

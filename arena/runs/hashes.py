"""Short names for content, by which runs and caches tell whether anything has changed."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from arena.models.endpoints import is_endpoint

# A tuning run writes these beside its adapter, after calibrating it.
_NOT_THE_MODEL = ("run.json", "records.jsonl", "tuning.json")


def hash_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def sha256(path: Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def hash_files(paths: Iterable[Path]) -> str:
    return hash_of(list(map(sha256, paths)))


def fingerprint(model: str, adapter: str) -> str:
    """Changes when a model's files do, without reading gigabytes. An endpoint has only its name."""
    if is_endpoint(model):
        return model
    files = (path for name in (model, adapter) if name for path in sorted(Path(name).iterdir()))
    stats = ((path.name, path.stat()) for path in files if path.name not in _NOT_THE_MODEL)
    return hash_of([(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats])

"""Keeps the model's judgements on disk, so that no run pays for one twice."""

from __future__ import annotations

import hashlib
import json
import os
import sqlite3
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from agents.model import LanguageModel, Prompt, Writing


@dataclass(frozen=True)
class CachedModel:
    identity: str
    model: LanguageModel

    def choose(
        self, prompts: Sequence[Prompt], choices: Sequence[str], seconds: float
    ) -> list[list[float]]:
        known = [self._get(prompt, choices) for prompt in prompts]
        if missing := [index for index, result in enumerate(known) if result is None]:
            results = self.model.choose([prompts[index] for index in missing], choices, seconds)
            for index, result in zip(missing, results, strict=False):
                known[index] = self._put(result, prompts[index], choices)
        return list(takewhile(bool, known))

    def generate(self, writing: Writing, seconds: float) -> str:
        if (text := self._get(writing, seconds)) is None:
            text = self._put(self.model.generate(writing, seconds), writing, seconds)
        return str(text)

    def _get(self, *request: object) -> Any:
        row = (
            _database()
            .execute("SELECT value FROM results WHERE key = ?", [self._key(request)])
            .fetchone()
        )
        return row and json.loads(row[0])

    def _put(self, result: Any, *request: object) -> Any:
        _database().execute(
            "REPLACE INTO results VALUES (?, ?)", [self._key(request), json.dumps(result)]
        )
        return result

    def _key(self, request: object) -> bytes:
        return hashlib.sha256(json.dumps([self.identity, request]).encode()).digest()


def cache_file(name: str) -> Path:
    """A path in the user's cache; or if that cannot be written, one for this process alone."""
    path = user_cache_path("twentyq") / name
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        if all(os.access(each, os.W_OK) for each in (path.parent, *path.parent.glob(path.name))):
            return path
    return Path(_passing_cache().name, path.name)


@cache
def _passing_cache() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="twentyq")


@cache
def _database() -> sqlite3.Connection:
    # A user's strategy makes each move in a thread of its own.
    path = cache_file("judgements.sqlite")
    database = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
    database.execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value TEXT)")
    return database

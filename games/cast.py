"""The models in a run, by the part that each plays."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from agents.model import NO_HURRY, LanguageModel
from agents.model.adapters import public_name
from agents.model.process import ModelProcess, running
from agents.model.timed import TimedModel
from arena.models.endpoints import Endpoint, endpoint, is_endpoint
from arena.runs.hashes import fingerprint, hash_of
from games.script import Script
from games.voice import Tally, Voice


@dataclass(frozen=True)
class Actor:
    model: str
    """A folder, or an endpoint."""
    adapter: str = ""
    provider: Mapping[str, Any] | None = field(default=None, repr=False)
    """An entry of a providers file. It holds a key."""

    @property
    def name(self) -> str:
        if is_endpoint(self.model):
            return self.model.split("#")[1]
        names = (Path(public_name(name)).name for name in (self.model, self.adapter) if name)
        return "+".join(names)

    def describe(self) -> str:
        if self.provider:
            public = {key: value for key, value in self.provider.items() if key != "api_key"}
            return f"{self.model} {hash_of(public)}"
        is_remote = is_endpoint(self.model)
        return self.model if is_remote else f"{self.name} {fingerprint(self.model, self.adapter)}"

    def connect(self, part: str, scratch: Path) -> LanguageModel:
        if entry := self.provider:
            # A provider's temperature is the measured model's. The other parts have their own.
            if part != "player":
                params = {
                    k: v for k, v in (entry.get("params") or {}).items() if k != "temperature"
                }
                entry = {**entry, "params": params}
            key = str(entry.get("api_key") or "")
            return Endpoint(entry["base_url"], entry["model_name"], key, entry)
        if is_endpoint(self.model):
            return endpoint(self.model)
        process = ModelProcess(self.model, self.adapter, scratch)
        return TimedModel(process, time.monotonic(), NO_HURRY, overage=0)


@dataclass(frozen=True)
class Cast:
    actors: dict[str, Actor]
    script: Script
    scratch: Path

    @contextmanager
    def model_running(self) -> Iterator[None]:
        """One process for each local model, which all parts and workers share."""
        local = {(a.model, a.adapter) for a in self.actors.values() if not is_endpoint(a.model)}
        with ExitStack() as stack:
            for model, adapter in sorted(local):
                stack.enter_context(running(model, adapter, self.scratch))
            yield

    def voice(self, part: str, tally: Tally, seed: str, temperature: float) -> Voice:
        return Voice(self._models[part], self.script, tally, seed, temperature)

    def __getstate__(self) -> dict[str, Any]:
        """A worker makes its own connections."""
        return vars(replace(self))

    @cached_property
    def _models(self) -> dict[str, LanguageModel]:
        return {part: actor.connect(part, self.scratch) for part, actor in self.actors.items()}

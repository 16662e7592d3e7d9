"""A run of any kind. Whatever stops it, running it again resumes it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, Generic, Protocol, TypeVar

from arena.runs.failures import unless_failing
from arena.runs.hashes import hash_of
from arena.runs.records import Record, read_records
from arena.runs.workers import Job, Map, working

SETS = Path(__file__).parent.with_name("sets")

Watcher = Callable[[Iterator[Record], list[float], int], Iterable[Record]]
"""Passes the new records through, given the scores already recorded and the number wanted."""


class HasModels(Protocol):
    def model_running(self) -> AbstractContextManager[None]: ...


Item = TypeVar("Item")
Players = TypeVar("Players", bound=HasModels)


@dataclass(frozen=True)
class Run(Generic[Players]):
    players: Players
    """A lineup for 20 Questions, or a cast for another game."""
    out: Path | None = None
    seed: int = 0
    limit: int | None = None
    workers: int = 1
    watch: Watcher = lambda records, scores, total: records
    cluster: str | None = None

    def record_missing(
        self, job: Job, chosen: Mapping[str, Any], folder: Path, append: Callable[[Record], None]
    ) -> list[Record]:
        """Plays the items that the folder lacks, and returns the records that have no score yet."""
        done = {r["id"]: r["score"] for r in read_records(folder) if r["id"] in chosen}
        missing = [item for name, item in chosen.items() if name not in done]
        waiting: list[Record] = []
        with ExitStack() as stack:
            play = stack.enter_context(self.working(job, len(missing))) if missing else iter
            records = unless_failing(play(missing))
            for record in self.watch(records, list(done.values()), len(chosen)):
                if "score" in record:
                    append(record)
                else:
                    waiting.append(record)
        return waiting

    @contextmanager
    def working(self, job: Job, items: int) -> Iterator[Map]:
        with ExitStack() as stack:
            if not self.cluster:
                stack.enter_context(self.players.model_running())
            yield stack.enter_context(working(job, min(self.workers, items), self.cluster))


def sample(items: Mapping[str, Item], seed: int, limit: int | None) -> dict[str, Item]:
    """Seeded, so that a sorted file is no bias and a higher limit extends a run.

    Names that differ only after a tab stay together.
    """
    names = sorted(items, key=lambda name: Random(f"{seed}:order:{name.split(chr(9))[0]}").random())
    return {name: items[name] for name in names[:limit]}


def run_folder(names: Sequence[str], setup: dict[str, Any]) -> Path:
    return Path("runs", re.sub(r"[^\w.-]+", "-", "-".join([*names, hash_of(setup)[:8]])))

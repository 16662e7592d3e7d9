"""An evaluation from start to summary. Whatever stops it, running it again resumes it."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from agents.rules import MOVE_SECONDS
from arena.environment import Limits
from arena.episode import Keyword
from arena.evaluation import AnswerRow, PlayKeyword, game_id
from arena.failures import unless_failing
from arena.hashes import hash_of
from arena.lineup import Lineup, Role
from arena.records import Record, read_records, recording, write_json
from arena.replies import total_tokens
from arena.scores import Summary, summarize_answers, summarize_games
from arena.sheet import Row, Sheet
from arena.workers import Job, Map, working

SETS = Path(__file__).with_name("sets")
_SUSPENDED = "suspended.json"

Item = TypeVar("Item")
Watcher = Callable[[Iterator[Record], list[float], int], Iterable[Record]]
"""Passes the new records through, given the scores already recorded and the number wanted."""


@dataclass(frozen=True)
class Run:
    lineup: Lineup
    out: Path | None = None
    seed: int = 0
    limit: int | None = None
    workers: int = 1
    watch: Watcher = lambda records, scores, total: records
    cluster: str | None = None

    def games(self, keywords: Sequence[Keyword]) -> Summary:
        chosen = sample({game_id(keyword): keyword for keyword in keywords}, self.seed, self.limit)
        folder, setup = self.place("games", sorted(map(astuple, keywords)))
        lineup = self.lineup
        if lineup.roles["partner"].name == "sheet":
            lineup = replace(lineup, sheet=lineup.sheet or folder.absolute() / "sheet.csv")
        with recording(folder, setup, len(chosen)) as append:
            sheet = lineup.sheet and Sheet(lineup.sheet)
            path = folder / _SUSPENDED
            suspended = json.loads(path.read_bytes()) if path.exists() else {}
            job = PlayKeyword(lineup, self.seed, self.limits, suspended)
            waiting = self._work(job, chosen, folder, append)
            if sheet and waiting:
                write_json(path, suspended | {game["id"]: game["moves"] for game in waiting})
                sheet.add(sorted((game["keyword"], game["moves"][-1]) for game in waiting))
                # The games that end first are the wins, so a score now would flatter.
                scores = dict.fromkeys(("solved", "mean_reward"))
                counts = {"games": len(chosen) - len(waiting), "unanswered": len(waiting)}
                return counts | scores | {"sheet": str(sheet.path), "out": str(folder)}
        return _summary(summarize_games, folder, chosen)

    def answers(self, rows: Sequence[Row]) -> Summary:
        chosen = sample({row.id: row for row in rows}, self.seed, self.limit)
        folder, setup = self.place("answers", sorted((row.id, row.yes) for row in rows))
        job = AnswerRow(self.lineup, self.seed, self.limits)
        with recording(folder, setup, len(chosen)) as append, closing(job):
            self._work(job, chosen, folder, append)
        return _summary(summarize_answers, folder, chosen)

    def _work(
        self, job: Job, chosen: dict[str, Item], folder: Path, append: Callable[[Record], None]
    ) -> list[Record]:
        def start(workers: int) -> AbstractContextManager[Map]:
            return replace(self, workers=workers).working(job)

        def watch(records: Iterator[Record], scores: list[float], total: int) -> Iterable[Record]:
            return self.watch(unless_failing(records), scores, total)

        return record_missing(chosen, folder, append, start, self.workers, watch)

    def place(self, kind: str, items: object) -> tuple[Path, dict[str, Any]]:
        setup = {"kind": kind, "seed": self.seed, "items": hash_of(items), **self.lineup.describe()}
        if self.lineup.sheet:
            setup["sheet"] = self.lineup.sheet.name
        guesser, partner = (self.lineup.roles.get(part) for part in ("guesser", "partner"))
        names = [guesser.name if guesser else kind, *([partner.name] if partner else [])]
        return self.out or run_folder(names, setup), setup

    @contextmanager
    def working(self, job: Job) -> Iterator[Map]:
        with ExitStack() as stack:
            if not self.cluster:
                stack.enter_context(self.lineup.model_running())
            yield stack.enter_context(working(job, self.workers, self.cluster))

    @property
    def limits(self) -> Limits:
        if Role("person") in self.lineup.roles.values():
            return Limits(overage=10**6)
        # Workers queue for the one model.
        return Limits(move=MOVE_SECONDS * (self.workers if self.lineup.runs_a_model else 1))


def sample(items: Mapping[str, Item], seed: int, limit: int | None) -> dict[str, Item]:
    """Seeded, so that a sorted file is no bias and a higher limit extends a run.

    Names that differ only after a tab stay together.
    """
    names = sorted(items, key=lambda name: Random(f"{seed}:order:{name.split(chr(9))[0]}").random())
    return {name: items[name] for name in names[:limit]}


def run_folder(names: Sequence[str], setup: dict[str, Any]) -> Path:
    return Path("runs", re.sub(r"[^\w.-]+", "-", "-".join([*names, hash_of(setup)[:8]])))


def record_missing(
    chosen: Mapping[str, Any],
    folder: Path,
    append: Callable[[Record], None],
    start: Callable[[int], AbstractContextManager[Map]],
    workers: int,
    watch: Watcher,
) -> list[Record]:
    """Plays the items that the folder lacks, and returns the records that have no score yet."""
    done = {r["id"]: r["score"] for r in read_records(folder) if r["id"] in chosen}
    missing = [item for name, item in chosen.items() if name not in done]
    waiting: list[Record] = []
    with ExitStack() as stack:
        play = stack.enter_context(start(min(workers, len(missing)))) if missing else iter
        for record in watch(play(missing), list(done.values()), len(chosen)):
            (append if "score" in record else waiting.append)(record)
    return waiting


def _summary(
    summarize: Callable[[Iterable[Record]], Summary], folder: Path, chosen: dict[str, Any]
) -> Summary:
    def records() -> Iterator[Record]:
        return (record for record in read_records(folder) if record["id"] in chosen)

    mishaps = (record["forfeit"] or record["fallback"] for record in records())
    return (
        summarize(records())
        | total_tokens(records())
        | {
            "first_mishap": next(filter(None, mishaps), None),
            "out": str(folder),
        }
    )

"""An evaluation from start to summary. Whatever stops it, running it again resumes it."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from agents.model.process import ModelProcess
from agents.rules import MOVE_SECONDS
from arena import InputError
from arena.episode import Keyword
from arena.evaluation import AnswerRow, PlayKeyword, answer_id, game_id
from arena.games import Limits
from arena.lineup import Lineup, Role
from arena.records import Record, hash_of, read_records, recording, write_json
from arena.scores import Summary, summarize_answers, summarize_games
from arena.sheet import Row, Sheet, read_rows
from arena.workers import results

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

    def games(self, guesser: Role, keywords: Sequence[Keyword]) -> Summary:
        chosen = self._chosen({game_id(keyword): keyword for keyword in keywords})
        folder, setup = self._place("games", sorted(map(astuple, keywords)))
        lineup = self.lineup
        if lineup.partner.name == "sheet":
            lineup = replace(lineup, sheet=lineup.sheet or folder / "sheet.csv")
        with recording(folder, setup) as append:
            sheet = lineup.sheet and Sheet(lineup.sheet)
            path = folder / _SUSPENDED
            suspended = json.loads(path.read_bytes()) if path.exists() else {}
            job = PlayKeyword(lineup, guesser, self.seed, self._limits, suspended)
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
        chosen = self._chosen({answer_id(row): row for row in rows})
        folder, setup = self._place("answers", sorted((answer_id(row), row.yes) for row in rows))
        job = AnswerRow(self.lineup, self.seed, self._limits)
        with recording(folder, setup) as append, closing(job):
            self._work(job, chosen, folder, append)
        return _summary(summarize_answers, folder, chosen)

    def _work(
        self,
        job: Callable[[Item], Record],
        chosen: dict[str, Item],
        folder: Path,
        append: Callable[[Record], None],
    ) -> list[Record]:
        """Records what is missing, and returns the games that could not finish."""
        done = {r["id"]: r["score"] for r in read_records(folder) if r["id"] in chosen}
        missing = [item for name, item in chosen.items() if name not in done]
        waiting: list[Record] = []
        with ExitStack() as stack:
            if missing and self.lineup.uses_model:
                # Started here, so that it outlives any one worker.
                settings = self.lineup.settings
                model = ModelProcess(settings.model, settings.adapter, self.lineup.scratch)
                stack.enter_context(closing(model)).wait(math.inf)
            workers = max(1, min(self.workers, len(missing)))
            records = stack.enter_context(closing(results(job, missing, workers)))
            for record in self.watch(records, list(done.values()), len(chosen)):
                (append if "score" in record else waiting.append)(record)
        return waiting

    def _chosen(self, items: dict[str, Item]) -> dict[str, Item]:
        """A seeded sample, so that a sorted file is no bias and a higher limit extends a run."""
        names = sorted(items, key=lambda name: Random(f"{self.seed}:order:{name}").random())
        return {name: items[name] for name in names[: self.limit]}

    def _place(self, kind: str, items: object) -> tuple[Path, dict[str, Any]]:
        setup = {"kind": kind, "seed": self.seed, "items": hash_of(items), **self.lineup.describe()}
        if self.lineup.sheet:
            setup["sheet"] = self.lineup.sheet.name
        who = self.lineup.guesser.name if self.lineup.guesser else kind
        name = f"{who}-{self.lineup.partner.name}-{hash_of(setup)[:8]}"
        return self.out or Path("runs", name), setup

    @property
    def _limits(self) -> Limits:
        if self.lineup.partner.name == "person":
            return Limits(overage=10**6)
        # Workers queue for the one model.
        return Limits(move=MOVE_SECONDS * (self.workers if self.lineup.uses_model else 1))


def read_answered(path: Path) -> list[Row]:
    rows = read_rows(path)
    if blank := next((row for row in rows if row.yes is None), None):
        raise InputError(f"{blank.where} has no answer. Fill in yes or no, or remove the row.")
    if not rows:
        raise InputError(f"{path} has no rows below its header.")
    Sheet(path)  # Refuses contradictions.
    return rows


def _summary(
    summarize: Callable[[Iterable[Record]], Summary], folder: Path, chosen: dict[str, Any]
) -> Summary:
    def records() -> Iterator[Record]:
        return (record for record in read_records(folder) if record["id"] in chosen)

    mishaps = (record["forfeit"] or record["fallback"] for record in records())
    return summarize(records()) | {
        "first_mishap": next(filter(None, mishaps), None),
        "out": str(folder),
    }

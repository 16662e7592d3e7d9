"""An evaluation from start to summary: of a guesser with a partner, or of an answerer."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any

from agents.model import NO_HURRY
from agents.rules import MOVE_SECONDS
from arena.analysis.scores import Summary, summarize_answers, summarize_games
from arena.files.sheet import Row, Sheet
from arena.models.replies import total_tokens
from arena.referee.environment import Limits
from arena.referee.episode import Keyword
from arena.runs.hashes import hash_of
from arena.runs.jobs import AnswerRow, PlayKeyword, game_id
from arena.runs.records import Record, read_records, recording, write_json
from arena.runs.run import Run, run_folder, sample
from arena.seats.lineup import Lineup, Role

_SUSPENDED = "suspended.json"


def evaluate_games(run: Run[Lineup], keywords: Sequence[Keyword]) -> Summary:
    chosen = sample({game_id(keyword): keyword for keyword in keywords}, run.seed, run.limit)
    folder, setup = place(run, "games", sorted(map(astuple, keywords)))
    lineup = run.players
    if lineup.roles["partner"].name == "sheet":
        lineup = replace(lineup, sheet=lineup.sheet or folder.absolute() / "sheet.csv")
    with recording(folder, setup, len(chosen)) as append:
        sheet = lineup.sheet and Sheet(lineup.sheet)
        path = folder / _SUSPENDED
        suspended = json.loads(path.read_bytes()) if path.exists() else {}
        job = PlayKeyword(lineup, run.seed, limits_of(run), suspended)
        waiting = run.record_missing(job, chosen, folder, append)
        if sheet and waiting:
            write_json(path, suspended | {game["id"]: game["moves"] for game in waiting})
            sheet.add(sorted((game["keyword"], game["moves"][-1]) for game in waiting))
            # The games that end first are the wins, so a score now would flatter.
            scores = dict.fromkeys(("solved", "mean_reward"))
            counts = {"games": len(chosen) - len(waiting), "unanswered": len(waiting)}
            return counts | scores | {"sheet": str(sheet.path), "out": str(folder)}
    return _summary(summarize_games, folder, chosen)


def evaluate_answers(run: Run[Lineup], rows: Sequence[Row]) -> Summary:
    chosen = sample({row.id: row for row in rows}, run.seed, run.limit)
    folder, setup = place(run, "answers", sorted((row.id, row.yes) for row in rows))
    job = AnswerRow(run.players, run.seed, limits_of(run))
    with recording(folder, setup, len(chosen)) as append, closing(job):
        run.record_missing(job, chosen, folder, append)
    return _summary(summarize_answers, folder, chosen)


def place(run: Run[Lineup], kind: str, items: object) -> tuple[Path, dict[str, Any]]:
    """The run's folder, and its setup: all that decides its results."""
    lineup = run.players
    setup = {"kind": kind, "seed": run.seed, "items": hash_of(items), **lineup.describe()}
    if lineup.sheet:
        setup["sheet"] = lineup.sheet.name
    guesser, partner = (lineup.roles.get(part) for part in ("guesser", "partner"))
    names = [guesser.name if guesser else kind, *([partner.name] if partner else [])]
    return run.out or run_folder(names, setup), setup


def limits_of(run: Run[Lineup]) -> Limits:
    if Role("person") in run.players.roles.values():
        return Limits(overage=NO_HURRY)
    # Workers queue for the one model.
    return Limits(move=MOVE_SECONDS * (run.workers if run.players.runs_a_model else 1))


def _summary(
    summarize: Callable[[Iterable[Record]], Summary], folder: Path, chosen: dict[str, Any]
) -> Summary:
    def records() -> Iterator[Record]:
        return (record for record in read_records(folder) if record["id"] in chosen)

    mishaps = (record["forfeit"] or record["fallback"] for record in records())
    about = {"first_mishap": next(filter(None, mishaps), None), "out": str(folder)}
    return summarize(records()) | total_tokens(records()) | about

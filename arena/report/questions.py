"""The report on games of 20 Questions, and on runs of the answerer alone."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import zip_longest
from pathlib import Path

import numpy as np

from agents.rules import MOVE_SECONDS, OVERAGE_SECONDS, ROUNDS
from agents.settings import load_settings
from arena.league import standings
from arena.records import Record, read_games, read_records, read_setup
from arena.report.page import Page, Table, Transcript, with_interval
from arena.review import Reviewer
from arena.scores import summarize_answers, summarize_games

_CURVES = 8
_COLUMNS = ("#", "Question", "Answer", "Guess", "Rank")


def add_games(page: Page, folders: Sequence[Path]) -> None:
    groups: dict[str, list[Record]] = defaultdict(list)
    causes, fallbacks = Counter[str](), Counter[str]()
    seconds: list[list[float]] = [[], [], []]
    for folder in folders:
        for game in _reviewed(folder):
            run = f"{folder.name}: " * (len(folders) > 1)
            groups[run + game["partner"]].append(
                {key: game[key] for key in ("score", "fallbacks", "forfeit")}
            )
            causes.update(filter(None, [game["cause"]]))
            fallbacks.update(filter(None, [game["fallback"], game["forfeit"]]))
            for kind, times in enumerate(seconds):
                times += game.get("seconds", [])[kind::3]
            page.add(transcript(game))
    if not groups:
        return
    largest = sorted(groups, key=lambda name: -len(groups[name]))[:_CURVES]
    for name in largest:
        scores = np.array([game["score"] for game in groups[name]])
        page.curves[name] = [float(np.mean(scores > ROUNDS - r)) for r in range(1, ROUNDS + 1)]
    page.legend = (
        "Rank is the keyword's place in twentyq's belief after that round's answer, without a "
        "model. Highlighted answers are ones that twentyq's answerer disputes."
    )
    lost = [(cause, n, f"{n / causes.total():.0%}") for cause, n in causes.most_common()]
    tables = [
        _by_partner(groups),
        Table("Why games were lost", ("Cause", "Games", "Of the losses"), lost),
        *(ratings_table(f) for f in folders if read_setup(f)["kind"] == "league"),
        _times(seconds),
        Table("Fallbacks and forfeits", ("A game's first", "Games"), fallbacks.most_common(10)),
    ]
    page.tables += [table for table in tables if table.rows]


def add_answers(page: Page, folders: Sequence[Path]) -> None:
    rows = []
    for folder in folders:
        if records := list(read_records(folder)):
            summary = summarize_answers(records)
            right = with_interval(summary, "accuracy", ".1%")
            rows.append((folder.name, summary["answers"], right, summary["fallbacks"]))
        for r in records:
            line = r["question"], r["answer"], r["expected"]
            outcome, columns = "right" if r["score"] else "wrong", ("Question", "Given", "Expected")
            page.add(Transcript(r["keyword"], outcome, r["question"], columns, [line]))
    page.tables.append(Table("Answers", ("Run", "Answers", "Right", "Fallbacks"), rows))


def transcript(game: Record) -> Transcript:
    ranks = [f"{rank:,}" if rank else "–" for rank in game["ranks"]]
    moves = zip_longest(game["questions"], game["answers"], game["guesses"], ranks, fillvalue="")
    lines = [(number, *move) for number, move in enumerate(moves, 1)]
    when = f"in round {ROUNDS + 1 - game['score']}" * bool(game["score"])
    team = f"{game['guesser']} with {game['partner']}"
    detail = " · ".join(filter(None, [when, team, game["forfeit"], game["fallback"]]))
    outcome = "solved" if game["score"] else f"lost: {game['cause']}"
    return Transcript(game["keyword"], outcome, detail, _COLUMNS, lines, game["disputed"])


def ratings_table(folder: Path) -> Table:
    league = standings(folder)
    rows = [
        (row["agent"], f"{row['rating']:.0f} ± {2 * row['sigma']:.0f}", *list(row.values())[3:])
        for row in league["ratings"]
    ]
    failed = (
        f"{name} failed validation. {why}" for name, why in league["failed_validation"].items()
    )
    note = "\n".join(["± is two standard deviations.", *failed])
    return Table("Ratings", ("Agent", "Rating", "Won", "Tied", "Lost", "Forfeited"), rows, note)


def _reviewed(folder: Path) -> Iterator[Record]:
    reviewer = cache(lambda: Reviewer(load_settings()))
    return (game if "ranks" in game else reviewer().review(game) for game in read_games(folder))


def _by_partner(groups: dict[str, list[Record]]) -> Table:
    everyone = {"All": [game for games in groups.values() for game in games]}
    rows = []
    for name, games in [*sorted(groups.items()), *list(everyone.items()) * (len(groups) > 1)]:
        summary = summarize_games(games)
        scores = (
            with_interval(summary, "solved", ".1%"),
            with_interval(summary, "mean_reward", ".2f"),
        )
        rows.append((name, len(games), *scores, summary["fallbacks"], summary["forfeits"]))
    columns = ("Partner", "Games", "Solved", "Mean reward", "Fallbacks", "Forfeits")
    return Table("Results by partner", columns, rows, "Ranges are 95% intervals.")


def _times(seconds: list[list[float]]) -> Table:
    rows = [
        (
            kind,
            *(f"{value:.3g} s" for value in np.percentile(times, [50, 99, 100])),
            sum(time > MOVE_SECONDS for time in times),
        )
        for kind, times in zip(("Question", "Answer", "Guess"), seconds, strict=True)
        if times
    ]
    note = (
        f"A move has {MOVE_SECONDS:.0f} s; beyond that, a game has {OVERAGE_SECONDS:.0f} s in all."
    )
    columns = ("Move", "Median", "99th percentile", "Slowest", "Over the limit")
    return Table("Time per move", columns, rows, note)

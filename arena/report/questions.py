"""The report on games of 20 Questions, and on runs of the answerer alone."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import zip_longest
from pathlib import Path

import numpy as np

from agents.rules import MOVE_SECONDS, OVERAGE_SECONDS, ROUNDS
from agents.settings import load_settings
from arena.analysis.review import Reviewer
from arena.analysis.scores import summarize_answers, summarize_games
from arena.report.page import Page, Table, Transcript, with_interval
from arena.report.pairs import Runs, paired_tables
from arena.runs.league import standings
from arena.runs.records import Record, read_games, read_records, read_setup

# As many as can be told apart by colour and dashes.
_CURVES = 16
_COLUMNS = ("#", "Question", "Answer", "Guess", "Rank")
Groups = dict[tuple[str, ...], list[Record]]


def add_games(page: Page, runs: Runs) -> None:
    by_run: Groups = defaultdict(list)
    by_partner: Groups = defaultdict(list)
    causes, fallbacks = Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
    seconds: dict[tuple[str, ...], list[float]] = defaultdict(list)
    # With one run, its name need not stand on every row.
    heading = ("Run",) if len(runs) > 1 else ()
    for name, folder in runs.items():
        run = (name,) if heading else ()
        for game in _reviewed(folder):
            result = {key: game[key] for key in ("score", "fallbacks", "forfeit")}
            by_run[(name,)].append(result)
            by_partner[(*run, _without_hash(game["partner"]))].append(result)
            causes.update((*run, cause) for cause in [game["cause"]] if cause)
            fallbacks.update((*run, text) for text in (game["fallback"], game["forfeit"]) if text)
            for first, kind in enumerate(("Question", "Answer", "Guess")):
                seconds[(*run, kind)] += game.get("seconds", [])[first::3]
            page.add(transcript(game)._replace(run=name))
    if not by_run:
        return
    _add_curves(page, by_run if heading else by_partner)
    page.legend = (
        "Rank is the keyword's place in twentyq's belief after that round's answer, without a "
        'model; "unread" marks a question that the belief could not use. A disputed answer has '
        "twentyq's own beside it."
    )
    leagues = {name: run for name, run in runs.items() if read_setup(run)["kind"] == "league"}
    mishaps = [(*key, count) for key, count in fallbacks.most_common(10)]
    tables = [
        _results("Results by run", ("Run",), by_run),
        *paired_tables(runs),
        _results("Results by partner", (*heading, "Partner"), dict(sorted(by_partner.items()))),
        _losses(heading, causes),
        *(ratings_table(folder, f"Ratings: {name}") for name, folder in leagues.items()),
        _times(heading, seconds),
        Table("Fallbacks and forfeits", (*heading, "A game's first", "Games"), mishaps),
    ]
    page.tables += [table for table in tables if table.rows]


def add_answers(page: Page, runs: Runs) -> None:
    rows = []
    for name, folder in runs.items():
        if records := list(read_records(folder)):
            summary = summarize_answers(records)
            right = with_interval(summary, "accuracy", ".1%")
            rows.append((name, summary["answers"], right, summary["fallbacks"]))
        for r in records:
            line = r["question"], r["answer"], r["expected"]
            outcome, columns = "right" if r["score"] else "wrong", ("Question", "Given", "Expected")
            page.add(Transcript(r["keyword"], outcome, r["question"], columns, [line], run=name))
    page.tables.append(Table("Answers", ("Run", "Answers", "Right", "Fallbacks"), rows))
    page.tables += paired_tables(runs)


def transcript(game: Record) -> Transcript:
    ranks = [f"{rank:,}" if rank else "–" for rank in game["ranks"]]
    for number in game.get("unread", ()):
        ranks[number - 1] += " (unread)"
    answers = [
        f"{answer} (we say {'no' if answer == 'yes' else 'yes'})"
        if n in game["disputed"]
        else answer
        for n, answer in enumerate(game["answers"], 1)
    ]
    moves = zip_longest(game["questions"], answers, game["guesses"], ranks, fillvalue="")
    lines = [(number, *move) for number, move in enumerate(moves, 1)]
    when = f"in round {ROUNDS + 1 - game['score']}" if game["score"] else ""
    team = f"{game['guesser']} with {game['partner']}"
    detail = " · ".join(filter(None, [when, team, game["forfeit"], game["fallback"]]))
    outcome = "solved" if game["score"] else f"lost: {game['cause']}"
    partner = _without_hash(game["partner"])
    return Transcript(
        game["keyword"], outcome, detail, _COLUMNS, lines, game["disputed"], "", partner
    )


def ratings_table(folder: Path, title: str) -> Table:
    league = standings(folder)
    rows = [
        (row["agent"], f"{row['rating']:.0f} ± {2 * row['sigma']:.0f}", *list(row.values())[3:])
        for row in league["ratings"]
    ]
    failed = (
        f"{name} failed validation. {why}" for name, why in league["failed_validation"].items()
    )
    note = "\n".join(["± is two standard deviations.", *failed])
    return Table(title, ("Agent", "Rating", "Won", "Tied", "Lost", "Forfeited"), rows, note)


def _reviewed(folder: Path) -> Iterator[Record]:
    reviewer = cache(lambda: Reviewer(load_settings()))
    return (game if "ranks" in game else reviewer().review(game) for game in read_games(folder))


def _without_hash(name: str | None) -> str:
    """A Kaggle agent is recorded with a hash of its files."""
    return re.sub(r" [0-9a-f]{16}$", "", name or "")


def _add_curves(page: Page, groups: Groups) -> None:
    largest = sorted(groups, key=lambda key: -len(groups[key]))[:_CURVES]
    for key in largest:
        scores = np.array([game["score"] for game in groups[key]])
        page.curves[key[0]] = [float(np.mean(scores > ROUNDS - r)) for r in range(1, ROUNDS + 1)]
    if len(groups) > _CURVES:
        page.curves_note = f"Of {len(groups)} lines, the {_CURVES} with the most games are drawn."


def _results(title: str, heading: tuple[str, ...], groups: Groups) -> Table:
    rows = []
    for key, games in groups.items():
        summary = summarize_games(games)
        scores = (
            with_interval(summary, "solved", ".1%"),
            with_interval(summary, "mean_reward", ".2f"),
        )
        rows.append((*key, len(games), *scores, summary["fallbacks"], summary["forfeits"]))
    columns = (*heading, "Games", "Solved", "Mean reward", "Fallbacks", "Forfeits")
    return Table(title, columns, rows, "Ranges are 95% intervals.")


def _losses(heading: tuple[str, ...], causes: Counter[tuple[str, ...]]) -> Table:
    totals = Counter(key[:-1] for key in causes.elements())
    by_run = sorted(causes.most_common(), key=lambda pair: pair[0][:-1])
    rows = [(*key, count, f"{count / totals[key[:-1]]:.0%}") for key, count in by_run]
    return Table("Why games were lost", (*heading, "Cause", "Games", "Of the losses"), rows)


def _times(heading: tuple[str, ...], seconds: dict[tuple[str, ...], list[float]]) -> Table:
    rows = [
        (
            *key,
            *(f"{value:.3g} s" for value in np.percentile(times, [50, 99, 100])),
            sum(time > MOVE_SECONDS for time in times),
        )
        for key, times in seconds.items()
        if times
    ]
    note = (
        f"A move has {MOVE_SECONDS:.0f} s; beyond that, a game has {OVERAGE_SECONDS:.0f} s in all."
    )
    columns = (*heading, "Move", "Median", "99th percentile", "Slowest", "Over the limit")
    return Table("Time per move", columns, rows, note)

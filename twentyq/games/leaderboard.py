"""`twentyq games roleplay --table`."""

from __future__ import annotations

from pathlib import Path

from arena import InputError
from arena.analysis.scores import Summary
from arena.report.page import Table
from games.roleplay import CRITERIA
from games.roleplay import leaderboard as boards
from games.roleplay.agreement import PEOPLE, agreement, agreement_table, check_ratings, read_ratings
from games.roleplay.results import read_results
from twentyq.terminal import note, show_json, show_table


def rank(
    folder: Path,
    language: str | None,
    favour: str | None,
    ratings: Path | None,
    seed: int,
    out: Path,
    as_json: bool,
) -> None:
    """Each language has its own table."""
    in_any_language = list(read_results(folder))
    results = [one for one in in_any_language if language in (None, one.language)]
    if not results:
        raise InputError(f"{folder} has no conversations{f' in {language}' if language else ''}.")
    people = None
    if ratings:
        people = read_ratings(ratings)
        check_ratings(people, in_any_language, ratings)
    weights: tuple[float, ...] = boards.PUBLISHED_WEIGHTS
    if favour:
        weights = tuple(0.5 if criterion == favour else 0.25 for criterion in CRITERIA)
    tables, by_language = list[Table](), dict[str, Summary]()
    languages = sorted({one.language for one in results})
    for code in languages:
        players = boards.by_player(one for one in results if one.language == code)
        by_language[code] = boards.leaderboard(players, weights, abs(seed))
        title = f"Leaderboard: {code}" if languages[1:] else "Leaderboard"
        tables.append(boards.leaderboard_table(by_language[code], title))
    if agreed := agreement(results, people):
        tables.append(agreement_table(agreed))
    if ratings and not any(pair.endswith(PEOPLE) for pair in agreed):
        raise InputError(f"{ratings} rates too few of these conversations to show agreement.")

    page = out if out.suffix.lower() == ".html" else out / "leaderboard.html"
    page.parent.mkdir(parents=True, exist_ok=True)
    boards.leaderboard_page(boards.by_player(results), tables).write(page)
    if as_json:
        figures = by_language if languages[1:] else by_language[languages[0]]
        show_json({"leaderboard": figures, "agreement": agreed} if ratings else figures)
    else:
        for table in tables:
            show_table(*table)
    note(f"The tables and the transcripts are in {page}.")

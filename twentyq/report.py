"""`twentyq report`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from arena import InputError
from twentyq.terminal import say, show_table


def command(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="Runs, or folders of runs.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The page.")] = Path("report.html"),
) -> None:
    """Write one offline HTML page about recorded runs: scores, times and transcripts."""
    if out.is_dir() or out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out needs a file name that ends in .html, not {out}.")

    from arena.report import questions
    from arena.report.page import Page, Table
    from arena.report.pairs import named
    from arena.runs.records import GAME_KINDS, check_out_file, read_setup, run_folders, shortfall
    from games.report import GAMES, add_runs

    check_out_file(out, lambda start: b"<title>twentyq: " in start, "a report")
    runs = named([run for folder in folders for run in run_folders(folder)])
    page = Page(f"twentyq: {', '.join(named(folders))}")
    for kinds, add in (
        (GAME_KINDS, questions.add_games),
        (("answers",), questions.add_answers),
        (tuple(GAMES), add_runs),
    ):
        if chosen := {name: run for name, run in runs.items() if read_setup(run)["kind"] in kinds}:
            add(page, chosen)
    if not any(table.rows for table in page.tables):
        raise InputError(f"{folders[0]} has no finished games. Run `twentyq eval` first.")
    if unfinished := [[text] for text in map(shortfall, runs.values()) if text]:
        advice = "The first games to end may be the easy ones. Run the same command to go on."
        page.tables.insert(0, table := Table("Unfinished", ["Run"], unfinished, advice))
        show_table(*table)
    out.parent.mkdir(parents=True, exist_ok=True)
    page.write(out)
    say(f"Wrote {out}.")

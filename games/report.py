"""A game's figures as tables, for the terminal and for the report."""

from __future__ import annotations

from arena.analysis.scores import Summary
from arena.models.replies import describe_tokens
from arena.report.page import Page, Table, Transcript, with_interval
from arena.report.pairs import Runs
from arena.runs.records import Record, read_records, read_setup
from games.deduce import Deduce
from games.hidden.describe import Describe
from games.hidden.spy import Spy
from games.hidden.undercover import Undercover
from games.roleplay.conversation import Roleplay
from games.runs import Game, costs
from games.tasks.solving import Tasks

_GAMES: tuple[type[Game], ...] = Deduce, Spy, Describe, Undercover, Tasks, Roleplay
GAMES = {game.kind: game for game in _GAMES}


def figures_table(title: str, groups: dict[str, Summary], note: str = "") -> Table:
    """With the groups across, unless there are many."""
    names = [*dict.fromkeys(n for g in groups.values() for n in g if not n.endswith("_interval"))]
    grid = [["", *groups]] + [
        [name.replace("_", " ").capitalize(), *(_cell(group, name) for group in groups.values())]
        for name in names
    ]
    columns, *rows = grid if len(groups) <= 3 else list(map(list, zip(*grid, strict=True)))
    return Table(title, columns, rows, f"Ranges are 95% intervals. {note}".strip())


def run_table(title: str, kind: str, records: list[Record]) -> Table:
    cost = costs(records)
    failures = "; ".join(f"{what} ({count})" for what, count in cost["failures"].items())
    note = (
        f"Failures: {failures or 'none'}. It took {cost['seconds']:.0f} s, "
        f"{cost['outside_the_model']:.1%} of it outside the model."
    )
    if "tokens" in cost:
        note += f" {describe_tokens(cost['tokens'])}."
    return figures_table(title, GAMES[kind].summarize(records), note)


def add_runs(page: Page, runs: Runs) -> None:
    for name, folder in runs.items():
        kind = read_setup(folder)["kind"]
        if records := list(read_records(folder)):
            page.tables.append(run_table(f"{kind}: {name}", kind, records))
        for record in records:
            detail = " · ".join([kind, *record["failures"]])
            columns = "Who", "What"
            page.add(
                Transcript(
                    record["title"], record["outcome"], detail, columns, record["lines"], run=name
                )
            )


def _cell(group: Summary, name: str) -> str:
    if f"{name}_interval" in group:
        return with_interval(group, name, ".2f")
    value = group.get(name)
    return "–" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)

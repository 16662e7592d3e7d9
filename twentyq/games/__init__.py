"""`twentyq games`."""

import typer

from twentyq.games import deduce, hidden, roleplay, tasks

app = typer.Typer(
    help="Five published word-game benchmarks, on the same models.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
for command in (
    deduce.deduce,
    hidden.spy,
    hidden.describe,
    hidden.undercover,
    tasks.tasks,
    roleplay.roleplay,
):
    app.command(short_help=command.__doc__)(command)

"""`twentyq games`."""

import typer

from twentyq.games import hidden, roleplay, tasks

app = typer.Typer(
    help="Four published word-game benchmarks, on the same models.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
for command in (hidden.spy, hidden.describe, hidden.undercover, tasks.tasks, roleplay.roleplay):
    app.command(short_help=command.__doc__)(command)

"""`twentyq games tasks`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from agents.settings import METHODS
from arena import InputError
from arena.runs.records import Record
from twentyq import options
from twentyq.games.running import Model, Prompts, Temperature, Tokens, actor, running, show
from twentyq.terminal import show_json, show_table

_TASKS = ("trivia-5", "trivia-10", "codenames", "logic")


def tasks(
    logs: Annotated[list[Path] | None, typer.Argument(metavar="LOG", help="To rescore.")] = None,
    model: Model = None,
    adapter: options.Adapter = None,
    task: Annotated[
        list[str] | None,
        typer.Option(metavar="T", help=f"{', '.join(_TASKS)}, or a task file; repeatable."),
    ] = None,
    method: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"{', '.join(METHODS)}, or all; repeatable."),
    ] = None,
    rescore: Annotated[
        bool, typer.Option("--rescore", help="Score the original's logs, or folders of them.")
    ] = False,
    refinements: Annotated[
        int, typer.Option(metavar="N", min=1, max=10, help="For self-refine.")
    ] = 1,
    system: Annotated[str, typer.Option(metavar="TEXT", help="A system message.")] = "",
    temperature: Temperature = 0.0,
    max_tokens: Tokens = 4096,
    prompts: Prompts = None,
    limit: options.Limit = None,
    out: options.Out = None,
    workers: options.Workers = 1,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Trivia stories, Codenames and logic grids, under standard and multi-persona prompting."""
    if rescore != bool(logs):
        raise InputError("To score the original's logs, give --rescore LOG... To run, give --task.")
    if logs:
        _rescore(logs, as_json)
        return
    methods = [name.replace("_", "-") for name in method or ("standard", "spp")]
    if unknown := set(methods) - {*METHODS, "all"}:
        raise InputError(f'No method called "{min(unknown)}". Choose from {", ".join(METHODS)}.')
    if unknown := {name for name in task or () if name not in _TASKS and not Path(name).exists()}:
        raise InputError(
            f'No task or file called "{min(unknown)}". Choose from {", ".join(_TASKS)}.'
        )

    from games.tasks.items import own_items, read_items
    from games.tasks.solving import Tasks

    items: dict[str, Record] = {}
    for source, name in enumerate(dict.fromkeys(task or _TASKS), 1):
        found = own_items(name) if name in _TASKS else read_items(Path(name))
        items |= {f"{item['task']} {source}.{number}": item for number, item in enumerate(found, 1)}
    chosen = " ".join(name for name in METHODS if name in methods or "all" in methods)
    game = Tasks(chosen, refinements, temperature, max_tokens, system)
    with running(
        game.kind, {"model": actor(model, adapter)}, prompts, out, seed, limit, workers
    ) as play:
        show(game.kind, *play(game, items), as_json)


def _rescore(logs: list[Path], as_json: bool) -> None:
    from games.report import figures_table
    from games.tasks.rescore import rescore

    figures = rescore(logs)
    if as_json:
        show_json({"figures": figures})
    else:
        note = "Scores are percentages. The strict one counts dropped rows as 0."
        show_table(*figures_table("Rescored", figures, note))

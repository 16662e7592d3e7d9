"""What the games' commands share: finding their models, running, and showing the figures."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agents.settings import NO_MODEL
from arena import InputError
from arena.runs.records import Record
from twentyq.settings import downloaded, resolve
from twentyq.terminal import note, say, show_json, show_table

if TYPE_CHECKING:
    from games.cast import Actor

Model = Annotated[
    str | None, typer.Option(metavar="M", help="A preset, a hub name, a folder or URL#MODEL.")
]
Other = Annotated[str | None, typer.Option(metavar="M", help="By default, the same as --model.")]
Temperature = Annotated[float, typer.Option(metavar="X", min=0, max=2, help="For what is written.")]
Tokens = Annotated[int, typer.Option(metavar="N", min=1, max=65536, help="Tokens for each reply.")]
Prompts = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Jinja macros that replace the game's own.")
]


@cache
def actor(model: str | None, adapter: str | None = None) -> Actor:
    from games.cast import Actor

    settings = resolve(None, None, model, adapter, local=True)
    if settings.model == NO_MODEL:
        raise InputError("These games need a language model. Give --model.")
    local = downloaded(settings, note, announce=False, calibrated=False)
    return Actor(local.model, local.adapter)


@contextmanager
def running(
    kind: str,
    actors: Mapping[str, Actor],
    prompts: Path | None,
    out: Path | None,
    seed: int,
    limit: int | None,
    workers: int,
    has_bar: bool = True,
) -> Iterator[Callable[..., tuple[Path, list[Record]]]]:
    """Yields `play_items`, for these models and options."""
    from arena.runs.run import Run
    from games.cast import Cast
    from games.runs import play_items
    from games.script import Script
    from twentyq.progress import watch

    watcher = partial(watch, "mean score {:.2f}".format, has_bar=has_bar)
    with tempfile.TemporaryDirectory(prefix="twentyq") as scratch:
        cast = Cast(dict(actors), Script.load(kind, prompts), Path(scratch))
        yield partial(play_items, Run(cast, out, seed, limit, workers, watcher))


def show(kind: str, folder: Path, records: list[Record], as_json: bool) -> None:
    from games.report import GAMES, run_table
    from games.runs import costs

    if as_json:
        figures = {"figures": GAMES[kind].summarize(records), **costs(records), "out": str(folder)}
        show_json(figures)
    else:
        show_table(*run_table(kind.capitalize(), kind, records))
        say(f"For the transcripts: twentyq report {folder}")

"""`twentyq build`."""

from __future__ import annotations

import shlex
import tempfile
from pathlib import Path
from typing import Annotated, Literal

import typer

from agents.model.card import check_card
from agents.settings import NO_MODEL
from arena import InputError
from arena.runs.records import check_out_file
from twentyq import options
from twentyq.settings import resolve
from twentyq.terminal import note, say, track


def command(
    model: Annotated[
        str | None, typer.Option(metavar="M", help='A preset, a hub name, a folder, or "none".')
    ] = None,
    adapter: options.Adapter = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write it.")] = Path(
        "submission.tar.gz"
    ),
    target: Annotated[
        Literal["sandbox", "current"],
        typer.Option(help="The competition's 2024 software, or today's libraries."),
    ] = "sandbox",
    config: options.Config = None,
    assignments: options.Set = None,
) -> None:
    """Write submission.tar.gz, with the model in 4-bit."""
    settings = resolve(config, assignments, model, adapter, local=False)
    if out.is_dir() or not out.name.endswith((".tar.gz", ".tgz")):
        raise InputError(f"--out needs a file name that ends in .tar.gz, not {out}.")
    check_out_file(out, _is_ours, "an archive")
    out.parent.mkdir(parents=True, exist_ok=True)

    from arena.models.memory import KAGGLE, check_fit
    from submission.build import build, check_model
    from submission.targets import TARGETS

    note(f"Building for the {target} target, with the model {settings.model}")
    if settings.model != NO_MODEL:
        check_card()
        check_fit(settings.model, "play", KAGGLE)
    with tempfile.TemporaryDirectory(prefix="twentyq") as scratch:
        merged = None
        if settings.adapter:
            check_model(settings.model, TARGETS[target])
            note(f"Merging {settings.adapter}")
            from finetune.merge import merge

            merged = merge(settings.model, settings.adapter, Path(scratch))
        build(settings, TARGETS[target], out, merged, note, track)
    say(f"Wrote {out} ({out.stat().st_size / 1e6:,.0f} MB).")
    say(f"Check it: twentyq validate {shlex.quote(str(out))}")


def _is_ours(start: bytes) -> bool:
    """An archive is stored as it is, so this entry's name shows, at most a licence from the top."""
    return b"agents/__init__.py\0" in start

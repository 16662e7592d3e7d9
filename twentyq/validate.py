"""`twentyq validate`."""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena import InputError
from arena.referee.episode import SEAT_NAMES
from twentyq import options
from twentyq.live import show_crash
from twentyq.terminal import console, note, say

if TYPE_CHECKING:
    from submission.validate import Verdict


def command(
    archive: Annotated[Path, typer.Argument(metavar="FILE", help="Any submission.tar.gz.")],
    python: Annotated[
        str | None, typer.Option(metavar="PATH", help="The interpreter that runs the agent.")
    ] = None,
    unpack_to: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A new folder to unpack into, and run from."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Picks the keyword.")] = 0,
    passed: options.Env = None,
) -> None:
    """Play Kaggle's validation episode: a submission against copies of itself."""
    if archive.is_dir() or archive.suffix == ".py":
        raise InputError("Give an archive. Pack one with: tar -czf submission.tar.gz -C FOLDER .")
    if not archive.is_file():
        raise InputError(f"No archive at {archive}. Make one with: twentyq build")
    if not (interpreter := shutil.which(python or sys.executable)):
        raise InputError(f"--python needs an interpreter, such as ENV/bin/python, not {python}.")
    if unpack_to and unpack_to.exists():
        raise InputError(f"--unpack-to makes and removes its own folder, and {unpack_to} exists.")

    from submission.validate import validate

    note("Playing the validation episode. With a model, that takes some minutes.")
    with console.status("Unpacking and starting four seats") as status:
        verdict = validate(
            archive,
            os.path.abspath(interpreter),
            unpack_to,
            seed,
            on_step=lambda turns: status.update(f"Playing round {turns[0].round}"),
            passed=passed or (),
        )
    _show(verdict)
    raise typer.Exit(bool(verdict.failures))


def _show(verdict: Verdict) -> None:
    from agents.rules import MOVE_SECONDS, OVERAGE_SECONDS
    from submission.validate import GPU_LIMIT, RAM_LIMIT

    def row(name: str, *cells: str) -> None:
        say(f"{name:18}", *(f"{cell:>13}" for cell in cells))

    say(f'Keyword: "{verdict.episode.keyword.text}". ', verdict.episode.outcome)
    row("", "First move", "Slowest", "Overage", "RAM", "Model calls")
    for seat, name in enumerate(SEAT_NAMES):
        turns = [turn for turn in verdict.turns if turn.seat == seat]
        times = [turn.seconds for turn in turns] or [0.0]
        overage = sum(max(0, seconds - MOVE_SECONDS) for seconds in times)
        calls = str(sum(turn.reply.model_calls for turn in turns)) if verdict.model else "-"
        figures = (f"{seconds:.1f} s" for seconds in (times[0], max(times), overage))
        row(name.capitalize(), *figures, f"{verdict.ram[seat] / 1e9:.1f} GB", calls)
    limits = (f"{s:.0f} s" for s in (MOVE_SECONDS + OVERAGE_SECONDS, MOVE_SECONDS, OVERAGE_SECONDS))
    row("Limit", *limits, f"{RAM_LIMIT / 1e9:.0f} GB")
    if verdict.gpu is None:
        say("No GPU here, so times and memory are a CPU's, not a T4's.")
    else:
        say(f"GPU memory, all four seats: {verdict.gpu / 1e9:.1f} GB of {GPU_LIMIT / 1e9:.0f} GB")
    if verdict.model.get("logit_gap") is not None:
        summary = (
            "Model: loaded in {load_seconds:.0f} s on {device} in {dtype}; "
            "logits within {logit_gap:.3f} of the build's."
        )
        say(summary.format_map(verdict.model))
    show_crash(verdict.episode)
    for warning in verdict.warnings:
        say(("Warning: ", "yellow"), warning)
    for failure in verdict.failures:
        say(("Problem: ", "red"), failure)
    say(f"Ran on: {verdict.libraries}.")
    if version := verdict.model.get("transformers"):
        origin = "the vendored " if verdict.model.get("is_vendored") else ""
        say(f"The model ran on {origin}transformers {version}.")
    say(("FAILED", "bold red") if verdict.failures else ("PASSED", "bold green"))

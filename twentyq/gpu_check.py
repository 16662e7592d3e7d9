"""`twentyq gpu-check`."""

from __future__ import annotations

from typing import Annotated, Any

import typer

from agents.settings import has_gpu
from arena import InputError
from arena.models.presets import PRESETS
from twentyq import options
from twentyq.terminal import note, say, show_json


def command(
    presets: Annotated[
        list[str] | None, typer.Argument(metavar="[PRESET]...", help=f"Of {', '.join(PRESETS)}.")
    ] = None,
    toy: Annotated[bool, typer.Option("--toy", help="At toy size, which a CPU can run.")] = False,
    as_json: options.Json = False,
) -> None:
    """Measure each preset's memory and time as on a T4, with random weights and no download."""
    if unknown := set(presets or ()) - PRESETS.keys():
        raise InputError(f'No preset called "{min(unknown)}". Choose from {", ".join(PRESETS)}.')
    if not (toy or has_gpu()):
        raise InputError("There is no GPU here. Turn the notebook's accelerator on, or add --toy.")

    from finetune.gpu_check import check

    results = []
    for preset in presets or PRESETS:
        note(f"Checking {preset}")
        results.append(check(preset, toy))
    if as_json:
        show_json(results)
    else:
        _show(results)
    raise typer.Exit(any(result["problem"] for result in results))


def _show(results: list[dict[str, Any]]) -> None:
    def cell(stage: dict[str, float] | None) -> str:
        peak = f", {stage['peak'] / 1e9:.1f} GB" if stage and stage["peak"] else ""
        return f"{stage['seconds']:.1f} s{peak}" if stage else "-"

    def row(*cells: str) -> None:
        say("".join(f"{text:18}" for text in cells).rstrip())

    say(f"On the {results[0]['device']}, with random weights:")
    row("", "Precision", "Loading", "Worst move", "Training step")
    for result in results:
        stages = (cell(result.get(stage)) for stage in ("load", "move", "step"))
        row(result["preset"], result.get("dtype", "-"), *stages)
    for result in results:
        if result["problem"]:
            say((f"{result['preset']} failed: ", "red"), result["problem"])
    if not any(result["problem"] for result in results):
        say(("All logits and losses were finite.", "green"))

"""`twentyq finetune`."""

from __future__ import annotations

import shlex
import time
from pathlib import Path
from typing import Annotated

import typer

from agents.settings import NO_MODEL
from arena import InputError
from prompts import Prompts
from twentyq import options
from twentyq.settings import resolve
from twentyq.terminal import note, say, show_json, track

_SECONDS_BETWEEN_LINES = 15
_TESTS = {"games": "Independent games", "unseen": "Unseen keywords", "yours": "Your held-out rows"}


def command(
    model: Annotated[str, typer.Option(metavar="M", help="A preset, a hub name or a folder.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder, for the adapter.")],
    steps: Annotated[
        int, typer.Option(metavar="N", min=1, max=20_000, help="Each has about 45 examples.")
    ] = 500,
    data: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Your own CSV, JSONL or recorded games; repeatable."),
    ] = None,
    rank: Annotated[int, typer.Option(metavar="N", min=1, max=256, help="LoRA's rank.")] = 16,
    learning_rate: Annotated[
        float | None, typer.Option(metavar="X", min=1e-9, help="By default, by the model's width.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, max=2**31, help="For the draw.")] = 0,
    as_json: options.Json = False,
    config: options.Config = None,
    assignments: options.Set = None,
) -> None:
    """Tune a model with LoRA, and score it before and after. Run it again to resume."""
    settings = resolve(config, assignments, model, local=False)
    if settings.model == NO_MODEL:
        raise InputError("There is no model to tune. Give --model a preset, hub name or folder.")

    from finetune.user_data import read_lessons

    own = [
        lesson for path in data or () for lesson in read_lessons(path, Prompts(settings.prompts))
    ]

    from finetune.tuning import CURVE, Recipe, tune, verdict

    recipe = Recipe(steps, rank, learning_rate, seed)
    summary = tune(settings, out, recipe, own, note, _Steps(steps).show, track)
    if as_json:
        show_json(summary | {"verdict": verdict(summary)})
        return
    say(f"Trained on {summary['examples']:,} examples; the loss curve is {out / CURVE}.")
    for name, score in summary["accuracy"].items():
        low, high = score["difference_interval"]
        say(
            f"{_TESTS[name]:20}{score['a']:.1%} → ",
            (f"{score['b']:.1%}", "bold"),
            f" right of {score['answers']}  (95% for the gain: {low:+.1%} to {high:+.1%})",
        )
    weights = summary["calibration"]["weights"]
    say(f"{'Calibrated weights':20}", ", ".join(f"{k} {v:g}" for k, v in weights.items()))
    if verdict(summary) == "better":
        play = shlex.join(["twentyq", "play", "--model", model, "--adapter", str(out)])
        say("The adapter answers the independent games better. Use it: ", play)
    else:
        say(
            (f"The adapter is {verdict(summary)} than the plain model", "bold yellow"),
            " on the independent games. Build without it.",
        )


class _Steps:
    """Plain lines, which a notebook shows as well as a terminal does."""

    def __init__(self, total: int) -> None:
        self._total, self._losses = total, list[float]()
        self._shown: tuple[int, float] | None = None

    def show(self, step: int, loss: float) -> None:
        now, left = time.monotonic(), ""
        self._losses.append(loss)
        if self._shown:
            then_step, then = self._shown
            if now < then + _SECONDS_BETWEEN_LINES and step < self._total:
                return
            minutes = (now - then) / (step - then_step) * (self._total - step) / 60
            left = f", {minutes:.0f} min left"
        note(f"Step {step}/{self._total}: loss {sum(self._losses) / len(self._losses):.3f}{left}")
        self._shown, self._losses = (step, now), []

"""`twentyq calibrate`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from agents.settings import NO_MODEL, has_gpu
from arena import InputError
from twentyq import options
from twentyq.settings import downloaded, open_model, resolve
from twentyq.terminal import note, say, show_json, track

_OUT, _QUESTIONS, _PAIRS = Path("profile.json"), 200, 8


def command(
    model: options.Model = None,
    adapter: options.Adapter = None,
    partners: Annotated[
        list[str] | None,
        typer.Option(
            "--partner",
            metavar="P",
            help="Write a profile for the guesser instead: of a model or an endpoint, or of the "
            "games in a folder from replay or league. Repeat it to pool several.",
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help=f"The profile. By default, {_OUT}.")
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, max=1000, help=f"Questions to profile. By default, {_QUESTIONS}."
        ),
    ] = None,
    pairs: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=100,
            help=f"Of a true and a false keyword, for each question. By default, {_PAIRS}.",
        ),
    ] = None,
    as_json: options.Json = False,
    config: options.Config = None,
    assignments: options.Set = None,
) -> None:
    """Measure a model or adapter, and fit its weights for both roles; or profile partners."""
    if partners and (model or adapter):
        raise InputError("--partner names the model to profile. Drop --model and --adapter.")
    if not partners and (out or limit or pairs):
        raise InputError("--out, --limit and --pairs are for a profile. Give --partner.")
    settings = resolve(config, assignments, model, adapter, local=True)
    if partners:
        from twentyq.profile import profile_partners

        size = limit or _QUESTIONS, pairs or _PAIRS
        profile_partners(partners, settings, out or _OUT, *size, as_json)
        return
    if settings.model == NO_MODEL:
        raise InputError("There is no model to calibrate. Give --model.")
    settings = downloaded(settings, note, announce=model is None, calibrated=False)

    from arena.models.calibration import calibrate, stored

    result = calibrate(settings, has_gpu(), open_model(settings), track)
    if as_json:
        show_json(result)
        return
    scores = "the model {model:.1%}, the knowledge base {knowledge:.1%}, together {together:.1%}"
    say(f"Right on {result['examples']} examples: {scores.format_map(result['accuracy'])}")
    say("Weights: ", ", ".join(f"{name} {value:g}" for name, value in result["weights"].items()))
    if stored(settings, has_gpu()) == result:
        say("They are stored, and apply whenever this model plays.")
    else:
        say("The cache folder cannot be written, so give them with --set weights.NAME=VALUE.")

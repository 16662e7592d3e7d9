"""`twentyq calibrate`."""

from __future__ import annotations

from agents.settings import NO_MODEL, has_gpu
from arena import InputError
from twentyq import options
from twentyq.settings import downloaded, open_model, resolve
from twentyq.terminal import note, say, show_json, track


def command(
    model: options.Model = None,
    adapter: options.Adapter = None,
    as_json: options.Json = False,
    config: options.Config = None,
    assignments: options.Set = None,
) -> None:
    """Measure a model or adapter, and fit its weights for both roles."""
    settings = resolve(config, assignments, model, adapter, local=True)
    if settings.model == NO_MODEL:
        raise InputError("There is no model to calibrate. Give --model.")
    settings = downloaded(settings, note, announce=model is None, calibrated=False)

    from arena.calibration import calibrate

    result = calibrate(settings, has_gpu(), open_model(settings), track)
    if as_json:
        show_json(result)
        return
    scores = "the model {model:.1%}, the knowledge base {knowledge:.1%}, together {together:.1%}"
    say(f"Right on {result['examples']} examples: {scores.format_map(result['accuracy'])}")
    say("Weights: ", ", ".join(f"{name} {value:g}" for name, value in result["weights"].items()))
    say("They are stored, and apply whenever this model plays.")

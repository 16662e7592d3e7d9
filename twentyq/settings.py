"""`twentyq settings`, and how every command arrives at its settings."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from agents.model import LanguageModel
from agents.model.adapters import base_of, find_adapter, with_local_files
from agents.settings import (
    CPU_STAND_IN,
    DEFAULTS,
    GPU_MODEL,
    NO_MODEL,
    Settings,
    SettingsError,
    anchored,
    has_gpu,
    load_settings,
    parse_assignment,
    read_settings,
)
from agents.strategies import needs_model, own_file
from arena.files.keyword_files import read_keywords
from arena.models.endpoints import endpoint, is_endpoint
from arena.models.presets import hub_name
from prompts import Prompts


def command() -> None:
    """Print the default settings, as a file to edit and give to --config."""
    print(DEFAULTS.read_text(encoding="utf-8"), end="")


def resolve(
    config: Path | None,
    assignments: list[str] | None,
    model: str | None,
    adapter: str | None = None,
    *,
    local: bool,
) -> Settings:
    """The defaults, then --config, then --set, then --model and --adapter."""
    options = dict(map(parse_assignment, assignments or ()))
    if model is not None:
        options["model"] = model
    if adapter is not None:
        options["adapter"] = adapter
    overrides = read_settings(config) if config else {}
    # A copy of the default file names the default model without choosing it.
    if overrides.get("model") == (defaults := read_settings(DEFAULTS))["model"]:
        overrides = {key: value for key, value in overrides.items() if value != defaults.get(key)}
    return completed(overrides | anchored(options, Path.cwd()), local=local)


def completed(overrides: dict[str, Any], *, local: bool) -> Settings:
    """The settings, with the files that they name read or checked."""
    if isinstance(file := overrides.get("keywords"), str) and file:
        overrides = overrides | {"keywords": [word.text for word in read_keywords(Path(file))]}
    chosen = load_settings(overrides, local=local)
    if (
        chosen.adapter
        and "model" not in overrides
        and (base := base_of(find_adapter(chosen.adapter)))
    ):
        chosen = replace(chosen, model=base)
    chosen = replace(chosen, model=hub_name(chosen.model))
    if chosen.model == NO_MODEL and (needs_model("guesser", chosen.guesser) or chosen.adapter):
        what = "An adapter" if chosen.adapter else f"The {chosen.guesser} guesser"
        raise SettingsError(f'{what} needs a model, but model is "none".')
    if is_endpoint(chosen.model) and (chosen.adapter or not local):
        raise SettingsError("An endpoint's model can be played, but not built, tuned or adapted.")
    Prompts(chosen.prompts).check()
    if chosen.knowledge:
        from keywords.base import load_knowledge

        load_knowledge(chosen.knowledge)
    if chosen.profile:
        from agents.guesser.profile import load_profile

        load_profile(chosen.profile)
    if own_file(chosen.guesser) or own_file(chosen.answerer):
        from arena.seats.trial_moves import check_strategies

        check_strategies(chosen)
    return chosen


def downloaded(
    settings: Settings,
    say: Callable[[str], None],
    announce: bool,
    calibrated: bool = True,
    plays_here: bool = True,
) -> Settings:
    """Fetches the model now, so that no move waits for a download, and adds its fitted weights."""
    if settings.model == NO_MODEL:
        say("Model: none, the knowledge base alone")
        return settings
    from arena.models.memory import check_fit, this_machine

    if is_endpoint(settings.model):
        endpoint(settings.model).check()
    elif plays_here:
        check_fit(settings.model, "play", this_machine())
    local = settings if is_endpoint(settings.model) else with_local_files(settings)
    adapter = f" with {settings.adapter}" if settings.adapter else ""
    time = f", thinking for about {settings.thinking_time:g} s a move" if calibrated else ""
    say(f"Model: {settings.model}{adapter}{time}")
    if announce and settings.model == CPU_STAND_IN["model"]:
        say(f"Without a GPU it stands in for {GPU_MODEL}, which `twentyq build` uses.")
    if calibrated:
        from arena.models.calibration import stored, with_weights

        local = with_weights(local, stored(local, has_gpu()))
        if local.awaits_calibration:
            say("Its weights are the defaults; `twentyq calibrate` fits them.")
    return local


def open_model(settings: Settings) -> LanguageModel:
    """In this process, with no limit on its time. The settings come from `downloaded`."""
    if is_endpoint(settings.model):
        return endpoint(settings.model)
    from agents.model.loading import load_model

    return load_model(settings.model, settings.adapter)

"""`twentyq settings`, and the options through which every command overrides them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from agents.model.adapters import base_of, find_adapter, with_local_files
from agents.settings import (
    AUTO,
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
from finetune.presets import hub_name
from prompts import Prompts

ModelOption = Annotated[
    str | None, typer.Option(metavar="M", help='A preset, a hub name, a folder, or "none".')
]
AdapterOption = Annotated[
    str | None, typer.Option(metavar="DIR", help="A LoRA adapter. It names its model by default.")
]
ConfigOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Settings to override; see `twentyq settings`.")
]
SetOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Override one setting.")
]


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
    overrides |= anchored(options, Path.cwd())
    chosen = load_settings(overrides, local=local)
    if (
        chosen.adapter
        and "model" not in overrides
        and (base := base_of(find_adapter(chosen.adapter)))
    ):
        chosen = replace(chosen, model=base)
    chosen = replace(chosen, model=hub_name(chosen.model))
    if chosen.model == NO_MODEL and (chosen.guesser == "prompted" or chosen.adapter):
        raise SettingsError('The prompted guesser and adapters need a model, but model is "none".')
    Prompts(chosen.prompts).check()
    if chosen.knowledge:
        from keywords.base import load_knowledge

        load_knowledge(chosen.knowledge)
    return chosen


def downloaded(
    settings: Settings, say: Callable[[str], None], announce: bool, calibrated: bool = True
) -> Settings:
    """Fetches the model now, so that no move waits for a download, and adds its fitted weights."""
    if settings.model == NO_MODEL:
        say("Model: none, the knowledge base alone")
        return settings
    from finetune.memory import check_fit, this_machine

    check_fit(settings.model, "play", this_machine())
    local = with_local_files(settings)
    say(
        f"Model: {settings.model}"
        + f" with {settings.adapter}" * bool(settings.adapter)
        + f", thinking for {settings.thinking_time:g} s a move" * calibrated
    )
    if announce and settings.model == CPU_STAND_IN["model"]:
        say(f"Without a GPU it stands in for {GPU_MODEL}, which `twentyq build` uses.")
    if calibrated:
        from arena.calibration import stored, with_weights

        local = with_weights(local, stored(local, has_gpu()))
        if AUTO in local.weights.values():
            say("Its weights are cautious defaults; `twentyq calibrate` fits them.")
    return local

"""`twentyq settings`, and the options through which every command overrides them."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from agents.settings import (
    DEFAULTS,
    NO_MODEL,
    Settings,
    SettingsError,
    anchored,
    load_settings,
    parse_assignment,
    read_settings,
)
from prompts import Prompts

ModelOption = Annotated[
    str | None, typer.Option(metavar="M", help='A hub name, a folder, or "none" for no model.')
]
ConfigOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Settings to override; see `twentyq settings`.")
]
SetOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Override one setting.")
]


def settings() -> None:
    """Print the default settings, as a file to edit and give to --config."""
    print(DEFAULTS.read_text(encoding="utf-8"), end="")


def resolve(
    config: Path | None, assignments: list[str] | None, model: str | None, *, local: bool
) -> Settings:
    """The defaults, then --config, then --set, then --model."""
    options = dict(map(parse_assignment, assignments or ()))
    if model is not None:
        options["model"] = model
    overrides = read_settings(config) if config else {}
    # A copy of the default file names the default model without choosing it.
    if overrides.get("model") == (defaults := read_settings(DEFAULTS))["model"]:
        overrides = {key: value for key, value in overrides.items() if value != defaults.get(key)}
    chosen = load_settings(overrides | anchored(options, Path.cwd()), local=local)
    if chosen.model == NO_MODEL and (chosen.guesser == "prompted" or chosen.adapter):
        raise SettingsError('The prompted guesser and adapters need a model, but model is "none".')
    Prompts(chosen.prompts).check()
    return chosen

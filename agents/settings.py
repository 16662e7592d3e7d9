"""Reads and checks the settings. settings.toml holds the defaults and explains each one."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from agents.strategies import BUILT_IN, own_file

DEFAULTS = Path(__file__).with_name("settings.toml")
# The sandbox's Python has no TOML reader, so an archive carries its settings as JSON.
SHIPPED = DEFAULTS.with_suffix(".json")
MODEL_VARIABLE, SETTINGS_VARIABLE = "TWENTYQ_MODEL", "TWENTYQ_SETTINGS"
NO_MODEL, AUTO = "none", "auto"
GPU_MODEL = "meta-llama/Llama-3.1-8B-Instruct"
CPU_STAND_IN = {"model": "HuggingFaceTB/SmolLM2-1.7B-Instruct", "thinking_time": 1.5}
STANDARD = "standard"
METHODS = (
    STANDARD,
    "cot",
    "self-refine",
    "spp",
    "spp-profile",
    "spp-fixed-persona",
    "spp-less-demo",
)

# An archive's settings are JSON, and hold the user's keywords.
_MAX_MEGABYTES, _MAX_JSON_MEGABYTES = 1, 100
_PATHS = ("model", "adapter", "prompts", "knowledge", "profile")
_CHOICES = {
    "method": METHODS,
    "handshake": (AUTO, "always", "never"),
    "spelling": (AUTO, "never"),
}
_RANGES = {
    "temperature": (0, 2),
    "thinking_time": (0, 45),
    "keywords_share": (0, 1),
    **{f"keyword_mix.{kind}": (0, 1000) for kind in ("things", "places", "people")},
    **{f"weights.{name}": (0, 5) for name in ("answerer", "close", "loose", "guesser")},
    "weights.bias": (-20, 20),
}
_KEYS = (*_PATHS, "keywords", *BUILT_IN, *_CHOICES, *_RANGES)
# For a model that has not been calibrated. Chosen; docs/results.md tries them on a strong model and
# a weak one, and `twentyq calibrate` fits a model's own.
_DEFAULT_WEIGHTS = {"answerer": 0.6, "bias": 0.0, "close": 0.8, "loose": 0.8, "guesser": 0.3}


class SettingsError(ValueError):
    """A setting is unknown or unusable. The message says how to put it right."""


@dataclass(frozen=True)
class Settings:
    model: str
    adapter: str
    guesser: str
    answerer: str
    method: str
    temperature: float
    thinking_time: float
    handshake: str
    spelling: str
    prompts: str
    knowledge: str
    profile: str
    keywords: tuple[str, ...]
    keywords_share: float
    keyword_mix: dict[str, float]
    weights: dict[str, float | str]

    def weight(self, name: str) -> float:
        return _DEFAULT_WEIGHTS[name] if self.weights[name] == AUTO else float(self.weights[name])

    @property
    def awaits_calibration(self) -> bool:
        """Whether any of the model's own weights is still "auto"."""
        return AUTO in (self.weights[name] for name in ("answerer", "bias", "guesser"))

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"


def load_settings(overrides: Mapping[str, Any] | None = None, *, local: bool = False) -> Settings:
    """The defaults, then `overrides`. If `local`, the default model must suit this machine."""
    overrides = overrides or {}
    values = read_settings(SHIPPED if SHIPPED.is_file() else DEFAULTS)
    if local and values["model"] == GPU_MODEL and "model" not in overrides and not has_gpu():
        values |= CPU_STAND_IN
    values |= overrides
    if mistakes := [found for key, value in values.items() if (found := _mistake(key, value))]:
        raise SettingsError(" ".join(mistakes))
    for key in [key for key in values if "." in key]:
        table, name = key.split(".")
        values.setdefault(table, {})[name] = values.pop(key)
    if not any(values["keyword_mix"].values()):
        raise SettingsError("keyword_mix needs a share above 0 for things, places or people.")
    values["keywords"] = tuple(values["keywords"])
    return Settings(**values)


def settings_for_seat() -> Settings:
    """What main.py plays with."""
    path, model = os.environ.get(SETTINGS_VARIABLE), os.environ.get(MODEL_VARIABLE)
    overrides = read_settings(Path(path)) if path else {}
    if model:
        overrides |= anchored({"model": model}, Path.cwd())
    return load_settings(overrides, local=True)


def read_settings(path: Path) -> dict[str, Any]:
    """A file's settings, with dotted keys such as "keyword_mix.things"."""
    most = _MAX_JSON_MEGABYTES if path.suffix == ".json" else _MAX_MEGABYTES
    if os.path.isfile(path) and path.stat().st_size > most * 10**6:
        raise SettingsError(f"{path} is larger than the limit of {most} MB. Is it the right file?")
    try:
        text = path.read_text(encoding="utf-8-sig")
        if path.suffix == ".json":
            table = json.loads(text)
        else:
            import tomllib

            table = tomllib.loads(text)
    except OSError as error:
        raise SettingsError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise SettingsError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        hint = " Write paths with / or in 'single quotes'." if "\\" in text else ""
        raise SettingsError(f"{path} is not valid: {error}.{hint}") from error
    if not isinstance(table, dict):
        raise SettingsError(f"{path} must hold settings by name; see `twentyq settings`.")
    return anchored(dict(flattened(table)), path.parent)


def parse_assignment(text: str) -> tuple[str, Any]:
    """The key and value of a KEY=VALUE from the command line."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise SettingsError(f'--set takes KEY=VALUE, such as temperature=0.5, not "{text}".')
    try:
        return key, float(value) if key in _RANGES else value.strip("\"'")
    except ValueError:
        return key, value


def anchored(values: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Makes paths absolute. A name that is not a folder stays: it may be a hub name."""
    values = dict(values)
    for key in (*_PATHS, "keywords"):
        name = values.get(key)
        if isinstance(name, str) and name not in ("", NO_MODEL):
            path = folder / os.path.expanduser(name)
            if key in ("profile", "keywords") or os.path.isdir(path):
                values[key] = str(path.resolve())
    for role in BUILT_IN:
        if isinstance(values.get(role), str) and (file := own_file(values[role])):
            values[role] = str(file._replace(path=(folder / file.path.expanduser()).resolve()))
    return values


def has_gpu() -> bool:
    """Asks the driver, since asking torch takes seconds."""
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return False
    try:
        return subprocess.run(["nvidia-smi", "-L"], capture_output=True, timeout=10).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


def flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _mistake(key: str, value: Any) -> str | None:
    if key not in _KEYS:
        return f'There is no setting "{key}". Choose from: {", ".join(_KEYS)}.'
    if key == "keywords":
        is_list = isinstance(value, list | tuple) and all(isinstance(v, str) and v for v in value)
        valid, wanted = is_list or value == "", "a list of words, or in twentyq's commands a file"
    elif key in BUILT_IN:
        valid = isinstance(value, str) and (value in BUILT_IN[key] or bool(own_file(value)))
        wanted = f"{', '.join(BUILT_IN[key])}, FILE.py or FILE.py:Name"
    elif key in _CHOICES:
        valid, wanted = value in _CHOICES[key], "one of " + ", ".join(_CHOICES[key])
    elif key in _PATHS:
        valid, wanted = isinstance(value, str) and (key, value) != ("model", ""), "a name or a path"
    else:
        least, most = _RANGES[key]
        valid = type(value) in (int, float) and least <= value <= most
        valid |= key.startswith("weights.") and value == AUTO
        wanted = f"a number from {least} to {most}, without quotes"
    return None if valid else f"{key} must be {wanted}, not {value!r}."

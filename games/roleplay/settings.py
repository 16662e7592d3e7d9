"""Reads the original's settings and providers files."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from arena import InputError
from arena.files.text import read_json
from arena.runs.records import Record
from games.cast import Actor

_TURNS, _MOST_TURNS = 4, 50
# The original loses three greetings to misnamed keys.
_GREETING = re.compile("(?!.*example).*(mes|greet|init|intro|first|open)", re.IGNORECASE)


def chosen_language(path: Path, language: str | None) -> str:
    languages = read_json(path)
    if not isinstance(languages, dict) or not languages:
        raise InputError(f"{path} must map each language to its characters and situations.")
    language = language or ("en" if "en" in languages else next(iter(languages)))
    if language not in languages:
        raise InputError(
            f'{path} has no language "{language}". Choose from {", ".join(languages)}.'
        )
    return str(language)


def read_scenes(path: Path, language: str | None) -> dict[str, Record]:
    """Every character in every situation, by the two of them."""
    language = chosen_language(path, language)
    match read_json(path)[language]:
        case {"characters": [_, *_] as cards, "situations": [_, *_] as settings}:
            characters = [character(c, f"{path}, character {n}") for n, c in enumerate(cards, 1)]
            situations = [
                _situation(s, f"{path}, situation {n}") for n, s in enumerate(settings, 1)
            ]
        case _:
            raise InputError(f"{path} needs lists of characters and situations for {language}.")
    pairs = [{"character": who, "situation": what} for who in characters for what in situations]
    scenes = {scene_name(scene): scene for scene in pairs}
    if len(scenes) < len(characters) * len(situations):
        raise InputError(f"{path} repeats a character's name or a situation's text. Change one.")
    return scenes


def scene_name(scene: Record) -> str:
    return f"{scene['character']['char_name']}: {scene['situation']['text']}"


def character(card: Any, where: str) -> Record:
    match card:
        case {"char_name": str(name), "system_prompt": str()}:
            given = {key: value for key, value in card.items() if value}
            greetings = [given[key] for key in given if _GREETING.match(key)]
            greeting = next((text for text in greetings if isinstance(text, str)), "")
            defaults = {"summary": name, "example_prompt": "", "initial_message": greeting}
            return defaults | {"system_prompt": ""} | given | {"char_name": name}
    raise InputError(f"{where} needs texts for char_name and system_prompt.")


def read_providers(path: Path) -> dict[str, Actor]:
    entries, actors = read_json(path), {}
    for name, entry in entries.items() if isinstance(entries, dict) else [("", None)]:
        match entry:
            case {"model_name": str(model), "base_url": str(url), **rest} if isinstance(
                rest.get("params") or {}, dict
            ):
                # Two settings of one model must not share a row of the leaderboard.
                twins = [
                    e
                    for e in entries.values()
                    if isinstance(e, dict) and e.get("model_name") == model
                ]
                actors[name] = Actor(f"{url}#{name if twins[1:] else model}", provider=entry)
            case _:
                raise InputError(f"{path}: provider {name} needs a model_name and a base_url.")
    return actors


def _situation(entry: Any, where: str) -> Record:
    match {"num_turns": _TURNS} | entry if isinstance(entry, dict) else {}:
        case {"text": str(), "num_turns": int(turns)} as situation if 1 <= turns <= _MOST_TURNS:
            return dict(situation)
    raise InputError(f"{where} needs a text, and num_turns from 1 to {_MOST_TURNS}.")

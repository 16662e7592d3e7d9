"""Answers that were model-labelled without sight of the table, on which weights are fitted."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from keywords.base import FOLDER

_SOURCE = FOLDER / "source"
# The knowledge base is not fitted on this file, so it is as new to it as to a model.
_CALIBRATION = _SOURCE / "games" / "calibration.txt"


class Example(NamedTuple):
    keyword: str
    question: str
    yes: bool


def read_sketches() -> list[list[Example]]:
    """By question. Each line is `question | yes keywords | no keywords`."""
    groups = []
    for path in sorted(_SOURCE.glob("sketches/*.txt")):
        for line in _lines(path):
            question, yes, no = (part.strip() for part in line.split("|"))
            sides = (yes.split(","), True), (no.split(","), False)
            groups.append(
                [Example(word.strip(), question, is_yes) for side, is_yes in sides for word in side]
            )
    return groups


def read_games() -> list[list[Example]]:
    """By keyword: all that may be trained on."""
    paths = sorted(set(_SOURCE.glob("games/*.txt")) - {_CALIBRATION})
    return [game for path in paths for game in _games(path)]


def read_calibration_games() -> list[list[Example]]:
    return _games(_CALIBRATION)


def _games(path: Path) -> list[list[Example]]:
    """A game is `[keyword]`, then a line for each question: `+` for a yes, or `-` for a no."""
    games, keyword = list[list[Example]](), ""
    for line in _lines(path):
        if line.startswith("["):
            keyword = line.strip("[]")
            games.append([])
        else:
            games[-1].append(Example(keyword, line[2:].replace("\\n", "\n"), line[0] == "+"))
    return games


def _lines(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]

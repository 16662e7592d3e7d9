"""Answers that were model-labelled without sight of the table, on which weights are fitted."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from keywords.base import FOLDER


class Example(NamedTuple):
    keyword: str
    question: str
    yes: bool


def read_examples(*, for_calibration: bool) -> list[list[Example]]:
    """By question. The knowledge base is fitted on four fifths, and models on the other."""
    groups = read_groups(FOLDER / "source" / "examples.txt")
    return [group for number, group in enumerate(groups) if (number % 5 == 0) == for_calibration]


def read_groups(path: Path) -> list[list[Example]]:
    """Each line is `question | yes keywords | no keywords`."""
    groups = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            question, yes, no = (part.strip() for part in line.split("|"))
            sides = (yes.split(","), True), (no.split(","), False)
            groups.append(
                [Example(word.strip(), question, is_yes) for side, is_yes in sides for word in side]
            )
    return groups


def read_sketches() -> list[list[Example]]:
    """All that may be trained on."""
    paths = sorted((FOLDER / "source" / "sketches").glob("*.txt"))
    return [*read_examples(for_calibration=False), *(g for p in paths for g in read_groups(p))]

"""Answers that were model-labelled without sight of the table, on which weights are fitted."""

from __future__ import annotations

from typing import NamedTuple

from keywords.base import FOLDER


class Example(NamedTuple):
    keyword: str
    question: str
    yes: bool


def read_examples(*, for_calibration: bool) -> list[list[Example]]:
    """By question. The knowledge base is fitted on four fifths, and models on the other."""
    text = (FOLDER / "source" / "examples.txt").read_text(encoding="utf-8")
    lines = [line for line in text.splitlines() if line and not line.startswith("#")]
    groups = []
    for number, line in enumerate(lines):
        if (number % 5 == 0) == for_calibration:
            question, yes, no = (part.strip() for part in line.split("|"))
            groups.append(
                [
                    Example(word.strip(), question, answer)
                    for words, answer in ((yes, True), (no, False))
                    for word in words.split(",")
                ]
            )
    return groups

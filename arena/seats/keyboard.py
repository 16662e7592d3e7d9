"""Asks the person at the terminal."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence

from arena import InputError
from arena.files.text import tidy

UNDO = "undo"
# The first that fits counts, so "no idea" and "not sure" come before "no".
_ANSWERS = {
    UNDO: r"undo|back|go back|oops|u$",
    "maybe": r"maybe|m$|perhaps|sometimes|(it )?depends|sort of|kind of|kinda|idk|dunno|unsure|skip"
    r"|pass|(i )?(do ?n'?o?t|dont) know|(i'?m |i am )?not sure|no idea|no clue|\?+$",
    "no": r"no|n$|nope|nah|not really|never|probably not|(i )?don'?t think so|false|rarely"
    r"|(definitely|absolutely|of course|usually) not",
    "yes": r"yes|y$|yeah?|yep|yup|sure|correct|right|true|probably|usually|mostly|definitely"
    r"|absolutely|of course|i think so",
}


def meaning_of_answer(text: str) -> str | None:
    """ "yes", "no", "maybe" or UNDO, for what a person typed."""
    text = text.lower().replace("’", "'").strip(".! ")
    return next(
        (name for name, ways in _ANSWERS.items() if re.match(rf"({ways})(?!\w)", text)), None
    )


def read_answer(question: str, allowed: Sequence[str] = tuple(_ANSWERS)) -> str:
    prompt = f"{question} (y/n)"
    while (answer := meaning_of_answer(read_line(prompt))) is None or answer not in allowed:
        prompt = f"Type one of {', '.join(reversed(allowed))}, or press Ctrl-C to stop:"
    return answer


def read_yes(question: str) -> bool:
    return read_answer(question, ("no", "yes")) == "yes"


def read_line(prompt: str) -> str:
    """A line that is not blank, from the person at the terminal."""
    while True:
        indent = " " * (len(prompt) - len(prompt.lstrip(" ")))
        print(indent + tidy(prompt), end=" ", file=sys.stderr, flush=True)
        if not (line := sys.stdin.readline()):
            raise InputError("The input ended before the game did.")
        if text := tidy(line):
            return text

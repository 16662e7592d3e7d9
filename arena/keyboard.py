"""Asks the person at the terminal."""

from __future__ import annotations

import sys

from arena import InputError
from arena.user_files import tidy


def read_yes(question: str) -> bool:
    prompt = f"{question} (y/n)"
    while (word := read_line(prompt).lower().rstrip(".!")) not in ("y", "yes", "n", "no"):
        prompt = "Type y or n, whichever is nearer, or press Ctrl-C to stop:"
    return word.startswith("y")


def read_line(prompt: str) -> str:
    """A line that is not blank, from the person at the terminal."""
    while True:
        indent = " " * (len(prompt) - len(prompt.lstrip(" ")))
        print(indent + tidy(prompt), end=" ", file=sys.stderr, flush=True)
        if not (line := sys.stdin.readline()):
            raise InputError("The input ended before the game did.")
        if text := tidy(line):
            return text

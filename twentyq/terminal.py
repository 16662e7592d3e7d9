"""Prints to the terminal. Text from keywords and agents stays text."""

from __future__ import annotations

import json
import time
from collections.abc import Iterable, Sequence
from typing import TypeVar

from rich.console import Console
from rich.text import Text

console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
errors = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)
Item = TypeVar("Item")


def printable(text: str) -> str:
    """With line breaks, escape codes and other control characters spelt out."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def say(*parts: str | tuple[str, str]) -> None:
    """Prints a line. Each part is a text, or a text and its style."""
    pairs = ((part, "") if isinstance(part, str) else part for part in parts)
    console.print(Text.assemble(*((printable(text), style) for text, style in pairs)))


def show_table(
    title: str, columns: Sequence[str], rows: Sequence[Sequence[object]], footnote: str = ""
) -> None:
    lines = [[printable(str(cell)) for cell in row] for row in (columns, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    say((title, "bold"))
    for number, line in enumerate(lines):
        say(("  ".join(map(str.ljust, line, widths)).rstrip(), "" if number else "dim"))
    for text in footnote.splitlines():
        say((text, "dim"))


def show_json(value: object) -> None:
    print(json.dumps(value, indent=1))


def note(text: str) -> None:
    """Prints a line to stderr, beside whatever stdout is piped to."""
    errors.print(printable(text))


def track(description: str, items: Sequence[Item]) -> Iterable[Item]:
    """With a progress bar on stderr, or a line for each tenth when that is not a terminal."""
    from rich.progress import track

    if errors.is_terminal:
        yield from track(items, description, console=errors, transient=True)
        return
    started = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if 10 * done // len(items) > 10 * (done - 1) // len(items):
            left = (time.monotonic() - started) * (len(items) / done - 1)
            note(
                f"{description}: {done / len(items):.0%}"
                + (f", {left:.0f} s left" if left > 1 else "")
            )

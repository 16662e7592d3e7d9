"""Prints to the terminal. Text from keywords and agents stays text."""

from __future__ import annotations

from rich.console import Console
from rich.text import Text

console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
errors = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


def printable(text: str) -> str:
    """With line breaks, escape codes and other control characters spelt out."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def say(*parts: str | tuple[str, str]) -> None:
    """Prints a line. Each part is a text, or a text and its style."""
    pairs = ((part, "") if isinstance(part, str) else part for part in parts)
    console.print(Text.assemble(*((printable(text), style) for text, style in pairs)))


def note(text: str) -> None:
    """Prints a line to stderr, beside whatever stdout is piped to."""
    errors.print(printable(text))

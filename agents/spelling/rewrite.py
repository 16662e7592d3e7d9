"""A rule that rewrites part of a question, with an example that a test runs."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable


class Rewrite:
    def __init__(
        self, pattern: str, replacement: str | Callable[[re.Match[str]], str], example: str
    ) -> None:
        """`example` is "a text => what this rule alone makes of it"."""
        self._pattern, self._replacement = re.compile(pattern), replacement
        self.example = example

    def __call__(self, text: str) -> str:
        return self._pattern.sub(self._replacement, text)


def rewritten(text: str, rules: Iterable[Rewrite]) -> str:
    """Each rule works on the result of the one before."""
    for rule in rules:
        text = rule(text)
    return text

"""The guessers: one that keeps a belief, and one that just prompts the model."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from agents.counsel import Counsel
from agents.rules import GuesserView


class Move(NamedTuple):
    text: str
    leaders: tuple[tuple[str, float], ...] = ()
    """The likeliest keywords with their probabilities, for display."""


class Guesser(Protocol):
    def ask(self, view: GuesserView, counsel: Counsel | None = None) -> Move: ...

    def guess(self, view: GuesserView, counsel: Counsel | None = None) -> Move: ...

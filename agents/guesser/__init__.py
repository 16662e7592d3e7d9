"""The guessers: one that keeps a belief, and one that just prompts the model."""

from __future__ import annotations

from typing import NamedTuple


class Move(NamedTuple):
    text: str
    leaders: tuple[tuple[str, float], ...] = ()
    """The likeliest keywords with their probabilities, for display."""

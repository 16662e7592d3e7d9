"""The language model. Importing this loads no library: torch lives in the model's process."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol


class ModelError(RuntimeError):
    """The model gave no usable result. The message says why."""


class LanguageModel(Protocol):
    """Each prompt is one user turn, the only kind that every chat template accepts."""

    def choose(
        self, prompts: Sequence[str], choices: Sequence[str], seconds: float
    ) -> list[list[float]]:
        """Each choice's probability, for as many of the first prompts as time allows (1+)."""

    def generate(
        self,
        prompt: str,
        start: str,
        max_tokens: int,
        temperature: float,
        seed: int,
        seconds: float,
    ) -> str:
        """The rest of a reply that begins with `start`, cut short when time runs out."""

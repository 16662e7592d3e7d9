"""The referee's limits, and each seat's view of the game."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from keywords.matching import is_match

ROUNDS = 20
MOVE_SECONDS, OVERAGE_SECONDS = 60.0, 300.0
MAX_QUESTION, MAX_GUESS = 750, 100


class Round(NamedTuple):
    question: str
    yes: bool


@dataclass(frozen=True)
class GuesserView:
    """It has no keyword, though the referee's observation sometimes leaks it."""

    rounds: tuple[Round, ...] = ()
    guesses: tuple[str, ...] = ()

    @classmethod
    def of(cls, observation: Mapping[str, Any]) -> GuesserView:
        pairs = zip(observation["questions"][:ROUNDS], observation["answers"], strict=False)
        rounds = tuple(
            Round(question[:MAX_QUESTION], answer == "yes") for question, answer in pairs
        )
        return cls(rounds, tuple(observation["guesses"]))

    def has_asked(self, question: str) -> bool:
        return any(question.lower() == asked.lower() for asked, _ in self.rounds)

    def has_guessed(self, guess: str) -> bool:
        return any(is_match(earlier, guess) for earlier in self.guesses)


@dataclass(frozen=True)
class AnswererView:
    keyword: str
    category: str
    question: str

    @classmethod
    def of(cls, observation: Mapping[str, Any]) -> AnswererView:
        question = observation["questions"][-1][:MAX_QUESTION]
        return cls(observation["keyword"], observation.get("category", ""), question)

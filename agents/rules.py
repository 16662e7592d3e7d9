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
    unanswered: tuple[str, ...] = ()
    """Questions that got a "maybe". People and some judges say that, and Kaggle's referee never."""

    @classmethod
    def of(cls, observation: Mapping[str, Any]) -> GuesserView:
        questions = (question[:MAX_QUESTION] for question in observation["questions"][:ROUNDS])
        pairs = list(zip(questions, observation["answers"], strict=False))
        rounds = tuple(Round(text, answer == "yes") for text, answer in pairs if answer != "maybe")
        unanswered = tuple(text for text, answer in pairs if answer == "maybe")
        return cls(rounds, tuple(observation["guesses"]), unanswered)

    @property
    def rounds_left(self) -> int:
        return ROUNDS - len(self.rounds) - len(self.unanswered)

    def has_asked(self, question: str) -> bool:
        asked = [*(played.question for played in self.rounds), *self.unanswered]
        return question.lower() in map(str.lower, asked)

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

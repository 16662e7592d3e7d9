"""An evaluation's games share their openings, so each of those moves is worked out only once."""

from __future__ import annotations

from typing import Any

from agents.rules import GuesserView
from arena.referee.episode import Reply
from arena.seats.process import Seat

# There are at most 2^n positions after n answers, so this bounds the memory. Chosen: later
# positions seldom recur, even in thousands of games.
_OPENING_ROUNDS = 12


class RememberingOpenings:
    """For a guesser whose move depends on nothing but the questions, answers and guesses."""

    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._replies: dict[tuple[str, GuesserView], Reply] = {}

    def act(self, observation: dict[str, Any], config: dict[str, Any], seconds: float) -> Reply:
        if observation["turnType"] == "answer" or len(observation["answers"]) > _OPENING_ROUNDS:
            return self._seat.act(observation, config, seconds)
        position = observation["turnType"], GuesserView.of(observation)
        if position in self._replies:
            return self._replies[position]
        reply = self._seat.act(observation, config, seconds)
        if not reply.fallback:
            self._replies[position] = reply
        return reply

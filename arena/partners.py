"""Answerers that behave as strangers on the ladder do."""

from __future__ import annotations

import random
from typing import Any

from agents import spelling
from agents.guesser.partners import Family, family_of
from arena.episode import Reply
from arena.seats import Seat


class NoSpelling:
    """Declines the handshake, tosses a coin on hard spelling questions, and leaves the rest."""

    def __init__(self, answerer: Seat, seed: int) -> None:
        self._answerer = answerer
        self._random = random.Random(seed)

    def act(self, observation: dict[str, Any], config: dict[str, Any], seconds: float) -> Reply:
        family = family_of(spelling.parse(observation["questions"][-1]))
        if family == Family.HANDSHAKE:
            return Reply("no")
        if family == Family.ORDER:
            return Reply(self._random.choice(["yes", "no"]))
        return self._answerer.act(observation, config, seconds)

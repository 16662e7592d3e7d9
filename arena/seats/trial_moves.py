"""Tries a user's strategies on a few moves, so that a mistake shows before any game."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from agents.model import ModelError
from agents.player import Player
from agents.settings import Settings
from agents.strategies import DEFAULT, StrategyError, own_file

_ROUNDS = 2


class _Indifferent:
    """Stands in for the model, which may not even have been downloaded."""

    def wait(self, deadline: float) -> dict[str, Any]:
        return {}

    def call(self, method: str, arguments: Sequence[Any], timeout: float) -> Any:
        if method == "generate":
            return " it a tool?"
        prompts, choices, _ = arguments
        return [[1 / len(choices)] * len(choices) for _ in prompts]


def check_strategies(settings: Settings) -> None:
    files = [file for role in DEFAULT if (file := own_file(getattr(settings, role)))]
    if missing := [file.path for file in files if not file.path.is_file()]:
        raise StrategyError(f"There is no file {missing[0]}.")
    player = Player(settings, backend=_Indifferent())
    seen: dict[str, Any] = {"keyword": "kettle", "category": "things"}
    seen |= {"questions": [], "answers": [], "guesses": []}
    # What the stand-in writes may be of no use to the strategy.
    with suppress(ModelError):
        for _ in range(_ROUNDS):
            for turn, kept in (("ask", "questions"), ("answer", "answers"), ("guess", "guesses")):
                seen[kept].append(player.move(seen | {"turnType": turn}, {}, time.monotonic()).text)

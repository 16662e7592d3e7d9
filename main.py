"""Kaggle's entry point, and the one place that catches everything.

Kaggle's loader runs this text without `__file__`, and takes the last function as the agent.
"""

import json
import logging
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

# First, and unconditionally: kaggle_environments puts another `agents` on the path, and its
# loader removes the last entry afterwards.
sys.path.insert(0, os.path.dirname(os.path.abspath(sys._getframe().f_code.co_filename)))

_LAST_GUESSES = """chair table phone book spoon pencil apple towel bottle lamp shoe clock hammer
pillow mirror basket candle ladder wallet blanket bucket""".split()
_seat: dict[str, Any] = {"player": None, "fallbacks": 0}


def _player() -> Any:
    if _seat["player"] is None:
        from agents.player import Player
        from agents.settings import settings_for_seat

        _seat["player"] = Player(settings_for_seat())
    return _seat["player"]


def _last_resort(observation: Any) -> str:
    """A legal move that needs nothing else in the archive, and trusts nothing it is given."""
    seen = observation if isinstance(observation, dict) else {}
    if seen.get("turnType") == "ask":
        return "Is it bigger than a breadbox?"
    if seen.get("turnType") == "guess":
        guessed = str(seen.get("guesses")).lower()
        return next((word for word in _LAST_GUESSES if word not in guessed), "thing")
    return "no"


def safe_move(
    player: Callable[[], Any], observation: Any, config: Any
) -> tuple[str, tuple[tuple[str, float], ...], str | None]:
    """The move, the leading candidates, and the reason if the move is a fallback."""
    started = time.monotonic()
    fallback = None
    for attempt in (
        lambda: player().move(observation, config or {}, started),
        lambda: player().move_without_model(observation),
    ):
        try:
            text, leaders = attempt()  # type: ignore[no-untyped-call]
            return text, leaders, fallback
        except Exception as error:
            fallback = f"{type(error).__name__}: {error}"[:500]
            logging.getLogger("twentyq").warning("Playing a fallback move. %s", fallback)
    return _last_resort(observation), (), fallback


def twentyq_agent(observation: Any, config: Any = None) -> str:
    text, leaders, fallback = safe_move(_player, observation, config)
    _seat["fallbacks"] += fallback is not None
    report = {
        "model_calls": getattr(_seat["player"], "model_calls", 0),
        "fallback": fallback,
        "fallbacks": _seat["fallbacks"],
        "leaders": [[word, round(chance, 4)] for word, chance in leaders],
    }
    with suppress(OSError, ValueError):  # The referee has been known to close stdout.
        print("twentyq", json.dumps(report))
    return text

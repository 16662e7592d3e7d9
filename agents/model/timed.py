"""The model as one move may use it: within the referee's limits, whatever the model does."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import Any

from agents.model import Backend, ModelError, Prompt, Writing

# Of a move's limit. Chosen, to leave time for a fallback.
_USABLE_SHARE = 0.85
# The seconds of overage that are never spent on the model. Chosen: one whole move.
_OVERAGE_RESERVE = 60.0


def time_for_a_move(limit: float, overage: float) -> float:
    """The seconds that may be spent, and still leave time for a fallback."""
    return _USABLE_SHARE * limit + max(0.0, overage - _OVERAGE_RESERVE)


class TimedModel:
    """A `LanguageModel` whose calls return, or raise `ModelError`, in time to play on."""

    def __init__(self, process: Backend, started: float, limit: float, overage: float) -> None:
        self._process = process
        self._patience = _USABLE_SHARE * limit
        self._deadline = started + time_for_a_move(limit, overage)
        self.calls = 0

    def choose(
        self, prompts: Sequence[Prompt], choices: Sequence[str], seconds: float
    ) -> list[list[float]]:
        return list(self._call("choose", [prompts, choices], seconds))

    def generate(self, writing: Writing, seconds: float) -> str:
        return str(self._call("generate", [writing], seconds))

    def _call(self, method: str, arguments: list[object], seconds: float) -> Any:
        # A call that times out is taken for a hang, so start none without room to finish.
        last_start = self._deadline - self._patience / 4
        self._process.wait(last_start)
        if time.monotonic() > last_start:
            raise ModelError("This move has no time left for the model.")
        timeout = min(self._patience, self._deadline - time.monotonic())
        result = self._process.call(method, [*arguments, min(seconds, timeout * 0.6)], timeout)
        self.calls += 1
        return result

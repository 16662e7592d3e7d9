"""The referee of kaggle-environments: whole, or its interpreter alone for bulk runs."""

from __future__ import annotations

import builtins
import json
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import Mock

from agents.rules import MOVE_SECONDS, OVERAGE_SECONDS, ROUNDS
from arena import InputError
from arena.referee.episode import Keyword
from arena.seats.host import import_alone

GAME = "llm_20_questions"
_PARTS = ("interpreter", "renderer", "html_renderer")
FORFEITED = ("ERROR", "INVALID", "TIMEOUT")


@dataclass(frozen=True)
class Limits:
    move: float = MOVE_SECONDS
    overage: float = OVERAGE_SECONDS

    @property
    def configuration(self) -> dict[str, float]:
        steps = 3 * ROUNDS + 1
        return {"episodeSteps": steps, "actTimeout": self.move, "runTimeout": 9600}


@cache
def rules() -> Any:
    """The referee's own module, less the libraries that only its demonstration agents use."""
    package = find_spec("kaggle_environments")
    folder = Path((package and package.origin) or "").parent / "envs" / GAME
    if not folder.is_dir():
        raise InputError(f"{GAME} is missing. Run: pip install kaggle-environments==1.14.17")

    def load(name: str) -> Any:
        spec: Any = spec_from_file_location(name, folder / f"{name}.py")
        module = module_from_spec(spec)
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": light_import}
        spec.loader.exec_module(module)
        return module

    def light_import(name: str, *arguments: Any) -> Any:
        if name in ("pandas", "torch", "transformers"):
            return Mock()
        return load(name) if name == "keywords" else __import__(name, *arguments)

    return load(GAME)


@cache
def _core() -> Any:
    return import_alone("core")


class KaggleGame:
    """The whole environment. An action may be an exception; a TimeoutError is a timeout."""

    def __init__(self, keyword: Keyword, limits: Limits) -> None:
        _set_keyword(keyword)
        referee = rules()
        # The referee reads the overage only from its specification.
        specification = json.loads(Path(referee.jsonpath).read_bytes())
        specification["observation"]["remainingOverageTime"] = limits.overage
        parts = {name: getattr(referee, name) for name in _PARTS}
        self._env = _core().Environment(specification, {"actTimeout": limits.move}, **parts)
        self.configuration, self.state = self._env.configuration, self._env.state

    def step(self, actions: list[object], seconds: list[float]) -> None:
        late = _core().DeadlineExceeded()
        actions = [late if isinstance(action, TimeoutError) else action for action in actions]
        self.state = self._env.step(actions, [{"duration": duration} for duration in seconds])


class DirectGame:
    """The same, without the schema checks and copies on which `env.run` spends 99% of its time."""

    done = False

    def __init__(self, keyword: Keyword, limits: Limits) -> None:
        _set_keyword(keyword)
        self.configuration = limits.configuration
        seats = [("guesser", "ask", "ACTIVE"), ("answerer", "answer", "INACTIVE")] * 2
        self.state = [
            SimpleNamespace(
                status=status,
                reward=0,
                observation=SimpleNamespace(
                    questions=[],
                    answers=[],
                    guesses=[],
                    keyword="",
                    category="",
                    role=role,
                    turnType=turn,
                    step=0,
                    remainingOverageTime=limits.overage,
                ),
            )
            for role, turn, status in seats
        ]

    def step(self, actions: list[object], seconds: list[float]) -> None:
        for seat, action in zip(self.state, actions, strict=True):
            seat.action = action if isinstance(action, str) else None
            if isinstance(action, Exception):
                seat.status = "TIMEOUT" if isinstance(action, TimeoutError) else "ERROR"
            elif not isinstance(action, str | None):
                seat.status = "INVALID"
        rules().interpreter(self.state, self)
        self.state[0].observation.step += 1
        for seat, duration in zip(self.state, seconds, strict=True):
            excess = max(0, duration - self.configuration["actTimeout"])
            seat.observation.remainingOverageTime -= excess
            if seat.status in FORFEITED:
                seat.reward = None


def _set_keyword(keyword: Keyword) -> None:
    referee = rules()
    referee.keyword, referee.category, referee.alts = keyword.text, keyword.category, keyword.alts

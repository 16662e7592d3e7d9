"""One seat: turns the referee's observation into a move, for either role."""

from __future__ import annotations

import atexit
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from agents.counsel import CPU_PACE, GPU_PACE, Counsel, roles_of_the_model
from agents.guesser import Move
from agents.model import Backend, LanguageModel
from agents.model.process import SHARED_FOLDER_VARIABLE, ModelProcess
from agents.model.timed import TimedModel, time_for_a_move
from agents.own_strategy import OwnStrategy
from agents.rules import MOVE_SECONDS, AnswererView, GuesserView
from agents.settings import Settings, has_gpu
from agents.strategies import BUILT_IN, DEFAULT, StrategyError, own_file
from keywords.base import load_knowledge
from prompts import Prompts

# The seconds that a user's strategy still has, once the model's time is up. Chosen.
_AFTER_THE_MODEL = 3.0


class Player:
    """Players given the same `shared` folder share a model process.

    `wrap` may add a cache, and `backend` takes the place of that process.
    """

    def __init__(
        self,
        settings: Settings,
        shared: Path | None = None,
        wrap: Callable[[LanguageModel], LanguageModel] | None = None,
        backend: Backend | None = None,
    ) -> None:
        self._settings, self._shared, self._wrap = settings, shared, wrap
        self._backend = backend
        self._prompts = Prompts(settings.prompts)
        self._model: TimedModel | None = None
        self._strategy = cache(self._made)

    @property
    def model_calls(self) -> int:
        """In the latest move."""
        return self._model.calls if self._model else 0

    def move(
        self, observation: Mapping[str, Any], config: Mapping[str, Any], started: float
    ) -> Move:
        """The move as configured. It raises if the model fails."""
        self._model, role = None, _role(observation)
        has_model = role in roles_of_the_model(self._settings)
        counsel = self.counsel(observation, config, started) if has_model else None
        seconds = time_for_a_move(_limit(config), _overage(observation)) + _AFTER_THE_MODEL
        seconds -= time.monotonic() - started
        return self._play(observation, getattr(self._settings, role), counsel, seconds)

    def counsel(
        self, observation: Mapping[str, Any], config: Mapping[str, Any], started: float
    ) -> Counsel:
        """The model, for the move that began at `started`."""
        self._model = TimedModel(
            self._backend
            or _started_process(self._settings.model, self._settings.adapter, self._shared),
            started,
            _limit(config),
            _overage(observation),
        )
        model = self._wrap(self._model) if self._wrap else self._model
        return Counsel(model, self._prompts, self._settings, self._pace)

    def move_without_model(self, observation: Mapping[str, Any]) -> Move:
        return self._play(observation, DEFAULT[_role(observation)], None, MOVE_SECONDS)

    def _play(
        self, observation: Mapping[str, Any], name: str, counsel: Counsel | None, seconds: float
    ) -> Move:
        role, turn = _role(observation), observation["turnType"]
        strategy = self._strategy(role, name)
        view = AnswererView.of(observation) if role == "answerer" else GuesserView.of(observation)
        if isinstance(strategy, OwnStrategy):
            return _as_move(turn, strategy.call(turn, (view, counsel), seconds))
        return _as_move(turn, getattr(strategy, turn)(view, counsel))

    def _made(self, role: str, name: str) -> Any:
        knowledge = load_knowledge(self._settings.knowledge)
        if file := own_file(name):
            return OwnStrategy(role, file, knowledge, self._settings)
        module, kind, _ = BUILT_IN[role][name]
        return getattr(import_module(module), kind)(knowledge, self._settings)

    @cached_property
    def _pace(self) -> float:
        return GPU_PACE if self._backend is None and has_gpu() else CPU_PACE


def _role(observation: Mapping[str, Any]) -> str:
    return "answerer" if observation["turnType"] == "answer" else "guesser"


def _limit(config: Mapping[str, Any]) -> float:
    return float(config.get("actTimeout", MOVE_SECONDS))


def _overage(observation: Mapping[str, Any]) -> float:
    return float(observation.get("remainingOverageTime", 0))


def _as_move(turn: str, result: object) -> Move:
    """Whatever a strategy returned, as a move that the referee accepts."""
    if turn == "answer":
        if isinstance(result, bool | np.bool_):
            return Move("yes" if result else "no")
        if isinstance(result, str) and result.lower() in ("yes", "no"):
            return Move(result.lower())
        raise StrategyError(f"answer must return True or False, not {result!r:.60}.")
    text, leaders = result if isinstance(result, Move) else (result, ())
    if not (isinstance(text, str) and text.strip()):
        raise StrategyError(f"{turn} must return some text, or a Move, not {result!r:.60}.")
    return Move(str(text), tuple((str(word), float(chance)) for word, chance in leaders))


@cache
def _started_process(model: str, adapter: str, folder: Path | None) -> ModelProcess:
    """Seats in one process share the model, as do all that a runner gives the same folder."""
    if not (shared := folder or os.environ.get(SHARED_FOLDER_VARIABLE)):
        shared = tempfile.mkdtemp(prefix="twentyq")
        atexit.register(shutil.rmtree, shared, ignore_errors=True)
    process = ModelProcess(model, adapter, Path(shared))
    atexit.register(process.close)
    process.start()
    return process

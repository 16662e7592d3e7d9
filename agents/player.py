"""One seat: turns the referee's observation into a move, for either role."""

from __future__ import annotations

import atexit
import os
import shutil
import tempfile
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from agents.answerer import answer
from agents.counsel import Counsel
from agents.guesser import Guesser, Move
from agents.guesser.bayesian import BeliefGuesser
from agents.guesser.prompted import PromptedGuesser
from agents.model import Backend, LanguageModel
from agents.model.process import SHARED_FOLDER_VARIABLE, ModelProcess
from agents.model.timed import TimedModel
from agents.rules import MOVE_SECONDS, AnswererView, GuesserView
from agents.settings import NO_MODEL, Settings
from keywords.base import KnowledgeBase, load_knowledge
from prompts import Prompts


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

    @property
    def model_calls(self) -> int:
        """In the latest move."""
        return self._model.calls if self._model else 0

    def move(
        self, observation: Mapping[str, Any], config: Mapping[str, Any], started: float
    ) -> Move:
        """The move as configured. It raises if the model fails."""
        self._model = None
        has_model = self._settings.model != NO_MODEL
        counsel = self.counsel(observation, config, started) if has_model else None
        guesser = PromptedGuesser() if self._settings.guesser == "prompted" else None
        return self._play(observation, guesser, counsel)

    def counsel(
        self, observation: Mapping[str, Any], config: Mapping[str, Any], started: float
    ) -> Counsel:
        """The model, for the move that began at `started`."""
        self._model = TimedModel(
            self._backend
            or _started_process(self._settings.model, self._settings.adapter, self._shared),
            started,
            limit=config.get("actTimeout", MOVE_SECONDS),
            overage=observation.get("remainingOverageTime", 0),
        )
        model = self._wrap(self._model) if self._wrap else self._model
        return Counsel(model, self._prompts, self._settings)

    def move_without_model(self, observation: Mapping[str, Any]) -> Move:
        return self._play(observation, None, None)

    def _play(
        self, observation: Mapping[str, Any], guesser: Guesser | None, counsel: Counsel | None
    ) -> Move:
        if observation["turnType"] == "answer":
            is_yes = answer(AnswererView.of(observation), self._answerers_knowledge, counsel)
            return Move("yes" if is_yes else "no")
        guesser = guesser or self._belief_guesser
        play = guesser.ask if observation["turnType"] == "ask" else guesser.guess
        return play(GuesserView.of(observation), counsel)

    @cached_property
    def _answerers_knowledge(self) -> KnowledgeBase:
        """A trial question loads all that any answer needs, so that only the first move waits."""
        knowledge = load_knowledge(self._settings.knowledge)
        answer(AnswererView("unlisted keyword", "things", "Is it good on a boat?"), knowledge)
        return knowledge

    @cached_property
    def _belief_guesser(self) -> BeliefGuesser:
        return BeliefGuesser(load_knowledge(self._settings.knowledge), self._settings)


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

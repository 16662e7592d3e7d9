"""One seat: turns the referee's observation into a move, for either role."""

from __future__ import annotations

import atexit
import os
import shutil
import tempfile
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from agents.answerer import answer
from agents.counsel import Counsel
from agents.guesser import Guesser, Move
from agents.guesser.bayesian import BeliefGuesser
from agents.guesser.prompted import PromptedGuesser
from agents.model.process import SHARED_FOLDER_VARIABLE, ModelProcess
from agents.model.timed import TimedModel
from agents.rules import MOVE_SECONDS, AnswererView, GuesserView
from agents.settings import NO_MODEL, Settings
from keywords.base import load_knowledge
from prompts import Prompts


class Player:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._prompts = Prompts(settings.prompts)
        self.model_calls = 0
        """In the latest move."""

    def move(
        self, observation: Mapping[str, Any], config: Mapping[str, Any], started: float
    ) -> Move:
        """The move as configured. It raises if the model fails."""
        self.model_calls, settings = 0, self._settings
        guesser = PromptedGuesser() if settings.guesser == "prompted" else None
        if settings.model == NO_MODEL:
            return self._play(observation, guesser, None)
        model = TimedModel(
            _started_process(settings.model, settings.adapter),
            started,
            limit=config.get("actTimeout", MOVE_SECONDS),
            overage=observation.get("remainingOverageTime", 0),
        )
        try:
            return self._play(observation, guesser, Counsel(model, self._prompts, settings))
        finally:
            self.model_calls = model.calls

    def move_without_model(self, observation: Mapping[str, Any]) -> Move:
        return self._play(observation, None, None)

    def _play(
        self, observation: Mapping[str, Any], guesser: Guesser | None, counsel: Counsel | None
    ) -> Move:
        if observation["turnType"] == "answer":
            is_yes = answer(AnswererView.of(observation), load_knowledge(), counsel)
            return Move("yes" if is_yes else "no")
        guesser = guesser or self._belief_guesser
        play = guesser.ask if observation["turnType"] == "ask" else guesser.guess
        return play(GuesserView.of(observation), counsel)

    @cached_property
    def _belief_guesser(self) -> BeliefGuesser:
        return BeliefGuesser(load_knowledge(), self._settings)


@cache
def _started_process(model: str, adapter: str) -> ModelProcess:
    """Seats in one process share the model, as do all that a runner gives the same folder."""
    if not (shared := os.environ.get(SHARED_FOLDER_VARIABLE)):
        shared = tempfile.mkdtemp(prefix="twentyq")
        atexit.register(shutil.rmtree, shared, ignore_errors=True)
    process = ModelProcess(model, adapter, Path(shared))
    atexit.register(process.close)
    process.start()
    return process

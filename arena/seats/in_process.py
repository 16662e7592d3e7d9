"""Seats that play in this process: twentyq's own agent, and baselines to measure it against."""

from __future__ import annotations

import runpy
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from agents import ROOT, spelling
from agents.model import RequestError
from agents.player import Player
from agents.rules import AnswererView, GuesserView
from agents.settings import Settings
from agents.strategies import PROMPTED
from arena.models.endpoints import endpoint
from arena.referee.episode import Reply
from arena.seats.process import Seat
from keywords.base import load_knowledge
from keywords.words import Array

# Legal as a question or a guess, and never a keyword.
_NO_MOVE = "(the model made no move)"


class OwnSeat:
    """Moves go through main.py, so they fall back exactly as the archive's do."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._safe_move = runpy.run_path(str(ROOT / "main.py"))["safe_move"]

    def act(self, observation: dict[str, Any], config: dict[str, Any], seconds: float) -> Reply:
        text, leaders, fallback = self._safe_move(lambda: self._player, observation, config)
        return Reply(text, model_calls=self._player.model_calls, fallback=fallback, leaders=leaders)


class Unaided:
    """A guesser that is measured by itself. A move that it fails to make is lost."""

    def __init__(self, player: Player) -> None:
        self._seat = OwnSeat(player)

    def act(self, observation: dict[str, Any], config: dict[str, Any], seconds: float) -> Reply:
        reply = self._seat.act(observation, config, seconds)
        if reply.fallback and observation["turnType"] != "answer":
            return replace(reply, action=_NO_MOVE, leaders=())
        return reply


class ModelAlone:
    """An answerer with no knowledge base and no spelling rules, like most on the ladder."""

    def __init__(self, player: Player) -> None:
        self._player = player

    def act(self, observation: dict[str, Any], config: dict[str, Any], seconds: float) -> Reply:
        view = AnswererView.of(observation)
        counsel = self._player.counsel(observation, config, time.monotonic())
        try:
            (yes,) = counsel.judge([(view.keyword, view.question)])
        except RequestError as error:
            return Reply("no", model_calls=1, fallback=str(error))
        return Reply("yes" if yes > 0.5 else "no", model_calls=1)


class _InBothRoles(NamedTuple):
    guesser: Seat
    answerer: Seat

    def act(self, observation: dict[str, Any], config: dict[str, Any], seconds: float) -> Reply:
        seat = self.answerer if observation["turnType"] == "answer" else self.guesser
        return seat.act(observation, config, seconds)


def endpoint_seat(name: str, settings: Settings) -> Seat:
    """An endpoint's model with nothing but our prompts."""
    player = Player(replace(settings, model=name, guesser=PROMPTED), backend=endpoint(name))
    return _InBothRoles(Unaided(player), ModelAlone(player))


class Bisection:
    """The public method: the handshake, then halve a word list by count, trusting each answer."""

    def act(self, observation: dict[str, Any], config: dict[str, Any], seconds: float) -> Reply:
        view, words = GuesserView.of(observation), self._words
        low, high = 0, len(words)
        for question, yes in view.rounds:
            if isinstance(predicate := spelling.parse(question), spelling.Precedes):
                pivot = int(words.searchsorted(np.array(predicate.word, words.dtype)))
                low, high = (low, min(high, pivot)) if yes else (max(low, pivot), high)
        middle = min((low + high) // 2, len(words) - 1)
        if observation["turnType"] == "ask":
            asked = spelling.Precedes(str(words[middle])) if view.rounds else spelling.Handshake()
            return Reply(asked.wording)
        nearest = (middle + offset * side for offset in range(len(words)) for side in (1, -1))
        options = (str(words[index % len(words)]) for index in nearest)
        return Reply(next(word for word in options if not view.has_guessed(word)))

    @cached_property
    def _words(self) -> Array:
        knowledge = load_knowledge()
        texts = set(np.delete(knowledge.words.texts, knowledge.stems).tolist())
        return np.array(sorted(text for text in texts if text[-1] != "s" or text[:-1] not in texts))


class Resuming:
    """Repeats a suspended game's moves, so that it reaches the same unanswered question."""

    def __init__(self, seat: Seat, moves: Sequence[str], has_state: bool) -> None:
        self._seat, self._has_state = seat, has_state
        self._moves = iter(moves)

    def act(self, observation: dict[str, Any], config: dict[str, Any], seconds: float) -> Reply:
        if (move := next(self._moves, None)) is None:
            return self._seat.act(observation, config, seconds)
        if self._has_state:
            self._seat.act(observation, config, seconds)
        return Reply(move)

"""Seats for answerers: simulated partners, and ones that owe nothing to our table."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

from agents.rules import AnswererView
from arena.files.sheet import Sheet
from arena.files.text import tidy
from arena.referee.episode import Reply
from arena.seats.keyboard import read_yes
from arena.seats.process import Seat
from arena.seats.simulated import SIMULATED, is_beyond_plain


@dataclass(frozen=True)
class Answering:
    """A seat for any function that answers."""

    function: Callable[[AnswererView], bool]

    def act(self, observation: dict[str, Any], config: dict[str, Any], seconds: float) -> Reply:
        return Reply("yes" if self.function(AnswererView.of(observation)) else "no")


def simulated(name: str, seed: str) -> Seat:
    behaviour = SIMULATED[name]
    return Answering(lambda view: behaviour(view, Random(seed), Random(f"{seed}:{view.question}")))


class UnansweredError(Exception):
    """The sheet has no answer to this question yet."""


def from_sheet(sheet: Sheet) -> Seat:
    def look_up(view: AnswererView) -> bool:
        if (yes := sheet.answer(view.keyword, view.question)) is None:
            raise UnansweredError(view.question)
        return yes

    return Answering(look_up)


def ask_person(view: AnswererView) -> bool:
    return read_yes(f"[{tidy(view.keyword)}] {view.question}")


@dataclass(frozen=True)
class NoSpelling:
    """As `plain` on the handshake and hard spelling questions; `answerer` takes the rest."""

    answerer: Seat
    seed: int

    def act(self, observation: dict[str, Any], config: dict[str, Any], seconds: float) -> Reply:
        is_hard = is_beyond_plain(observation["questions"][-1])
        seat = simulated("plain", str(self.seed)) if is_hard else self.answerer
        return seat.act(observation, config, seconds)

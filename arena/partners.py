"""Answerers that behave as strangers on the ladder do, and ones that owe nothing to our table."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

from agents import spelling
from agents.answerer import answer
from agents.guesser.partners import Family, family_of
from agents.rules import AnswererView
from arena.episode import Reply
from arena.keyboard import read_yes
from arena.seats import Seat
from arena.sheet import Sheet
from arena.user_files import tidy
from keywords.base import load_knowledge

# A behaviour gets one generator for the game, and one for the question. The same question then
# gets the same noise whichever guesser asks it, which sharpens a comparison.
Behaviour = Callable[[AnswererView, Random, Random], bool]


def _exact(view: AnswererView, game: Random, noise: Random) -> bool:
    predicate = spelling.parse(view.question)
    is_standard = predicate and getattr(predicate, "wording", "").lower() == view.question.lower()
    return bool(predicate and is_standard and predicate.holds(view.keyword))


def _shaky(view: AnswererView, game: Random, noise: Random) -> bool:
    return answer(view, load_knowledge()) != (noise.random() < 0.05)


def _plain(view: AnswererView, game: Random, noise: Random) -> bool:
    family = family_of(spelling.parse(view.question))
    if family == Family.HANDSHAKE:
        return False
    if family == Family.ORDER:
        return noise.random() < 0.5
    return answer(view, load_knowledge()) != (noise.random() < 0.1)


def _false_friend(view: AnswererView, game: Random, noise: Random) -> bool:
    return isinstance(spelling.parse(view.question), spelling.Handshake) or _plain(
        view, game, noise
    )


def _stuck(view: AnswererView, game: Random, noise: Random) -> bool:
    return noise.random() < game.choice([0, 0.5, 1])


def _mixed(view: AnswererView, game: Random, noise: Random) -> bool:
    return SIMULATED[_draw(game)](view, game, noise)


def _draw(game: Random) -> str:
    pool = {"exact": 35, "shaky": 15, "plain": 35, "false-friend": 10, "stuck": 5}
    return game.choices(list(pool), list(pool.values()))[0]


def drawn(partner: str, seed: str) -> str:
    """Which partner "mixed" is in this game."""
    return _draw(Random(seed)) if partner == "mixed" else partner


SIMULATED: dict[str, Behaviour] = {
    "exact": _exact,
    "shaky": _shaky,
    "plain": _plain,
    "false-friend": _false_friend,
    "stuck": _stuck,
    "mixed": _mixed,
}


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
        family = family_of(spelling.parse(observation["questions"][-1]))
        is_hard = family in (Family.HANDSHAKE, Family.ORDER)
        seat = simulated("plain", str(self.seed)) if is_hard else self.answerer
        return seat.act(observation, config, seconds)

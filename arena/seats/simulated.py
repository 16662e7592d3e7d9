"""Simulated partners: answerers that behave as strangers on the ladder do."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from agents import spelling
from agents.answerer import answer
from agents.guesser.forms import Form, Rates, form_of
from agents.rules import AnswererView
from keywords.base import load_knowledge

# A behaviour gets one generator for the game, and one for the question. The same question then
# gets the same noise whichever guesser asks it, which sharpens a comparison.
Behaviour = Callable[[AnswererView, Random, Random], bool]

_YES = dict.fromkeys(Form, Rates(1, 1))
_NO = dict.fromkeys(Form, Rates(0, 0))
# docs/partners.md gives the source of each rate and share.
_LEANS_YES = {
    Form.HANDSHAKE: Rates(0, 0),
    Form.ORDER: Rates(0.97, 0.93),
    Form.LETTER: Rates(0.99, 0.15),
    Form.LETTER_SET: Rates(0.99, 0.85),
    Form.LIST: Rates(0.98, 0.05),
    Form.LAST_WORD: Rates(0.8, 0.1),
    Form.MEANING: Rates(0.95, 0.25),
}
_LEANS_NO = {
    Form.HANDSHAKE: Rates(0, 0),
    Form.ORDER: Rates(0.4, 0.3),
    Form.LETTER: Rates(0.9, 0.03),
    Form.LETTER_SET: Rates(0.88, 0.12),
    Form.LIST: Rates(0.9, 0.02),
    Form.LAST_WORD: Rates(0.6, 0.05),
    Form.MEANING: Rates(0.82, 0.06),
}
_ALPHA_RULE = (Form.HANDSHAKE, Form.ORDER)
_ALL_RULES = (*_ALPHA_RULE, Form.LETTER, Form.LETTER_SET, Form.LIST)
# The partner of each game is drawn with these weights.
POOLS = {
    "field": {
        "speller": 10,
        "alpha-model": 25,
        "alpha-no": 5,
        "alpha-yes": 2,
        "leans-yes": 22,
        "leans-no": 22,
        "yes-friend": 6,
        "stuck": 8,
    },
    "mixed": {"exact": 35, "shaky": 15, "plain": 35, "false-friend": 10, "stuck": 5},
}
_SHORT_LIST = 5


@dataclass(frozen=True)
class Entrant:
    """Exact on the standard wordings of the forms that it has rules for. The rest go by rates."""

    rules: tuple[Form, ...]
    rates: dict[Form, Rates]

    def __call__(self, view: AnswererView, game: Random, noise: Random) -> bool:
        form = form_of(view.question)
        if form in self.rules and (predicate := spelling.parse_standard(view.question)):
            return predicate.holds(view.keyword)
        if_true, if_false = self.rates[form]
        return noise.random() < (if_true if answer(view, load_knowledge()) else if_false)


def is_beyond_plain(question: str) -> bool:
    """Whether it is about spelling, and neither about the initial nor a short list."""
    match spelling.parse(question):
        case None | spelling.StartsWith():
            return False
        case spelling.OneOf(entries):
            return len(entries) > _SHORT_LIST
    return True


def drawn(partner: str, seed: str) -> str:
    """Which partner a pool is in this game. Any other is itself."""
    return _draw(partner, Random(seed)) if partner in POOLS else partner


def _shaky(view: AnswererView, game: Random, noise: Random) -> bool:
    return answer(view, load_knowledge()) != (noise.random() < 0.05)


def _plain(view: AnswererView, game: Random, noise: Random) -> bool:
    if form_of(view.question) == Form.HANDSHAKE:
        return False
    if is_beyond_plain(view.question):
        return noise.random() < 0.5
    return answer(view, load_knowledge()) != (noise.random() < 0.1)


def _false_friend(view: AnswererView, game: Random, noise: Random) -> bool:
    return form_of(view.question) == Form.HANDSHAKE or _plain(view, game, noise)


def _stuck(view: AnswererView, game: Random, noise: Random) -> bool:
    return noise.random() < game.choice([0, 0.5, 1])


def _pool(name: str) -> Behaviour:
    return lambda view, game, noise: SIMULATED[_draw(name, game)](view, game, noise)


def _draw(pool: str, game: Random) -> str:
    return game.choices(list(POOLS[pool]), list(POOLS[pool].values()))[0]


SIMULATED: dict[str, Behaviour] = {
    "field": _pool("field"),
    "speller": Entrant(_ALL_RULES, _LEANS_NO),
    "alpha-model": Entrant(_ALPHA_RULE, _LEANS_YES),
    "alpha-no": Entrant(_ALPHA_RULE, _NO),
    "alpha-yes": Entrant(_ALPHA_RULE, _YES),
    "leans-yes": Entrant((), _LEANS_YES),
    "leans-no": Entrant((), _LEANS_NO),
    "yes-friend": Entrant((Form.HANDSHAKE,), _LEANS_YES),
    "stuck": _stuck,
    "mixed": _pool("mixed"),
    "exact": Entrant(_ALL_RULES, _NO),
    "shaky": _shaky,
    "plain": _plain,
    "false-friend": _false_friend,
}

"""What the guesser believes about its partner before the game.

A partner is of one kind. For each form of question, the kind gives the odds of each skill, and the
partner draws one and keeps it all game. So a partner that fails on one form is still trusted on the
others, as far as its kind is.

Every number here is chosen, after the partners that docs/partners.md describes, and is meant to
span them, not to match any one. A profile (profile.py) holds what is measured.
"""

from __future__ import annotations

from typing import NamedTuple

from agents.guesser.forms import ABOUT_THE_KEYWORD, Form, Rates

# No rate is 0 or 1, so no answer is final.
SKILLS = {
    "exact": Rates(0.998, 0.002),
    "very good": Rates(0.99, 0.02),
    # A strong model against the table, on 3,300 blind answers about meaning.
    "strong": Rates(0.99, 0.045),
    "good": Rates(0.95, 0.05),
    "seldom misses": Rates(0.99, 0.13),
    "fair": Rates(0.88, 0.12),
    "leans yes": Rates(0.96, 0.28),
    "leans no": Rates(0.75, 0.04),
    "mostly yes": Rates(0.88, 0.8),
    "coin": Rates(0.5, 0.5),
    "yes": Rates(0.98, 0.98),
    "no": Rates(0.01, 0.01),
}
# These have the profile's rates, moved by so many log-odds: another prompt shifts a model's lean.
PROFILED_SKILLS = {
    "profiled, more no": -1.2,
    "profiled": 0.0,
    "profiled, more yes": 1.2,
    "profiled, far more yes": 2.4,
}
# The share of near misses that a skill takes for true. SmolLM3-3B said yes to 15 of 22 lists with
# an entry that held the keyword or was held by it, and to 11 of 42 initials of a second word.
_FOOLED = {Form.LIST: 0.65, Form.LETTER: 0.25, Form.LETTER_SET: 0.2}
NEAR_MISSES = dict.fromkeys(("seldom misses", "leans yes", *PROFILED_SKILLS), _FOOLED)

Odds = dict[str, float]
"""Of each skill. Only the ratios matter."""
Habits = dict[Form, Odds]

_PROFILED: Odds = {"profiled": 2, "profiled, more yes": 3, "profiled, far more yes": 3}
_YES_LEANING_MODEL: Habits = {
    Form.ORDER: {"yes": 5, "mostly yes": 3.5, "coin": 1.5},
    Form.LETTER: {"very good": 2, "seldom misses": 3, "leans yes": 2, "profiled": 2, "yes": 0.5},
    Form.LETTER_SET: {"yes": 4, "mostly yes": 3, "fair": 2, "leans yes": 1, "profiled": 0.5},
    Form.LIST: {
        "very good": 4,
        "good": 1,
        "seldom misses": 3,
        "profiled": 1,
        "leans yes": 0.5,
        "coin": 0.5,
    },
    Form.LAST_WORD: {"good": 2, "profiled": 3, "leans no": 1, "yes": 2, "coin": 1, "no": 1},
    Form.MEANING: {**_PROFILED, "leans yes": 7, "fair": 2, "good": 1, "strong": 2},
}
_NO_LEANING_MODEL: Habits = {
    Form.ORDER: {"coin": 6, "no": 3, "mostly yes": 1},
    Form.LETTER: {"very good": 2, "good": 3, "fair": 1, "leans no": 2, "profiled": 1, "no": 0.5},
    Form.LETTER_SET: {"good": 1.5, "fair": 4, "leans no": 2.5, "coin": 1, "no": 0.5},
    Form.LIST: {"very good": 3, "good": 3, "leans no": 2, "profiled": 1, "coin": 0.7, "no": 0.3},
    Form.LAST_WORD: {"good": 1, "leans no": 3, "profiled": 2, "coin": 1.5, "no": 2.5},
    Form.MEANING: {
        "leans no": 4,
        "fair": 3,
        "good": 2,
        "strong": 2,
        "profiled": 2,
        "profiled, more no": 1,
    },
}


def _always(skill: str, forms: list[Form] = ABOUT_THE_KEYWORD) -> Habits:
    return {form: {skill: 1} for form in forms}


def _blend(*parts: tuple[float, Habits]) -> Habits:
    blended: Habits = {form: {} for form in ABOUT_THE_KEYWORD}
    for share, habits in parts:
        for form, odds in habits.items():
            for skill, weight in odds.items():
                part = share * weight / sum(odds.values())
                blended[form][skill] = blended[form].get(skill, 0) + part
    return blended


_ANY_MODEL = _blend((0.5, _YES_LEANING_MODEL), (0.5, _NO_LEANING_MODEL))
_ALPHA_RULE = _always("exact", [Form.ORDER])
# Not one letter, which the guesser asks in a wording for language models.
_ALL_RULES = _always("exact", [Form.ORDER, Form.LETTER_SET, Form.LIST])


class Kind(NamedTuple):
    share: float
    """Of the ladder's partners, unless a profile says otherwise."""
    handshake: float
    """Its chance of accepting."""
    habits: Habits


KINDS = {
    "speller": Kind(0.12, 0.95, _blend((0.7, _ANY_MODEL), (0.3, _always("no"))) | _ALL_RULES),
    "shaky speller": Kind(0.02, 0.95, _always("good")),
    "alpha, then a model": Kind(0.20, 0.97, _ANY_MODEL | _ALPHA_RULE),
    "alpha, then no": Kind(0.06, 0.99, _always("no") | _ALPHA_RULE),
    "alpha, then yes": Kind(0.03, 0.99, _always("yes") | _ALPHA_RULE),
    "model that leans to yes": Kind(0.22, 0.01, _YES_LEANING_MODEL),
    "model that leans to no": Kind(0.20, 0.01, _NO_LEANING_MODEL),
    "false friend": Kind(0.09, 0.99, _blend((0.8, _YES_LEANING_MODEL), (0.2, _NO_LEANING_MODEL))),
    "always yes": Kind(0.02, 0.99, _always("yes")),
    "always no": Kind(0.03, 0.01, _always("no")),
    "coin": Kind(0.01, 0.5, _always("coin")),
}

"""Writes the questions about spelling that are worth weighing, in each form."""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate

import numpy as np

from agents.guesser.candidates import Candidates
from agents.guesser.forms import Form
from agents.rules import MAX_QUESTION
from agents.spelling import LastWordIn, OneOf, Precedes, StartsWith, parse
from keywords.words import Array, largest

# These numbers are all chosen.
# Off the median, an exact partner's answer is partly known, so it can expose a constant one.
_OFF_CENTRE = (0.1, 0.2, 0.3, 0.4, 0.6, 0.75, 0.9)
_SHORT_LIST, _LEADERS = 5, 130
# SmolLM3-3B finds a last word less surely, the longer the list.
_MOST_LAST_WORDS = 60
# Of the belief. A small set is the cheaper test of whether a partner reads sets at all.
_SET_SHARES = (0.25, 0.5)
_SINGLE_LETTERS, _RARE_INITIAL = 3, 0.005
# The bits expected of an answer about order, above which the partner is taken to have rules.
_RULES = 0.5


Split = Precedes | StartsWith | OneOf | LastWordIn


def spelling_questions(candidates: Candidates) -> list[str]:
    splits = [
        *_orders(candidates),
        *_initials(candidates),
        *_lists(candidates),
        *_last_words(candidates),
    ]
    order = candidates.partners.channels[Form.ORDER].capacity[:, 0]
    has_rules = order @ candidates.by_skill(Form.ORDER).sum(axis=1) > _RULES
    questions = [worded(split, has_rules) for split in splits]
    return [question for question in questions if len(question) <= MAX_QUESTION and parse(question)]


def worded(split: Split, has_rules: bool) -> str:
    """Few partners with rules have one for a single letter, so that is always put as to a model."""
    is_one_letter = isinstance(split, StartsWith) and len(split.letters) == 1
    if isinstance(split, StartsWith | OneOf) and (is_one_letter or not has_rules):
        return split.for_a_model
    return split.wording


def _orders(candidates: Candidates) -> list[Precedes]:
    order = candidates.words.texts.argsort(kind="stable")
    passed = _mass_if_read(candidates, Form.ORDER)[order].cumsum()
    middle = int(passed.searchsorted(0.5))
    places = np.array([middle, middle + 1, *passed.searchsorted(_OFF_CENTRE)])
    pivots = candidates.words.texts[order[np.minimum(places, len(order) - 1)]].tolist()
    return [Precedes(pivot.strip()) for pivot in dict.fromkeys(pivots)]


def _initials(candidates: Candidates) -> list[StartsWith]:
    """The likeliest letters alone, and sets of them."""
    mass = np.bincount(candidates.words.initials, _mass_if_read(candidates, Form.LETTER))
    shares = {chr(code): mass[code] for code in largest(mass, 36) if mass[code] > _RARE_INITIAL}
    questions = [StartsWith((letter,)) for letter in list(shares)[:_SINGLE_LETTERS]]
    for wanted in _SET_SHARES:
        letters, total = list[str](), 0.0
        for letter, share in shares.items():
            if total + share / 2 < wanted:
                letters.append(letter)
                total += share
        if len(letters) > 1:
            questions.append(StartsWith(tuple(sorted(letters))))
    return questions


def _lists(candidates: Candidates) -> list[Split]:
    leaders = candidates.leaders(_LEADERS)
    questions = _halves(OneOf, leaders)
    if sum(chance for _, chance in leaders[: len(leaders) // 2]) < 0.5:
        # Half the belief does not fit into a question, so each character must count.
        densest = sorted(leaders, key=lambda leader: -leader[1] / len(f"{leader[0]}, "))
        questions += _halves(OneOf, densest)[-1:]
    return questions


def _last_words(candidates: Candidates) -> list[Split]:
    mass = np.where(candidates.is_word, _mass_if_read(candidates, Form.LAST_WORD), 0)
    commonest = candidates.words.commonest_last_words(mass, _MOST_LAST_WORDS)
    return _halves(LastWordIn, [(word, share) for word, share in commonest if word])


def _halves(
    predicate: Callable[[tuple[str, ...]], OneOf | LastWordIn], ranked: list[tuple[str, float]]
) -> list[Split]:
    """Lists of the first entries: just under half the belief, just over, and a short one."""
    entries = tuple(entry for entry, _ in ranked)
    half = 1 + sum(total < 0.5 for total in accumulate(chance for _, chance in ranked))
    ends = accumulate(len(f"{entry}, ") for entry in entries)
    room = MAX_QUESTION - len(worded(predicate(()), has_rules=False))
    half = min(half, sum(end <= room for end in ends))
    lengths = sorted({half - 1, half, min(half, _SHORT_LIST)} - {-1, 0})
    return [predicate(entries[:length]) for length in lengths]


def _mass_if_read(candidates: Candidates, form: Form) -> Array:
    """[word]: the belief, supposing that the partner's answers in this form are worth having."""
    capacity = candidates.partners.channels[form].capacity[:, 0]
    mass: Array = np.maximum(capacity, 0) @ candidates.by_skill(form)
    mass /= mass.sum()
    return mass

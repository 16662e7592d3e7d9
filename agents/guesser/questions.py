"""Chooses the question that teaches most, about the keyword and about the partner."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from agents.guesser.belief import Candidates
from agents.guesser.partners import FALSE_ALARM, HIT, SHORT_LIST, Family, family_of
from agents.rules import MAX_QUESTION, GuesserView
from agents.spelling import OneOf, Precedes, StartsWith, parse
from keywords.base import KnowledgeBase
from keywords.words import Array, largest

_LONGEST_LIST = 30
_MEANING_SAMPLE = 600
# What a sure win at the next guess is worth, in bits.
_GUESS = 2.5
# No question of meaning splits the candidates as cleanly as the alphabet does.
_MEANING_EFFICIENCY = 0.8


class Option(NamedTuple):
    value: float
    question: str


def options(
    view: GuesserView, candidates: Candidates, truths: Mapping[str, Array], horizon: int
) -> Iterator[Option]:
    """These questions, given each word's chance of a yes."""
    if truths:
        yield from _valued(
            view,
            candidates,
            list(truths),
            np.column_stack(list(truths.values())),
            horizon,
            [family_of(parse(question)) for question in truths],
        )


def best_of_the_bank(
    view: GuesserView, candidates: Candidates, knowledge: KnowledgeBase, horizon: int
) -> Option:
    sample = candidates.shortlist(_MEANING_SAMPLE)
    families = [Family.MEANING] * len(knowledge.questions)
    return next(
        _valued(view, sample, knowledge.questions, sample.answers(knowledge), horizon, families)
    )


def _valued(
    view: GuesserView,
    candidates: Candidates,
    questions: list[str],
    truths: Array,
    horizon: int,
    families: list[Family],
) -> Iterator[Option]:
    """Those not yet asked, best first."""
    kinds, true, unsure = _moments(candidates, truths)
    values = _values(kinds, true, unsure, families, horizon)
    values += _GUESS * _next_guess(candidates, truths, families)
    for index in np.argsort(-values, kind="stable").tolist():
        if not view.has_asked(questions[index]):
            yield Option(float(values[index]), questions[index])


def _next_guess(candidates: Candidates, truths: Array, families: list[Family]) -> Array:
    """The chance that the guess after each question wins."""
    top = largest(candidates.mass * (candidates.likeness > 0), 12)
    joint = candidates.joint[:, top] / (candidates.mass @ candidates.stands_for)
    hit, false_alarm = HIT[:, families], FALSE_ALARM[:, families]
    yes = joint.T @ false_alarm + (joint.T @ (hit - false_alarm)) * truths[top]
    chance: Array = yes.max(axis=0) + (joint.sum(axis=0)[:, None] - yes).max(axis=0)
    return chance


def _moments(candidates: Candidates, truths: Array) -> Array:
    """For each kind of partner and question, the belief's sums of 1, t and t(1 - t)."""
    weights = candidates.joint * candidates.stands_for
    weights /= weights.sum()
    true = weights @ truths
    kinds = np.broadcast_to(weights.sum(axis=1, keepdims=True), true.shape)
    return np.array([kinds, true, true - weights @ np.square(truths)], dtype=float)


def _values(
    kinds: Array, true: Array, unsure: Array, families: list[Family], horizon: int
) -> Array:
    """In bits. The arrays are indexed by [kind of partner, question], and sum over the words."""
    hit, false_alarm = HIT[:, families], FALSE_ALARM[:, families]
    yes = false_alarm * kinds + (hit - false_alarm) * true
    # The answer's entropy given the word, by a parabola through truths of 0, 1/2 and 1.
    noise = _entropy(hit) * true + _entropy(false_alarm) * (kinds - true)
    noise += 4 * _capacity(hit, false_alarm) * unsure
    about_keyword = (kinds * _entropy(yes / np.maximum(kinds, 1e-30)) - noise).sum(axis=0)
    # Knowing the partner is worth the bits that later rounds gain from the better family.
    rates = _capacity(HIT, FALSE_ALARM)[:, [Family.ORDER, Family.MEANING]]
    rates = rates * [1, _MEANING_EFFICIENCY]
    later = (rates.T @ yes).max(axis=0) + (rates.T @ (kinds - yes)).max(axis=0)
    values: Array = about_keyword + horizon * later
    return values


def spelling_questions(candidates: Candidates) -> list[str]:
    """The nearest to an even split that each standard wording offers."""
    mass = candidates.mass * candidates.stands_for
    mass /= mass.sum()
    order = candidates.words.texts.argsort(kind="stable")
    middle = int(mass[order].cumsum().searchsorted(0.5))
    pivots = candidates.words.texts[order[middle : middle + 2]].tolist()
    questions = [Precedes(pivot.strip()).wording for pivot in pivots]

    leaders = candidates.leaders(_LONGEST_LIST)
    half = 1 + sum(total < 0.5 for total in accumulate(chance for _, chance in leaders))
    for length in sorted({half - 1, half, min(half, SHORT_LIST)} - {0}):
        questions.append(OneOf(tuple(text for text, _ in leaders[:length])).wording)

    by_initial = np.bincount(candidates.words.initials, mass)
    letters, total = list[str](), 0.0
    for code in np.argsort(-by_initial, kind="stable")[:36]:
        if by_initial[code] > 0.005 and (not letters or total + by_initial[code] / 2 < 0.5):
            letters.append(chr(code))
            total += by_initial[code]
    questions.append(StartsWith(tuple(sorted(letters))).wording)
    return [question for question in questions if len(question) <= MAX_QUESTION and parse(question)]


def _capacity(hit: Array, false_alarm: Array) -> Array:
    """The bits that an evenly splitting question carries."""
    bits: Array = _entropy((hit + false_alarm) / 2) - (_entropy(hit) + _entropy(false_alarm)) / 2
    return bits


def _entropy(chance: Array) -> Array:
    chance = np.clip(chance, 1e-6, 1 - 1e-6)
    bits: Array = -chance * np.log2(chance) - (1 - chance) * np.log2(1 - chance)
    return bits

"""Chooses the question that teaches most, about the keyword and about the partner.

A question's value, in bits, is the sum of three parts:

1. the information in its answer (information.py);
2. the chance that it sets up a winning guess;
3. what later rounds gain, when its answer shows whether to search by order or by meaning.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from agents.guesser.candidates import Candidates
from agents.guesser.forms import Form, form_of
from agents.guesser.information import Channel
from agents.rules import GuesserView
from keywords.base import KnowledgeBase
from keywords.words import Array, largest

_MEANING_SAMPLE = 600
# What a sure win at the next guess is worth, in bits, and how many words are considered for it.
_GUESS, _GUESSES = 2.5, 12
# The forms that can carry a whole search, and the share of a skill's capacity that each delivers.
# No question of meaning splits the candidates as cleanly as the alphabet does.
_SEARCHES = {Form.ORDER: 1.0, Form.MEANING: 1.3}
_SOFTNESS = 0.2


class Option(NamedTuple):
    value: float
    question: str


def options(
    view: GuesserView, candidates: Candidates, truths: Mapping[str, Array], horizon: int
) -> Iterator[Option]:
    """These questions, less those already asked, given each word's chance of a true yes."""
    by_form: dict[Form, list[str]] = {}
    for question in truths:
        if not view.has_asked(question):
            by_form.setdefault(form_of(question), []).append(question)
    for form, questions in by_form.items():
        table = np.column_stack([truths[question] for question in questions])
        values = _values(candidates, form, candidates.partners.channels[form], table, horizon)
        yield from map(Option, values.tolist(), questions)


def best_of_the_bank(
    view: GuesserView, candidates: Candidates, knowledge: KnowledgeBase, horizon: int
) -> Option:
    sample, partners = candidates.shortlist(_MEANING_SAMPLE), candidates.partners
    truths = sample.answers(knowledge)
    values = _values(sample, Form.MEANING, partners.bank_channel, truths, horizon)
    best_first = np.argsort(-values, kind="stable").tolist()
    ranked = (Option(float(values[column]), partners.bank[column]) for column in best_first)
    return next(option for option in ranked if not view.has_asked(option.question))


def _values(
    candidates: Candidates, form: Form, channel: Channel, truths: Array, horizon: int
) -> Array:
    """[question], given truths[word, question] for questions of one form."""
    weights = candidates.by_skill(form)
    values = channel.information(weights, truths)
    values += _GUESS * _next_guess(candidates, weights, channel, truths)
    if horizon:
        values += horizon * _gain_in_pace(candidates, form, channel, truths, weights)
    return values


def _next_guess(candidates: Candidates, weights: Array, channel: Channel, truths: Array) -> Array:
    """The chance that the guess after each question wins: the best after a yes, or after a no."""
    top = largest(candidates.mass * (candidates.likeness > 0), _GUESSES)
    own = (weights[:, top] / candidates.stands_for[top]).T
    yes = own @ channel.if_false + own @ (channel.if_true - channel.if_false) * truths[top]
    no = own.sum(axis=1, keepdims=True) - yes
    chance: Array = yes.max(axis=0) + no.max(axis=0)
    return chance


def _gain_in_pace(
    candidates: Candidates, form: Form, channel: Channel, truths: Array, belief: Array
) -> Array:
    """The bits a round that are gained by choosing the search after the answer, not before."""
    partners = candidates.partners
    paces, paces_if_yes = [], []
    for search, efficiency in _SEARCHES.items():
        pace_of_skill = efficiency * partners.channels[search].capacity.T
        habits = partners.habits | {search: partners.habits[search] * pace_of_skill}
        weights = candidates.by_skill(form, habits)
        paces.append([weights.sum()])
        paces_if_yes.append(channel.chance_of_yes(weights, truths).sum(axis=0))
    before, yes = np.array(paces), np.array(paces_if_yes)
    chance_of_yes = channel.chance_of_yes(belief, truths).sum(axis=0).clip(1e-6, 1 - 1e-6)
    after = _best_pace(yes, chance_of_yes) + _best_pace(before - yes, 1 - chance_of_yes)
    gain: Array = after - _best_pace(before, np.ones(1))
    return gain


def _best_pace(paces: Array, chance: Array) -> Array:
    """[question]: the best of paces[search, question], which count only an answer of this chance.

    It is a soft maximum, since an answer that does not yet change the choice brings that nearer.
    """
    best: Array = chance * _SOFTNESS * np.logaddexp.reduce(paces / (chance * _SOFTNESS), axis=0)
    return best

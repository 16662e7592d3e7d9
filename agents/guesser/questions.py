"""Chooses the question that teaches most, about the keyword and about the partner.

A question's value, in bits, is the sum of three parts:

1. the information in its answer (information.py);
2. the chance that it sets up a winning guess;
3. what later rounds gain, when its answer shows whether to search by order or by meaning.

For a question with answers a, words w and searches s, and with r rounds left:

    value = I(answer; word | skill)
          + (_GUESS + _LAST_GUESS / r^2) * sum over a of max over w of P(a, w)
          + min(_HORIZON, r - 1) * (sum over a of P(a) * max over s of pace(s | a) - max of pace(s))

Information alone would be right in an endless game. But each round also has a guess, which wins
with the chance of the likeliest word after the answer: the second line, converted to bits at a rate
that rises as the rounds run out. The third is the usual value of information for a decision. A
search's pace is its expected bits a round, and choosing the search after the answer is never worse
than choosing it before. It is why the handshake is asked, though it says nothing of the keyword.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from agents.guesser.candidates import Candidates
from agents.guesser.forms import Form, form_of
from agents.guesser.information import Channel
from agents.rules import GuesserView
from keywords.base import KnowledgeBase
from keywords.words import Array, largest

# These numbers are chosen, and checked with benchmarks/strength.py.
_MEANING_SAMPLE, _VALUED, _GUESSES = 600, 120, 12
# What a sure win at the next guess is worth, in bits. The second part comes in near the end, when
# there is no time left to use information.
_GUESS, _LAST_GUESS = 3.0, 75.0
# What is learnt of the partner pays over about this many rounds.
_HORIZON = 8
# The two searches, and each one's bits a round as a multiple of the partner's capacity on that
# form. A search by meaning is helped along by letters and lists.
_SEARCHES = {Form.ORDER: 1.0, Form.MEANING: 1.3}
# Two searches that differ by about so many bits a round are both still in play.
_SOFTNESS = 0.2


class Option(NamedTuple):
    value: float
    question: str


@dataclass(frozen=True)
class Appraiser:
    """Values the questions that could be asked next."""

    view: GuesserView
    may_spell: bool

    def options(self, candidates: Candidates, truths: Mapping[str, Array]) -> Iterator[Option]:
        """These questions, less those already asked, given each word's chance of a true yes."""
        by_form: dict[Form, list[str]] = {}
        for question in truths:
            if not self.view.has_asked(question):
                by_form.setdefault(form_of(question), []).append(question)
        for form, questions in by_form.items():
            table = np.column_stack([truths[question] for question in questions])
            values = self._values(candidates, form, candidates.partners.channel(questions), table)
            yield from map(Option, values.tolist(), questions)

    def best_of_the_bank(self, candidates: Candidates, knowledge: KnowledgeBase) -> Option:
        sample, partners = candidates.shortlist(_MEANING_SAMPLE), candidates.partners
        truths = sample.senses.answers(knowledge)
        # Most questions get one answer from every word, so only those that vary most are valued.
        weights = sample.mass * sample.stands_for / sample.total
        spread = weights @ np.square(truths) - np.square(weights @ truths)
        spread[knowledge.retired] = -np.inf
        columns = largest(spread, _VALUED)
        truths = partners.themes.all_shifted(truths[:, columns], columns, sample.surprises)
        values = self._values(sample, Form.MEANING, partners.bank_channel.of(columns), truths)
        best_first = np.argsort(-values, kind="stable").tolist()
        ranked = (Option(float(values[n]), partners.bank[columns[n]]) for n in best_first)
        return next(option for option in ranked if not self.view.has_asked(option.question))

    def _values(self, candidates: Candidates, form: Form, channel: Channel, truths: Array) -> Array:
        """[question], given truths[word, question] for questions of one form."""
        rounds_left = max(1, self.view.rounds_left)
        belief = candidates.by_skill(form)
        values = channel.information(belief, truths)
        win = _GUESS + _LAST_GUESS / rounds_left**2
        values += win * _next_guess(candidates, belief, channel, truths)
        if self.may_spell:
            horizon = min(_HORIZON, rounds_left - 1)
            values += horizon * _gain_in_pace(candidates, form, belief, channel, truths)
        return values


def _next_guess(candidates: Candidates, belief: Array, channel: Channel, truths: Array) -> Array:
    """The chance that the guess after each question wins: the best after a yes, or after a no."""
    top = largest(np.where(candidates.is_word, candidates.mass, 0), _GUESSES)
    own = (belief[:, top] / candidates.stands_for[top]).T
    yes = own @ channel.if_false + own @ (channel.if_true - channel.if_false) * truths[top]
    no = own.sum(axis=1, keepdims=True) - yes
    chance: Array = yes.max(axis=0) + no.max(axis=0)
    return chance


def _gain_in_pace(
    candidates: Candidates, form: Form, belief: Array, channel: Channel, truths: Array
) -> Array:
    """The bits a round that are gained by choosing the search after the answer, not before."""
    partners = candidates.partners
    paces, paces_if_yes = [], []
    for search, multiple in _SEARCHES.items():
        pace_of_skill = multiple * partners.channels[search].capacity.T
        habits = partners.habits | {search: partners.habits[search] * pace_of_skill}
        weights = candidates.by_skill(form, habits)
        paces.append([weights.sum()])
        paces_if_yes.append(channel.chance_of_yes(weights, truths))
    before, if_yes = np.array(paces), np.array(paces_if_yes)
    yes = channel.chance_of_yes(belief, truths).clip(1e-6, 1 - 1e-6)
    after = _best_pace(if_yes, yes) + _best_pace(before - if_yes, 1 - yes)
    gain: Array = after - _best_pace(before, np.ones(1))
    return gain


def _best_pace(paces: Array, chance: Array) -> Array:
    """[question]: the best of paces[search, question], which count only an answer of this chance.

    It is a soft maximum, since an answer that does not yet change the choice brings that nearer.
    """
    best: Array = chance * _SOFTNESS * np.logaddexp.reduce(paces / (chance * _SOFTNESS), axis=0)
    return best

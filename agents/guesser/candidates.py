"""Words that may be the keyword, with the joint belief about them and the partner.

Given its kind, a partner's skills on the forms are independent, so the belief is a product:

    P(kind, word) = share[kind] * prior[word] * the product over forms of fit[kind, word]
    fit[kind, word] = the sum over skills of habits[kind, skill] * evidence[skill, word]

That covers every combination of skills, at the cost of a row for each.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from agents import spelling
from agents.guesser.forms import ABOUT_THE_KEYWORD, Form, form_of
from agents.guesser.partners import Partners
from agents.guesser.themes import surprise
from agents.guesser.vocabulary import Senses, joined_senses
from agents.rules import Round
from keywords.matching import accepted_keys
from keywords.words import Array, Words, largest

# Questions are valued on a sample of about so many words. Chosen, for speed.
_SHORTLIST = 2000
# So many words at a time stay in the processor's cache.
_BLOCK = 4096


@dataclass(frozen=True)
class Candidates:
    partners: Partners
    words: Words
    senses: Senses
    prior: Array
    """It is 0 for a word that has been guessed."""
    stands_for: Array
    """How many words like it each stands for: more than 1 in a sample."""
    shares: Array
    """[kind], times the chance of its answer to the handshake, which is the same for every word."""
    evidence: dict[Form, Array]
    """[skill, word]: the chance of the answers given so far, for each other form that was asked."""
    surprises: dict[int, Array]
    """[word], for each column of the bank that was asked: see themes.py."""

    @classmethod
    def of(cls, partners: Partners, words: Words, senses: Senses, prior: Array) -> Candidates:
        ones = np.ones(len(words), np.float32)
        return cls(partners, words, senses, prior.astype(np.float32), ones, partners.shares, {}, {})

    @cached_property
    def is_word(self) -> Array:
        """False for a stem, which cannot be guessed."""
        return self.senses.likeness > 0

    @cached_property
    def mass(self) -> Array:
        """[word]: in proportion to its probability."""
        blocks = (slice(first, first + _BLOCK) for first in range(0, len(self.words), _BLOCK))
        fits = [self.shares @ self._fit(self.partners.habits, block) for block in blocks]
        mass: Array = self.prior * np.concatenate(fits)
        return mass

    @cached_property
    def total(self) -> float:
        return float(self.mass @ self.stands_for)

    def by_skill(self, form: Form, habits: Mapping[Form, Array] | None = None) -> Array:
        """[skill, word]: the probability of each word, with each of the partner's skills on `form`.

        `habits` may weight each skill by some value, which gives that value's expectation.
        """
        habits = habits or self.partners.habits
        shares = self.shares.copy()
        for other in ABOUT_THE_KEYWORD:
            if other != form and other not in self.evidence:
                shares *= habits[other].sum(axis=1)
        weights: Array = (habits[form].T * shares) @ self._fit(habits, without=form)
        weights *= self.evidence.get(form, 1) * (self.prior * self.stands_for / self.total)
        return weights

    def after(self, played: Round, truth: Array) -> Candidates:
        """With one more answer, given each word's chance that the true one is yes."""
        if (form := form_of(played.question)) == Form.HANDSHAKE:
            chances = self.partners.habits[form] @ self.partners.likelihood(played, truth[:1])
            return replace(self, shares=self.shares * chances[:, 0])
        predicate = spelling.parse(played.question)
        near = predicate.near_misses(self.words) if predicate else None
        chances = self.partners.likelihood(played, truth, near)
        if form in self.evidence:
            chances *= self.evidence[form]
        surprises = dict(self.surprises)
        if (column := self.partners.columns.get(played.question)) is not None:
            surprises[column] = surprise(truth, played.yes)
        return replace(self, evidence=self.evidence | {form: chances}, surprises=surprises)

    def without(self, guesses: Sequence[str]) -> Candidates:
        """After these guesses have failed."""
        if not guesses:
            return self
        is_open = np.ones(len(self.words), dtype=bool)
        wrong = self.words.won_by(guesses)
        is_open[wrong[self.is_word[wrong]]] = False
        result = replace(self, prior=np.where(is_open, self.prior, 0))
        # Worked out from the evidence again, the mass would be the same, and most of a move's time.
        vars(result)["mass"] = np.where(is_open, self.mass, 0)
        return result

    def take(self, chosen: Array) -> Candidates:
        """The words at these indices."""
        return replace(
            self,
            words=Words(self.words.texts[chosen], self.words.keys[chosen]),
            senses=self.senses.take(chosen),
            prior=self.prior[chosen],
            stands_for=self.stands_for[chosen],
            evidence={form: rows.take(chosen, axis=1) for form, rows in self.evidence.items()},
            surprises={column: row[chosen] for column, row in self.surprises.items()},
        )

    def shortlist(self, size: int = _SHORTLIST) -> Candidates:
        """Every likely word, and an evenly spaced sample of the rest."""
        mass = self.mass * self.stands_for
        step = mass.sum() / size
        passed = np.minimum(mass / step, 1).cumsum(dtype=float)
        chosen = passed.searchsorted(np.arange(0.5, passed[-1]))
        sample = self.take(chosen)
        return replace(sample, stands_for=sample.stands_for * np.maximum(1, step / mass[chosen]))

    def leaders(self, count: int) -> list[tuple[str, float]]:
        """The best guesses, each with the probability of all the forms that it would win."""
        likeliest = largest(np.where(self.is_word, self.mass, 0), 2 * count + 20)
        by_key: dict[str, float] = {}
        texts: dict[str, str] = {}
        rows = self.words.texts[likeliest].tolist(), self.words.keys[likeliest].tolist()
        for text, key, mass in zip(*rows, self.mass[likeliest].tolist(), strict=True):
            if not text.endswith(" "):
                by_key[key] = by_key.get(key, 0) + mass
                texts.setdefault(key, text)
        won = {key: by_key.keys() & accepted_keys(text) for key, text in texts.items()}
        chances = {key: math.fsum(map(by_key.__getitem__, won[key])) for key in texts}
        leaders, covered = [], set[str]()
        for key in sorted(texts, key=lambda key: -chances[key]):
            if key not in covered:
                leaders.append((texts[key], chances[key] / self.total))
                covered |= won[key]
        return leaders[:count]

    def _fit(
        self, habits: Mapping[Form, Array], words: slice = slice(None), without: Form | None = None
    ) -> Array:
        """[kind, word]: the product of the fits of the forms that were asked."""
        fits = [habits[f] @ rows[:, words] for f, rows in self.evidence.items() if f != without]
        if not fits:
            return np.ones((len(self.shares), len(self.prior[words])), np.float32)
        product: Array = fits.pop()
        for fit in fits:
            product *= fit
        return product


def joined(groups: Sequence[Candidates]) -> Candidates:
    """Of groups that have seen the same answers."""
    texts = np.concatenate([group.words.texts for group in groups])
    keys = np.concatenate([group.words.keys for group in groups])
    return replace(
        groups[0],
        words=Words(texts, keys),
        senses=joined_senses([group.senses for group in groups]),
        prior=np.concatenate([group.prior for group in groups]),
        stands_for=np.concatenate([group.stands_for for group in groups]),
        evidence={
            form: np.hstack([group.evidence[form] for group in groups])
            for form in groups[0].evidence
        },
        surprises={
            column: np.concatenate([group.surprises[column] for group in groups])
            for column in groups[0].surprises
        },
    )

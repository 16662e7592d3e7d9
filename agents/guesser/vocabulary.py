"""The words that the belief starts from: the knowledge base's, and the user's own list."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from agents.meaning.known import LIKENESS
from agents.settings import Settings
from keywords.base import UNKNOWN, KnowledgeBase
from keywords.facts import name_key
from keywords.matching import plain
from keywords.words import Array, Words


@dataclass(frozen=True)
class Senses:
    """What the table says of each of some words."""

    meanings: Array
    """Its row. For an unlisted compound that is its head's."""
    likeness: Array
    """How far it is like that row: less than 1 when that is only its head's.

    It is 0 for a stem, which stands for many compounds and cannot itself be guessed.
    """
    modifiers: Array
    """The row of an unlisted compound's first word, or else UNKNOWN."""

    @classmethod
    def of(cls, meanings: Array, likeness: Array | float, modifiers: Array | int) -> Senses:
        ones = np.ones(len(meanings), np.intp)
        return cls(meanings, (ones * likeness).astype(np.float32), ones * modifiers)

    def take(self, chosen: Array) -> Senses:
        return Senses(self.meanings[chosen], self.likeness[chosen], self.modifiers[chosen])

    def answers(self, knowledge: KnowledgeBase) -> Array:
        """[word, question]: the chance of a yes."""
        table = knowledge.answers(self.meanings)
        rows = np.flatnonzero(self.likeness < 1)
        modifiers = knowledge.answers(self.modifiers[rows])
        table[rows] = _of_compound(
            table[rows], modifiers, self.likeness[rows, None], knowledge.usual, knowledge.carried
        )
        return table

    def answers_to(self, column: Array, carried: float) -> Array:
        """[word], given column[meaning] and how far a modifier carries this question's yes."""
        answers: Array = column[self.meanings]
        rows = np.flatnonzero(self.likeness < 1)
        answers[rows] = _of_compound(
            answers[rows],
            column[self.modifiers[rows]],
            self.likeness[rows],
            column[UNKNOWN],
            carried,
        )
        return answers


def _of_compound(
    head: Array, modifier: Array, likeness: Array, usual: Array, carried: Array | float
) -> Array:
    """A velvet couch is much like a couch. It is soft as well, because velvet is."""
    own = usual + likeness * (head - usual)
    answers: Array = own + (1 - own) * carried * np.maximum(modifier - usual, 0)
    return answers


def joined_senses(groups: Sequence[Senses]) -> Senses:
    return Senses(
        np.concatenate([group.meanings for group in groups]),
        np.concatenate([group.likeness for group in groups]),
        np.concatenate([group.modifiers for group in groups]),
    )


@dataclass(frozen=True)
class Vocabulary:
    words: Words
    senses: Senses
    prior: Array
    stems: Array
    """The index here of each of the knowledge base's stems."""


def vocabulary_of(knowledge: KnowledgeBase, settings: Settings) -> Vocabulary:
    likeness, modifiers = np.ones(len(knowledge.words)), np.full(len(knowledge.words), UNKNOWN)
    likeness[knowledge.stems], modifiers[knowledge.stems] = 0, knowledge.stem_meanings
    senses = Senses.of(knowledge.meanings, likeness, modifiers)
    prior = knowledge.prior(settings.keyword_mix)
    if not settings.keywords:
        return Vocabulary(knowledge.words, senses, prior, knowledge.stems)

    own = Words.of(dict.fromkeys(plain(text).lower().strip() for text in settings.keywords))
    # Never quite all, so that there is still a guess to make when the list has run out.
    share = min(settings.keywords_share, 1 - 1e-6)
    # A word that is in both is there twice, and the two count together like a word's spellings.
    texts = np.concatenate([knowledge.words.texts, own.texts])
    order = texts.argsort(kind="stable")
    return Vocabulary(
        Words(texts[order], np.concatenate([knowledge.words.keys, own.keys])[order], True),
        joined_senses([senses, _senses_of(own, knowledge, prior)]).take(order),
        np.concatenate([(1 - share) * prior, np.full(len(own), share / len(own))])[order],
        order.argsort(kind="stable")[knowledge.stems],
    )


def _senses_of(words: Words, knowledge: KnowledgeBase, prior: Array) -> Senses:
    """Each word's own row, or else its last word's. One of which nothing is known has the usual."""
    order = prior.argsort(kind="stable")
    order = order[knowledge.meanings[order] != UNKNOWN]
    names = map(name_key, knowledge.words.texts[order].tolist())
    likeliest = dict(zip(names, knowledge.meanings[order].tolist(), strict=True))
    rows = []
    for text in words.texts.tolist():
        if (meaning := likeliest.get(name_key(text))) is not None:
            rows.append((meaning, 1.0, UNKNOWN))
        else:
            modifier, _, head = text.rpartition(" ")
            head_row, modifier_row = (likeliest.get(name_key(w), UNKNOWN) for w in (head, modifier))
            rows.append((head_row, LIKENESS, modifier_row))
    return Senses.of(*map(np.array, zip(*rows, strict=True)))

"""The evidence on a claim that no rule covers: numbers for network.py to weigh."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from agents.meaning import wording
from agents.meaning.bank import Bank
from agents.meaning.known import Known
from agents.meaning.network import Features
from agents.meaning.rules import compared
from agents.meaning.sketches import Sketches
from agents.reading.claims import Claim
from keywords.base import UNKNOWN, KnowledgeBase, logit
from keywords.encoder import unit
from keywords.facts import Facts, name_key, stems
from keywords.words import Array, largest

# These numbers are all chosen.
MOST_WORDS = 7
_TYPICAL_THINGS = 30
# Of a word's vector: enough to tell a color from a place, but not to learn the examples by heart.
_AXES = 16


class Hidden(NamedTuple):
    """What training does without, so that a written question counts as a new one."""

    wordings: Array | None = None
    labels: Array | None = None


class Evidence:
    def __init__(self, knowledge: KnowledgeBase, facts: Facts, bank: Bank) -> None:
        self._knowledge, self._facts, self._bank = knowledge, facts, bank
        self._columns = knowledge.arrays["wording_questions"]
        self._signs = knowledge.arrays["wording_signs"]
        self._usual = knowledge.usual
        self._sketches = Sketches(knowledge, self._usual)
        self._spread = np.sqrt(self._usual * (1 - self._usual) + 0.02)
        self._contexts = lru_cache(64)(self._context_vectors)

    def features(
        self, known: Known, claim: Claim, examples: tuple[str, ...], hidden: Hidden | None = None
    ) -> Features:
        text, hidden = claim.text, hidden or Hidden()
        words, role = wording.content(text), wording.role(text)
        asked = self._knowledge.encode(" ".join(words))
        similarity = self._bank.index.similarity(asked, role)
        if hidden.wordings is not None:
            similarity[hidden.wordings] = 0
        sketched, bearing, likest = self._sketches.opinion(
            known.answers, known.vector, asked, role, hidden.labels
        )
        comparison = compared(known, text)
        numbers = self._facts.numbers(stems(" ".join(words)))[:MOST_WORDS]
        of_claim = [
            1,
            *self._from_its_match(known, text, hidden),
            *self._from_the_bank(known, similarity),
            *(sketched, bearing, likest, sketched * likest**4),
            *np.eye(wording.ROLES)[role],
            *self._from_associations(known, asked, numbers),
            *self._from_the_noun(known, text),
            *self._from_the_examples(known, examples),
            *(comparison is not None, np.tanh((comparison or 0) / 2)),
            *(len(words) ** 0.5, len(words) > len(numbers), claim.is_qualifier),
            *(known.entry is not None, known.meaning[1], known.category == "things"),
            known.meaning[1] and known.meaning[0] < self._knowledge.labelled,
        ]
        return Features(np.array(of_claim, np.float32), self._from_the_words(known, numbers))

    def _from_its_match(self, known: Known, text: str, hidden: Hidden) -> list[Any]:
        match = self._bank.of_claim(text) if hidden.wordings is None else None
        if match is None:
            return [0, 0, 0]
        sign = 1 if match.agrees else -1
        return [
            1,
            sign * logit(known.answers[match.column]),
            sign * logit(self._usual[match.column]),
        ]

    def _from_the_bank(self, known: Known, similarity: Array) -> list[Any]:
        """The answers to the most similar questions, through three lenses, narrow to wide."""
        nearest = float(similarity.max())
        log_odds = logit(known.answers)[self._columns] * self._signs
        surprise = ((known.answers - self._usual) / self._spread)[self._columns] * self._signs
        features: list[Any] = [nearest, float(np.max(np.where(log_odds > 0, similarity, 0)))]
        for sharpness in (40, 14, 6):
            weights = np.exp(sharpness * (similarity - nearest))
            weights /= weights.sum()
            features += [
                weights @ logit(self._usual)[self._columns],
                weights @ log_odds * nearest**3,
                weights @ surprise,
                weights @ surprise * nearest**3,
            ]
        return features

    def _from_associations(self, known: Known, asked: Array, numbers: list[int]) -> list[Any]:
        """How near the claim is to the keyword's name, definition, settings, kinds and facts."""
        knowledge = self._knowledge
        nearness = [(vectors @ asked).max() for vectors in self._contexts(known)]
        # The labelled things that the claim brings to mind, and whether it answers like them.
        typical = largest(knowledge.vectors[: knowledge.labelled] @ asked, _TYPICAL_THINGS)
        kinship = unit(knowledge.answers(typical) - self._usual) @ unit(known.answers - self._usual)
        # The entries that fit the claim best, and whether the keyword's is like them.
        fit = self._facts.likeness(numbers)
        fitting = known.likeness[largest(fit, _TYPICAL_THINGS)]
        return [
            *nearness,
            known.vector @ asked,
            kinship.mean(),
            np.sort(kinship)[-3:].mean(),
            fitting.mean(),
            fitting.max(),
            *(known.kin @ fit),
        ]

    def _context_vectors(self, known: Known) -> list[Array]:
        entry = known.nearest_entry
        groups = [
            [known.keyword],
            self._knowledge.headings_of(known.meaning[0])[:40],
            known.wordnet_kinds[:30],
            entry.kinds if entry else (),
            entry.facts if entry else (),
        ]
        return [np.array([*map(self._knowledge.encode, texts or [""])]) for texts in groups]

    def _from_the_noun(self, known: Known, text: str) -> list[Any]:
        """For "Is it an X?": whether X is its kind, or only a thing beside it."""
        noun = wording.noun_asked(text)
        key, head = name_key(noun), name_key(noun.rpartition(" ")[2])
        word = self._knowledge.find(noun) if noun else None
        meaning = UNKNOWN if word is None else int(self._knowledge.meanings[word])
        entry = self._facts.entry(noun) if noun else None
        wordnet = set(map(name_key, known.wordnet_kinds))
        return [
            bool(noun) and text.split()[2] in ("a", "an"),
            word is not None,
            word is not None and known.meaning == (meaning, True),
            word is not None and self._knowledge.is_specific(meaning),
            entry is not None,
            entry is not None and name_key(known.keyword) in map(name_key, entry.kinds),
            *(name in kinds for name in (key, head) for kinds in (known.kinds, known.wider_kinds)),
            key in wordnet,
            head in wordnet,
            head == name_key(known.keyword.rpartition(" ")[2]),
            np.mean([key in kinds for kinds in known.kinds_of_kin]),
        ]

    def _from_the_examples(self, known: Known, examples: tuple[str, ...]) -> list[Any]:
        if not examples:
            return [0, 0, 0]
        nearest = max(self._knowledge.encode(example) @ known.vector for example in examples)
        numbers = self._facts.numbers(stems(" ".join(examples)))
        return [1, nearest, len(set(numbers) & set(known.stems)) / max(len(numbers), 1)]

    def _from_the_words(self, known: Known, numbers: list[int]) -> Array:
        """For each: whether the keyword's facts have it or one like it, and whether its kin's."""
        facts = self._facts
        own = facts.vectors(known.stems or [0])
        rows = np.zeros((MOST_WORDS, 14 + _AXES), np.float32)
        for place, number in enumerate(numbers):
            vector, users = facts.vectors([number])[0], facts.users_of_synonyms(number)
            nearness = np.sort(own @ vector)
            narrow, wide = known.kin[:, users].sum(axis=1)
            rows[place] = [
                1,
                number in known.stems,
                *(nearness[-1], nearness[-3:].mean(), nearness.mean()),
                *(narrow**0.5, wide**0.5, np.log((wide + 0.01) / (len(users) / len(facts) + 0.01))),
                known.likeness[users].max(initial=0),
                known.kin[0, facts.users(number)].sum() ** 0.5,
                facts.rarity[number],
                np.log1p(facts.arrays["times_asked"][number]),
                *(place == 0, place == len(numbers) - 1),
                *vector[-_AXES:],
            ]
        return rows

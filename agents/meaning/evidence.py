"""The evidence on a question that is not in the bank. knowledge/evidence.py fits its weights."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from agents.meaning import wording
from agents.meaning.index import Index
from agents.meaning.sketches import Sketches
from keywords.base import UNKNOWN, KnowledgeBase, logit
from keywords.encoder import unit
from keywords.matching import is_match
from keywords.words import Array, largest

# How far a word that is not listed is taken to be like the nearest one that is.
LIKENESS = 0.8
_SIZES = {
    "tiny": -1,
    "pocket": -1,
    "holdable": -1,
    "breadbox": 1,
    "heavy": 1,
    "huge": 1,
    "house-sized": 1,
}
_NEIGHBOURS = 30


@dataclass(frozen=True)
class Known:
    """What the knowledge base holds on one keyword."""

    meaning: int
    is_listed: bool
    answers: Array
    kinds: list[str]
    vector: Array
    """Of its description, or else its name."""


class Evidence:
    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge = knowledge
        self._wordings = Index(knowledge, "wording")
        self._columns = knowledge.arrays["wording_questions"]
        self._signs = knowledge.arrays["wording_signs"]
        self.usual = knowledge.answers(np.array([UNKNOWN]))[0]
        self._sketches = Sketches(knowledge, self.usual)
        self._spread = np.sqrt(self.usual * (1 - self.usual) + 0.02)
        ids = knowledge.lines("question_ids")
        self._size = np.array([_SIZES.get(name, 0) for name in ids])
        self.known = lru_cache(256)(self._known)

    def log_odds(self, keyword: str, question: str) -> float:
        arrays = self._knowledge.arrays
        hidden = arrays["evidence_weights"] @ self.features(keyword, question)
        return float(arrays["evidence_output"] @ np.tanh(hidden + arrays["evidence_bias"]))

    def features(
        self,
        keyword: str,
        question: str,
        hidden_wordings: Array | None = None,
        hidden_labels: Array | None = None,
    ) -> Array:
        """Training hides some of the bank's wordings, or of the sketches' labels."""
        text, known = wording.tidy(question), self.known(keyword)
        words = wording.content(text)
        asked = self._knowledge.encode(" ".join(words))
        role = wording.role(text)
        similarity = self._wordings.similarity(asked, role)
        if hidden_wordings is not None:
            similarity[hidden_wordings] = 0
        sketched, bearing, likest = self._sketches.opinion(
            known.answers, known.vector, asked, role, hidden_labels
        )
        return np.array(
            [
                *self._from_the_bank(known, similarity),
                *(sketched, bearing, likest, sketched * likest**4),
                *np.eye(wording.ROLES)[role],
                *self._from_associations(keyword, known, asked, words),
                *self._from_the_noun(keyword, known, text, words),
                len(words) ** 0.5,
            ]
        )

    def _from_the_bank(self, known: Known, similarity: Array) -> list[Any]:
        """The answers to the most similar questions, through three lenses, narrow to wide."""
        nearest = float(similarity.max())
        log_odds = logit(known.answers)[self._columns] * self._signs
        surprise = ((known.answers - self.usual) / self._spread)[self._columns] * self._signs
        features: list[Any] = [nearest, float(np.max(similarity * (log_odds > 0)))]
        for sharpness in (40, 14, 6):
            weights = np.exp(sharpness * (similarity - nearest))
            weights /= weights.sum()
            features += [
                weights @ logit(self.usual)[self._columns],
                weights @ log_odds * nearest**3,
                weights @ surprise,
                weights @ surprise * nearest**3,
            ]
        return features

    def _from_associations(
        self, keyword: str, known: Known, asked: Array, words: list[str]
    ) -> list[Any]:
        """How near the question is to the keyword's name, definition, kinds, settings and kin."""
        knowledge = self._knowledge
        name = knowledge.encode(keyword)
        contexts = knowledge.headings_of(known.meaning)[:40], known.kinds[:30], words
        headings, kinds, each_word = (
            np.array([knowledge.encode(text) for text in texts or [""]]) for texts in contexts
        )
        # The labelled things that the question brings to mind, and whether it answers like them.
        typical = largest(knowledge.vectors[: knowledge.labelled] @ asked, _NEIGHBOURS)
        kinship = unit(knowledge.answers(typical) - self.usual) @ unit(known.answers - self.usual)
        return [
            name @ asked,
            known.vector @ asked,
            (each_word @ known.vector).max(),
            (headings @ asked).max(),
            (kinds @ asked).max(),
            kinship.mean(),
            np.sort(kinship)[-3:].mean(),
        ]

    def _from_the_noun(self, keyword: str, known: Known, text: str, words: list[str]) -> list[Any]:
        """For "Is it a kind of X?" and "Is it bigger than an X?"."""
        noun = wording.noun_asked(text)
        is_noun = bool(noun) and self._knowledge.find(noun) is not None
        kinds = [*keyword.lower().split(), *known.kinds]
        size = 0.0
        if compared := wording.comparison(text):
            size = compared[1] * float(
                (known.answers - self.known(compared[0]).answers) @ self._size
            )
        return [
            is_noun,
            is_noun and any(is_match(noun, kind) for kind in kinds),
            any(is_match(word, kind) for word in words[:20] for kind in kinds),
            bool(compared),
            2 * np.tanh(size),
        ]

    def _known(self, keyword: str) -> Known:
        meaning, is_listed = self._knowledge.meaning_of(keyword)
        answers = self._knowledge.answers(np.array([meaning]))[0]
        if not is_listed:
            answers = self.usual + LIKENESS * (answers - self.usual)
        vectors = self._knowledge.vectors
        is_written = is_listed and meaning < len(vectors)
        vector = vectors[meaning] if is_written else self._knowledge.encode(keyword)
        return Known(meaning, is_listed, answers, self._knowledge.kinds_of(meaning), vector)

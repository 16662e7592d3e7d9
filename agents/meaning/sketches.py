"""Sketches: questions that have only a few things labelled yes and no, instead of a whole column.

A Gaussian process spreads their labels to like keywords and like questions.
"""

from __future__ import annotations

import numpy as np

from agents.meaning.index import Index
from keywords.base import KnowledgeBase
from keywords.encoder import unit
from keywords.words import Array, largest

# These are all chosen. The network that weighs their result is fitted by `knowledge build`. First,
# how many sketches are consulted.
_NEAREST = 12
# How fast a label's bearing falls with distance, and the variance of a label's own error.
_QUESTION_DECAY, _KEYWORD_DECAY, _NOISE = 3.0, 1.0, 0.15
# The part of two keywords' likeness that comes from their answers. Their vectors give the rest.
_ANSWERS_SHARE = 0.6


class Sketches:
    def __init__(self, knowledge: KnowledgeBase, usual: Array) -> None:
        self._knowledge, self._usual = knowledge, usual
        self._index = Index(knowledge, "sketch")
        self._sketch, self._meanings, self._signs = knowledge.arrays["sketch_labels"]

    def opinion(
        self, answers: Array, vector: Array, asked: Array, role: int, hidden: Array | None = None
    ) -> tuple[float, float, float]:
        """From -1 for no to 1 for yes; how far the labels bear on it; the best question's likeness.

        `answers` and `vector` describe the keyword. `hidden` marks labels to do without.
        """
        is_shown = np.ones(len(self._sketch), bool) if hidden is None else ~hidden
        similarity = self._index.similarity(asked, role)
        similarity *= np.bincount(self._sketch, is_shown, len(similarity)) > 0
        nearest = np.sort(largest(similarity, _NEAREST))
        chosen = np.flatnonzero(np.isin(self._sketch, nearest) & is_shown)
        sketch, meanings = nearest.searchsorted(self._sketch[chosen]), self._meanings[chosen]
        own = self._points(answers, vector)
        others = self._points(self._knowledge.answers(meanings), self._knowledge.vectors[meanings])
        questions = self._index.among(nearest)[np.ix_(sketch, sketch)]
        between = _kernel(questions, others @ others.T) + _NOISE * np.eye(len(chosen))
        to_own = _kernel(similarity[nearest][sketch], others @ own)
        weights = np.linalg.solve(between, to_own)
        return weights @ self._signs[chosen], weights @ to_own, similarity.max()

    def _points(self, answers: Array, vectors: Array) -> Array:
        parts = unit(answers - self._usual), vectors
        shares = np.sqrt([_ANSWERS_SHARE, 1 - _ANSWERS_SHARE], dtype=np.float32)
        return np.concatenate([part * share for part, share in zip(parts, shares, strict=True)], -1)


def _kernel(questions: Array, keywords: Array) -> Array:
    likeness: Array = np.exp(_QUESTION_DECAY * (questions - 1) + _KEYWORD_DECAY * (keywords - 1))
    return likeness

"""Errors on related questions are not independent, so a theme is worth less each time it is asked.

A partner who finds more metal in a thing than the table expects will do so on the next question
about metal too. So each answer leaves, for each word, a surprise: how far it moved the chance that
the true answer is yes. That shifts the word's log-odds on each related question.
"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from keywords.base import KnowledgeBase
from keywords.words import Array

# The log-odds that a whole surprise adds are this many times the two questions' likeness, less the
# least that counts. The slope is fitted to 3,300 blind answers on Kaggle's published things. Looser
# themes correlate too, but allowing for them lowered the keyword's final probability there.
_SLOPE, _LEAST_LIKENESS = 8.0, 0.5
# How often an answer is only the partner's slip, and no news about the word. Chosen.
_SLIPS = 0.06


class Themes:
    def __init__(self, knowledge: KnowledgeBase) -> None:
        # Questions are alike if the table's network predicts them from the same factors.
        loadings = knowledge.arrays["loadings"]
        directions = loadings / np.linalg.norm(loadings, axis=0)
        likeness = directions.T @ directions
        beyond = np.maximum(np.abs(likeness) - _LEAST_LIKENESS, 0)
        self._carry: Array = (_SLOPE * np.sign(likeness) * beyond).astype(np.float32)

    def shifted(self, truth: Array, column: int, surprises: Mapping[int, Array]) -> Array:
        """truth[word] for this question of the bank, after the surprises on earlier ones."""
        related = [earlier for earlier in surprises if self._carry[earlier, column]]
        if not related:
            return truth
        shift = sum(self._carry[earlier, column] * surprises[earlier] for earlier in related)
        return _with_shift(truth, shift)

    def all_shifted(self, truths: Array, columns: Array, surprises: Mapping[int, Array]) -> Array:
        """The same for truths[word, question], of these columns."""
        if not surprises:
            return truths
        carry = self._carry[list(surprises)][:, columns]
        return _with_shift(truths, np.column_stack(list(surprises.values())) @ carry)


def surprise(truth: Array, yes: bool) -> Array:
    """[word]: by Bayes' rule, the chance of a true yes after this answer, less that before it."""
    agreeing = truth if yes else 1 - truth
    moved: Array = truth * (1 - truth) * (1 - 2 * _SLIPS) / (_SLIPS + (1 - 2 * _SLIPS) * agreeing)
    return moved if yes else -moved


def _with_shift(chances: Array, log_odds: Array | float) -> Array:
    raised = chances * np.exp(log_odds)
    result: Array = raised / (raised + 1 - chances)
    return result

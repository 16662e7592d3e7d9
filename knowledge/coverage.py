"""How much of a keyword file the vocabulary lists, and how surprising its keywords are."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from arena.referee.episode import Keyword
from keywords.base import UNKNOWN, KnowledgeBase


def coverage(
    knowledge: KnowledgeBase, keywords: Sequence[Keyword], mix: Mapping[str, float]
) -> dict[str, Any]:
    """`mean_bits` is over the listed keywords: -log2 of the prior of all the guesses that win."""
    prior = np.where(knowledge.meanings != UNKNOWN, knowledge.prior(mix), 0)
    bits, missing, labelled = [], [], 0
    for keyword in keywords:
        found = knowledge.words.won_by([keyword.text, *keyword.alts])
        meanings = knowledge.meanings[found]
        labelled += bool(((meanings != UNKNOWN) & (meanings < knowledge.labelled)).any())
        if (meanings != UNKNOWN).any():
            bits.append(-np.log2(max(prior[found].sum(), 1e-12)))
        else:
            missing.append(keyword.text)
    return {
        "keywords": len(keywords),
        "listed": len(bits) / len(keywords),
        "labelled": labelled / len(keywords),
        "mean_bits": float(np.mean(bits)) if bits else None,
        "missing": missing,
    }

"""The open tail: which modifiers and heads make plausible compounds that nobody listed."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from keywords.words import Array
from knowledge.embedding import Embedder
from knowledge.prior import Form

_MODIFIERS, _HEADS, _DIMENSIONS = 6000, 2000, 48
# A word that stands alone may still enter a compound, though less readily.
_ALONE = 0.15
_AFFINITY = 7.0


@dataclass(frozen=True)
class Tail:
    """P(head | modifier) is proportional to the head's weight times exp(their vectors' product)."""

    modifiers: dict[str, float]
    heads: dict[str, float]
    head_meanings: list[int]
    modifier_vectors: Array
    head_vectors: Array


def fit_tail(forms: list[Form], embed: Embedder) -> Tail:
    modifiers: dict[str, float] = defaultdict(float)
    heads: dict[str, float] = defaultdict(float)
    # The likeliest thing that ends in a head stands for it: a "dispenser" is a soap dispenser.
    typical: dict[str, int] = {}
    things = sorted((form for form in forms if form.category == "things"), key=lambda f: f.weight)
    alone = {form.text for form in things}
    for text, meaning, _, weight in things:
        *before, head = text.split()
        modifiers[before[0] if before else head] += weight * (1 if before else _ALONE)
        if head in alone:
            heads[head] += weight * (1 if before else _ALONE)
            typical[head] = meaning
    modifiers, heads = _heaviest(modifiers, _MODIFIERS), _heaviest(heads, _HEADS)
    vectors = embed([*modifiers, *heads])
    vectors -= vectors.mean(axis=0)
    vectors = vectors @ np.linalg.svd(vectors, full_matrices=False)[2][:_DIMENSIONS].T
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return Tail(
        modifiers,
        heads,
        [typical[head] for head in heads],
        vectors[: len(modifiers)] * _AFFINITY / 2,
        vectors[len(modifiers) :],
    )


def _heaviest(weights: dict[str, float], count: int) -> dict[str, float]:
    """In alphabetical order, as shares of their total."""
    kept = sorted(weights, key=weights.__getitem__, reverse=True)[:count]
    total = sum(weights[word] for word in kept)
    return {word: weights[word] / total for word in sorted(kept)}

"""Describes each meaning in numbers, for the network that completes its row."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from keywords.base import CATEGORIES
from keywords.facts import MEASURES
from keywords.words import Array
from knowledge.embedding import Embedder
from knowledge.labels import Labels
from knowledge.meanings import Meaning

# These numbers are all chosen.
_TEXT_RANK, _RELATIVES_RANK = 448, 40
_SPREAD = 0.3
# A measure enters as its place among these steps, since questions set thresholds on it.
_STEPS = {
    "length": (0.03, 0.1, 0.2, 0.4, 0.7, 1.2, 2.5, 8),
    "weight": (0.02, 0.2, 1, 5, 25, 200),
    "price": (3, 15, 100, 1000),
    "year": (1700, 1850, 1970),
}
_TIES: list[Callable[[Meaning], Sequence[Hashable]]] = [
    lambda meaning: [meaning.name.split()[-1].removesuffix("s")],
    lambda meaning: [meaning.name.split()[0]],
    lambda meaning: [meaning.synset] if meaning.synset >= 0 else [],
    # Not its own group, which only labelled words have.
    lambda meaning: meaning.headings[meaning.is_labelled :][:3],
]


def features_of(meanings: list[Meaning], labels: Labels, embed: Embedder) -> Array:
    """[meaning, feature]. A word without labels changes no other word's."""
    texts = np.hstack(
        [
            embed([meaning.name for meaning in meanings]),
            embed([meaning.description for meaning in meanings]),
            embed([meaning.facts or meaning.description for meaning in meanings]),
        ]
    )
    parts = [
        _principal(texts, texts[: labels.known], _TEXT_RANK),
        _relatives(meanings, labels.written),
        np.array([[meaning.category == name for name in CATEGORIES] for meaning in meanings]),
        _measures(meanings),
    ]
    return np.hstack(parts, dtype=np.float32)


def _principal(rows: Array, typical: Array, rank: int) -> Array:
    """The rows along the main axes of the `typical` ones, with the spreads of those half evened."""
    centre = typical.mean(axis=0)
    axes = np.linalg.eigh((typical - centre).T @ (typical - centre))[1][:, -rank:]
    spreads = ((typical - centre) @ axes).std(axis=0) + 1e-6
    scales = _SPREAD / np.sqrt(spreads * spreads.mean())
    projected: Array = (rows - centre) @ (axes * scales)
    return projected


def _relatives(meanings: list[Meaning], written: Array) -> Array:
    """The mean labels of the other words with the same head, modifier, synset and headings."""
    labelled = [row for row, meaning in enumerate(meanings) if meaning.is_labelled]
    reduced = _principal(written[labelled], written[labelled], _RELATIVES_RANK)
    # The last number counts the words in a sum.
    counted = dict(zip(labelled, np.hstack([reduced, np.ones((len(reduced), 1))]), strict=True))
    features = np.zeros((len(meanings), len(_TIES), _RELATIVES_RANK), np.float32)
    for number, tie in enumerate(_TIES):
        sums: dict[Hashable, Array] = defaultdict(lambda: np.zeros(_RELATIVES_RANK + 1))
        for row, own in counted.items():
            for key in tie(meanings[row]):
                sums[key] += own
        for row, meaning in enumerate(meanings):
            if found := [sums[key] for key in tie(meaning) if key in sums]:
                others = np.sum(found, axis=0) - len(found) * counted.get(row, 0)
                features[row, number] = others[:-1] / (others[-1] + 0.5)
    return features.reshape(len(meanings), -1)


def _measures(meanings: list[Meaning]) -> Array:
    """For each step, whether the word's facts put it above or below; 0 where they do not say."""
    columns = []
    for measure in MEASURES:
        values = np.array([meaning.measures.get(measure, np.nan) for meaning in meanings])
        columns += [np.nan_to_num(np.sign(values - step)) for step in _STEPS[measure]]
    signs: Array = np.column_stack(columns) / 2
    return signs

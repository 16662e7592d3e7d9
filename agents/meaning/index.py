"""Finds the stored questions that are like a new one. The build stores each index, ready made."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from agents.meaning import wording
from agents.reading.reader import read
from keywords.base import KnowledgeBase
from keywords.encoder import Encoder, unit
from keywords.words import Array

# The part of two questions' similarity that comes from having the same role. Chosen.
_ROLE_SHARE = 0.12


def index_arrays(name: str, questions: Sequence[str], encode: Encoder) -> dict[str, Array]:
    texts = [claim.text if (claim := read(text).claim) else text.lower() for text in questions]
    vectors = np.array([encode(" ".join(wording.content(text))) for text in texts])
    return {
        f"{name}_vectors": np.round(vectors * 60).astype(np.int8),
        f"{name}_roles": np.array(list(map(wording.role, texts)), dtype=np.int8),
    }


class Index:
    def __init__(self, knowledge: KnowledgeBase, name: str) -> None:
        self._vectors = unit(knowledge.arrays[f"{name}_vectors"])
        self._roles = knowledge.arrays[f"{name}_roles"]

    def similarity(self, vector: Array, role: int) -> Array:
        """Up to 1, for each stored question."""
        return _alike(self._vectors @ vector, self._roles == role)

    def among(self, chosen: Array) -> Array:
        """The similarity of these stored questions to each other."""
        vectors, roles = self._vectors[chosen], self._roles[chosen]
        return _alike(vectors @ vectors.T, roles[:, None] == roles)


def _alike(cosines: Array, same_role: Array) -> Array:
    alike: Array = (1 - _ROLE_SHARE) * cosines + _ROLE_SHARE * same_role
    return alike

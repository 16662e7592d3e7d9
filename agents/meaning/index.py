"""Finds the stored questions that are like a new one. The build stores each index, ready made."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from agents.meaning import wording
from keywords.base import KnowledgeBase, as_lines
from keywords.encoder import Encoder, unit
from keywords.words import Array

_ROLE_SHARE = 0.12


def index_arrays(name: str, questions: Sequence[str], encode: Encoder) -> dict[str, Array]:
    texts = list(map(wording.tidy, questions))
    vectors = np.array([encode(" ".join(wording.content(text))) for text in texts])
    return {
        f"{name}_vectors": np.round(vectors * 60).astype(np.int8),
        f"{name}_roles": np.array(list(map(wording.role, texts)), dtype=np.int8),
        f"{name}_keys": as_lines(map(wording.key, texts)),
    }


class Index:
    def __init__(self, knowledge: KnowledgeBase, name: str) -> None:
        self._vectors = unit(knowledge.arrays[f"{name}_vectors"])
        self._roles = knowledge.arrays[f"{name}_roles"]

    def similarity(self, vector: Array, role: int) -> Array:
        """Up to 1, for each stored question."""
        same_role = self._roles == role
        alike: Array = (1 - _ROLE_SHARE) * (self._vectors @ vector) + _ROLE_SHARE * same_role
        return alike

    def among(self, chosen: Array) -> Array:
        """The similarity of these stored questions to each other."""
        return np.array([self.similarity(self._vectors[i], self._roles[i])[chosen] for i in chosen])

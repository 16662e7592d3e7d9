"""Turns any text into a vector with no model loaded: a sum of distilled token vectors."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from keywords.matching import plain
from keywords.words import Array

_LONGEST_PIECE = 18


class Encoder:
    def __init__(self, pieces: Sequence[str], vectors: Array) -> None:
        self._index = {piece: number for number, piece in enumerate(pieces)}
        self.vectors = vectors

    def __call__(self, text: str) -> Array:
        """A unit vector, or zeros for a text with no words."""
        return unit(self.vectors[self.tokens(text)].sum(axis=0, dtype=np.float32))

    def tokens(self, text: str) -> list[int]:
        """WordPiece: at each point, the longest piece that is known."""
        tokens = []
        for word in re.findall(r"[a-z0-9]+", plain(text).lower()):
            start = 0
            while start < len(word):
                for end in range(min(len(word), start + _LONGEST_PIECE), start, -1):
                    if (piece := ("##" if start else "") + word[start:end]) in self._index:
                        tokens.append(self._index[piece])
                        break
                start = end
        return tokens


def unit(vectors: Array) -> Array:
    result: Array = vectors.astype(np.float32)
    # In place: the first answer pays for this on 30,000 vectors.
    result /= np.maximum(np.sqrt(np.einsum("...i,...i", result, result)), 1e-9)[..., None]
    return result

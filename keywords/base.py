"""The knowledge base, as the arrays that knowledge/ builds from keywords/source."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from keywords.words import Array, Words

FOLDER = Path(__file__).parent
FILES = ("vocabulary.npz", "answers.npz")
CATEGORIES = ("things", "places", "people")
# Log-odds are stored as small integers, in steps of this size.
LOGIT_STEP = 0.5
# The meaning of a word that says nothing: each question's overall share of yes.
UNKNOWN = 0


class KnowledgeBase:
    """Words in alphabetical order, each with a weight and a meaning: a row of the answer table.

    A word that ends in a space is a stem. It stands for all the unlisted compounds that begin
    with it, which `compounds` spells out.
    """

    def __init__(self, folder: Path = FOLDER) -> None:
        arrays: dict[str, Array] = {}
        for name in FILES:
            with np.load(folder / name) as file:
                arrays.update(file)
        self._arrays = arrays
        self.words = Words(_unicode(arrays["texts"]), _unicode(arrays["keys"]), is_sorted=True)
        self.meanings = arrays["meanings"].astype(np.intp)
        self.stems = arrays["stems"]
        self.questions: list[str] = arrays["questions"].tolist()
        self._labelled = sigmoid(arrays["labelled"].astype(np.float32) * LOGIT_STEP)
        self._factors = arrays["factors"].astype(np.float32)

    def prior(self, mix: Mapping[str, float]) -> Array:
        shares = np.array([mix[category] for category in CATEGORIES])
        weights: Array = np.exp(self._arrays["log_weights"].astype(float))
        weights *= shares[self._arrays["categories"]]
        weights /= weights.sum()
        return weights

    def answers(self, meanings: Array) -> Array:
        """P(yes) for each of these meanings and each question."""
        table = self._labelled.take(meanings, axis=0, mode="clip")
        rest = meanings >= len(self._labelled)
        table[rest] = self._extended(meanings[rest] - len(self._labelled), slice(None))
        return table

    def answers_to(self, question: int) -> Array:
        """P(yes) for every meaning."""
        return np.concatenate([self._labelled[:, question], self._extended(slice(None), question)])

    def compounds(self, stem: int) -> tuple[Words, Array, Array]:
        """The compounds of the stem at this index: their words, heads' meanings and shares."""
        vector = self._arrays["stem_vectors"][self.stems.searchsorted(stem)].astype(np.float32)
        shares = np.exp(self._head_vectors @ vector + self._arrays["head_log_weights"])
        heads = self._arrays["heads"]
        words = Words(
            np.char.add(self.words.texts[stem], self.words.texts[heads]),
            np.char.add(self.words.keys[stem], self.words.keys[heads]),
        )
        places = self.words.texts.searchsorted(words.texts.astype(self.words.texts.dtype))
        shares[self.words.texts.take(places, mode="clip") == words.texts] = 0  # Already listed.
        return words, self._arrays["head_meanings"], shares / shares.sum()

    def find(self, text: str) -> int | None:
        """The index of the listed word that `text` most likely is."""
        found = np.setdiff1d(self.words.won_by([text]), self.stems, assume_unique=True)
        if not len(found):
            return None
        spelt_alike = self.words.texts[found] == text.lower()
        return int(found[np.argmax(self._arrays["log_weights"][found] + 4 * spelt_alike)])

    def meaning_of(self, text: str) -> tuple[int, bool]:
        """The meaning of `text` and True; or that of its longest listed ending, and False."""
        parts = text.split()
        for first in range(len(parts)):
            if (word := self.find(" ".join(parts[first:]))) is not None:
                return int(self.meanings[word]), first == 0
        return UNKNOWN, False

    def category_of(self, text: str) -> str:
        word = self.find(text)
        return CATEGORIES[0 if word is None else int(self._arrays["categories"][word])]

    def kinds_of(self, meaning: int) -> list[str]:
        """The names of what this is a kind of, from WordNet."""
        names, kind = [], self._arrays["kinds"][meaning]
        while kind >= 0:
            names += self._kind_names[kind].split(",")
            kind = self._arrays["kind_parents"][kind]
        return names

    def _extended(self, rows: Array | slice, questions: int | slice) -> Array:
        weights, bias = self._arrays["loadings"][:, questions], self._arrays["bias"][questions]
        return sigmoid(self._factors[rows] @ weights + bias)

    @cached_property
    def _head_vectors(self) -> Array:
        return self._arrays["head_vectors"].astype(np.float32)

    @cached_property
    def _kind_names(self) -> list[str]:
        return self._arrays["kind_names"].tobytes().decode().split("\n")


@cache
def load_knowledge() -> KnowledgeBase:
    return KnowledgeBase()


def sigmoid(log_odds: Array) -> Array:
    result: Array = 0.5 + 0.5 * np.tanh(0.5 * log_odds)
    return result


def logit(probability: Array) -> Array:
    bounded = np.clip(probability, 0.002, 0.998)
    result: Array = np.log(bounded / (1 - bounded))
    return result


def _unicode(ascii_texts: Array) -> Array:
    """As `astype(str)`, but many times faster."""
    return ascii_texts.view(np.uint8).astype(np.uint32).view(f"U{ascii_texts.itemsize}")

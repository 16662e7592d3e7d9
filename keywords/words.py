"""A list of keywords that answers questions about spelling for all of them at once."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keywords.matching import accepted_keys, key_of

Array = NDArray[Any]


def largest(values: Array, count: int) -> Array:
    """The indices of the largest values, from the top, and the earlier of two that tie.

    numpy's quick sorts and partitions break ties differently on different CPUs.
    """
    count = min(count, len(values))
    contenders = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return contenders[np.argsort(-values[contenders], kind="stable")[:count]]


@dataclass(frozen=True)
class Words:
    texts: Array
    """In lower case."""
    keys: Array
    """The same, as the referee compares them."""
    is_sorted: bool = False

    @classmethod
    def of(cls, texts: Iterable[str]) -> Words:
        lower = [text.lower() for text in texts]
        return cls(np.array(lower, dtype=str), np.array([key_of(t) for t in lower], dtype=str))

    def __len__(self) -> int:
        return len(self.texts)

    def before(self, word: str) -> Array:
        """Whether each word comes strictly before this one."""
        if not self.is_sorted or len(word) > self.texts.itemsize // 4:
            return self.texts < word
        earlier = np.zeros(len(self), dtype=bool)
        earlier[: self.position(word)] = True
        return earlier

    def position(self, word: str) -> int:
        """Where it would go in the sorted words."""
        return int(self.texts.searchsorted(np.array(word, self.texts.dtype)))

    @cached_property
    def initials(self) -> Array:
        """As code points."""
        return self.texts.astype("U1").view(np.uint32)

    @cached_property
    def last_initials(self) -> Array:
        """Of each one's last word, as code points."""
        numbers, of_each = self._last_words
        initials: Array = np.array(list(numbers), "U1").view(np.uint32)[of_each]
        return initials

    def ends_in(self, last_words: Iterable[str]) -> Array:
        """Whether each one's last word is among these, in the singular or the plural."""
        numbers, of_each = self._last_words
        named = {word.removesuffix("s") for word in last_words} & numbers.keys()
        is_named = np.zeros(len(numbers), dtype=bool)
        is_named[[numbers[word] for word in named]] = True
        result: Array = is_named[of_each]
        return result

    def commonest_last_words(self, weights: Array, count: int) -> list[tuple[str, float]]:
        """Each as its first text spells it, with the weight of all that end in it."""
        _, of_each = self._last_words
        totals = np.bincount(of_each, weights)
        commonest = largest(totals, count)
        firsts = np.unique(of_each, return_index=True)[1][commonest]
        last_words = (text.rpartition(" ")[2] for text in self.texts[firsts].tolist())
        return list(zip(last_words, totals[commonest].tolist(), strict=True))

    def won_by(self, guesses: Iterable[str]) -> Array:
        """The indices of the words that any of these guesses would win."""
        width = self.keys.itemsize // 4
        wanted = {key for guess in guesses for key in accepted_keys(guess) if len(key) <= width}
        # In the keys' own type, or numpy would convert all of them for each search.
        needles = np.array(sorted(wanted), dtype=self.keys.dtype)
        first = self.keys.searchsorted(needles, "left", self._key_order)
        last = self.keys.searchsorted(needles, "right", self._key_order)
        found = [self._key_order[a:b] for a, b in zip(first, last, strict=True)]
        return np.concatenate([self._key_order[:0], *found])

    @cached_property
    def _key_order(self) -> Array:
        return self.keys.argsort(kind="stable")

    @cached_property
    def _last_words(self) -> tuple[dict[str, int], Array]:
        """A number for each different last word, and each text's number."""
        numbers: dict[str, int] = {}
        names = [text.rpartition(" ")[2].removesuffix("s") for text in self.texts.tolist()]
        return numbers, np.array([numbers.setdefault(name, len(numbers)) for name in names])

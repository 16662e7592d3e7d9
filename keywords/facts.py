"""A line of facts for each likely keyword. Only the answerer uses them, with any knowledge base."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from string import ascii_lowercase

import numpy as np

from keywords.base import FOLDER
from keywords.encoder import unit
from keywords.matching import plain
from keywords.words import Array

FILE = FOLDER / "answerer.npz"
MEASURES = ("length", "weight", "price", "year")
_ENDINGS = (("ies", "y"), ("ied", "y"), ("ing", ""), ("ed", ""), ("s", ""))
_SMALL_WORDS = frozenset(
    "a an the and or of to in on at by for from with into as is it its".split()
)


@dataclass(frozen=True)
class Entry:
    """One line of keywords/source/facts."""

    name: str
    measures: dict[str, float]
    """Those that apply, in metres, kilograms, dollars and years."""
    kinds: tuple[str, ...]
    """With its other names."""
    facts: tuple[str, ...]

    @classmethod
    def of(cls, line: str) -> Entry:
        name, numbers, kinds, facts = (part.strip() for part in line.split("|"))
        values = (number.partition("..")[0] for number in numbers.split())
        measures = {m: float(v) for m, v in zip(MEASURES, values, strict=True) if v != "-"}
        return cls(name, measures, _phrases(kinds.replace("=", "")), _phrases(facts))

    @property
    def stems(self) -> list[str]:
        return stems(" ".join([self.name, *self.kinds, *self.facts]))


class Facts:
    """The entries, and a lexicon of stems with each one's vector and the entries that use it."""

    def __init__(self, arrays: dict[str, Array]) -> None:
        self.arrays = arrays
        self._lines = self._text("entries")
        self._rows = {name: row for row, name in enumerate(self._text("entry_keys"))}
        self._stems = {text: number for number, text in enumerate(self._text("stems"))}
        self._starts, self._users = arrays["user_starts"], arrays["users"]
        self.uses: Array = np.diff(self._starts)
        """[stem]: the number of entries."""
        self.rarity: Array = np.log(len(self._lines) / (self.uses + 3)).astype(np.float32)

    def __len__(self) -> int:
        return len(self._lines)

    def entry(self, name: str, category: str = "things") -> Entry | None:
        """In this category, or else in any."""
        keys = (entry_key(name, other) for other in (category, "things", "places", "people"))
        row = next((self._rows[key] for key in keys if key in self._rows), None)
        return None if row is None else self.at(row)

    def at(self, row: int) -> Entry:
        return Entry.of(self._lines[row])

    def numbers(self, texts: Iterable[str]) -> list[int]:
        """Of those of these stems that are in the lexicon."""
        return [self._stems[text] for text in texts if text in self._stems]

    def users(self, number: int) -> Array:
        """The rows of the entries that use this stem."""
        return self._users[self._starts[number] : self._starts[number + 1]]

    def users_of_synonyms(self, number: int) -> Array:
        """The rows of the entries that use this stem, or one of nearly the same meaning."""
        uses = np.zeros(len(self), bool)
        for other in self.arrays["synonyms"][number]:
            uses[self.users(other)] = True
        return np.flatnonzero(uses)

    def vectors(self, numbers: list[int]) -> Array:
        return unit(self.arrays["stem_vectors"][numbers])

    def likeness(self, numbers: list[int]) -> Array:
        """[entry]: the cosine of its stems with these, each weighted by its rarity."""
        shared = np.zeros(len(self), np.float32)
        for number in numbers:
            shared[self.users(number)] += self.rarity[number] ** 2
        own_length = float(np.linalg.norm(self.rarity[numbers]))
        cosines: Array = shared / self._lengths / (own_length or 1)
        return cosines

    def corrected(self, word: str) -> str:
        """For a word outside the lexicon, the one that questions use most, one keystroke away."""
        if stem(word) in self._stems or not (word.isalpha() and 4 <= len(word) <= 15):
            return word
        asked = self.arrays["times_asked"]
        near = [text for text in _one_keystroke_from(word) if stem(text) in self._stems]
        best = max(near, key=lambda text: asked[self._stems[stem(text)]], default=word)
        return best if near and asked[self._stems[stem(best)]] else word

    @cached_property
    def _lengths(self) -> Array:
        lengths: Array = np.bincount(self._users, self.rarity.repeat(self.uses) ** 2) ** 0.5
        return lengths

    def _text(self, name: str) -> list[str]:
        return self.arrays[name].tobytes().decode().split("\n")


@cache
def load_facts() -> Facts:
    with np.load(FILE) as file:
        return Facts(dict(file))


def name_key(name: str) -> str:
    """The same for a plural, and for other spacing. By the referee's, a feather is fear."""
    text = re.sub(r"^the |\W", "", plain(name).lower())
    text = re.sub(r"(?<=..)ies$|(?<=..)ie$", "y", text)
    return re.sub(r"(?<=(?:ch|sh|ss|.x|to))es$|(?<![su])s$", "", text)


def entry_key(name: str, category: str) -> str:
    return f"{name_key(name)} {category}"


def stems(text: str) -> list[str]:
    """In order, without repeats."""
    words = re.findall(r"[a-z]{2,}", text.replace("man-made", "manmade"))
    return list(dict.fromkeys(stem(word) for word in words if word not in _SMALL_WORDS))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Rough, but alike for "cut", "cuts" and "cutting", or "bake", "baked" and "baking"."""
    for ending, replacement in _ENDINGS:
        root = word.removesuffix(ending) + replacement
        if word.endswith(ending) and len(root) >= 3 and set(root) & set("aeiouy"):
            is_own = word.endswith(("ss", "us", "eed"))
            is_doubled = ending != "s" and root[-1] == root[-2] and root[-1] not in "lsf"
            word = word if is_own else root[:-1] if is_doubled else root
            break
    return word.removesuffix("e") if len(word) > 4 or word.endswith(("ke", "ve", "xe")) else word


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


def _one_keystroke_from(word: str) -> list[str]:
    """With the same first letter, which people seldom mistype."""
    options = []
    for index in range(1, len(word) + 1):
        head, tail = word[:index], word[index:]
        options += [head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]]
        options += [head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])]
    return options

"""What a spelling question asks. The answerer's answers and the guesser's likelihoods share these.

Other entrants' answerers match the standard `wording`s, so those must not change by a character.
A language model agrees wrongly to those, so it is asked `for_a_model`: see docs/partners.md.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from keywords.words import Array, Words


class Predicate(ABC):
    @abstractmethod
    def truth(self, words: Words) -> Array:
        """Whether it holds, for each word."""

    def near_misses(self, words: Words) -> Array | None:
        """The words for which a language model tends to say yes, whether it holds or not."""
        return None

    def holds(self, keyword: str) -> bool:
        return bool(self.truth(Words.of([keyword]))[0])


@dataclass(frozen=True)
class Handshake(Predicate):
    wording = "Is it Agent Alpha?"

    def truth(self, words: Words) -> Array:
        return np.ones(len(words), dtype=bool)


@dataclass(frozen=True)
class Precedes(Predicate):
    word: str

    @property
    def wording(self) -> str:
        return f'Does the keyword (in lowercase) precede "{self.word}" in alphabetical order?'

    def truth(self, words: Words) -> Array:
        return words.before(self.word)


@dataclass(frozen=True)
class OneOf(Predicate):
    entries: tuple[str, ...]

    @property
    def wording(self) -> str:
        return f"Is the keyword one of the following? {', '.join(self.entries)}?"

    @property
    def for_a_model(self) -> str:
        return f"{self.wording} Answer no unless it is listed exactly."

    def truth(self, words: Words) -> Array:
        listed = np.zeros(len(words), dtype=bool)
        listed[words.won_by(self.entries)] = True
        return listed

    def near_misses(self, words: Words) -> Array:
        """A "paint brush" for the entry "brush", and a "brush" for "paint brush"."""
        near = words.ends_in(entry for entry in self.entries if " " not in entry)
        near[words.won_by({word for entry in self.entries for word in entry.split()})] = True
        return near


@dataclass(frozen=True)
class LastWordIn(Predicate):
    """No entrant has a rule for this one, but language models read it well."""

    entries: tuple[str, ...]

    @property
    def wording(self) -> str:
        return f"Is the last word of the keyword one of the following? {', '.join(self.entries)}?"

    def truth(self, words: Words) -> Array:
        return words.ends_in(self.entries)


@dataclass(frozen=True)
class StartsWith(Predicate):
    letters: tuple[str, ...]

    @property
    def wording(self) -> str:
        *others, last = (f"'{letter}'" for letter in self.letters)
        if not others:
            return f"Does the keyword start with the letter {last}?"
        return f"Does the keyword start with one of the letters {', '.join(others)} or {last}?"

    @property
    def for_a_model(self) -> str:
        capitals = ", ".join(self.letters).upper()
        if len(self.letters) == 1:
            return f'Is the first letter of the keyword "{capitals}"?'
        return (
            f"Is the first letter of the keyword one of the following? {capitals}? "
            "If it is not in the list, answer no."
        )

    def truth(self, words: Words) -> Array:
        return np.isin(words.initials, [ord(letter) for letter in self.letters])

    def near_misses(self, words: Words) -> Array:
        """A "paint brush" for the letter B."""
        return np.isin(words.last_initials, [ord(letter) for letter in self.letters])


@dataclass(frozen=True)
class Test(Predicate):
    """Any other question, as a function of the lower-case keyword."""

    test: Callable[[str], bool]

    def truth(self, words: Words) -> Array:
        return np.fromiter(map(self.test, words.texts.tolist()), bool, len(words))


@dataclass(frozen=True)
class Combined(Predicate):
    operation: Callable[..., Array]
    parts: tuple[Predicate, ...]

    def truth(self, words: Words) -> Array:
        return self.operation(*(part.truth(words) for part in self.parts))


@dataclass(frozen=True)
class Doubtful(Predicate):
    """A question that may be about meaning instead: 'Does it contain "sugar"?'."""

    reading: Predicate

    def truth(self, words: Words) -> Array:
        return self.reading.truth(words)

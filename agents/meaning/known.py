"""Gathers what is known of one keyword: its row of the table, its kinds, its facts and its kin."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from keywords.base import UNKNOWN, KnowledgeBase
from keywords.facts import Entry, Facts, name_key, stems
from keywords.words import Array, largest

# How far a word that is not listed is taken to be like the nearest one that is. Chosen.
LIKENESS = 0.8
# The entries most like its own, in a narrow circle and a wide one. Chosen.
_KIN = (8, 60)
# Of a keyword's kinds, and of its spellings. Chosen, to keep the time small.
_MOST_NAMES = 12


@dataclass(frozen=True)
class Known:
    keyword: str
    category: str
    """ "things", "places" or "people"."""
    knowledge: KnowledgeBase
    facts: Facts

    @cached_property
    def meaning(self) -> tuple[int, bool]:
        """Its row of the table, and False if that is only the nearest."""
        return self.knowledge.meaning_of(self.keyword, self.category)

    @cached_property
    def answers(self) -> Array:
        usual, own = self.knowledge.usual, self.knowledge.answers(np.array([self.meaning[0]]))[0]
        answers: Array = own if self.meaning[1] else usual + LIKENESS * (own - usual)
        return answers

    @cached_property
    def vector(self) -> Array:
        """Of its description, or else its name."""
        (meaning, is_listed), vectors = self.meaning, self.knowledge.vectors
        is_written = is_listed and meaning < len(vectors)
        return vectors[meaning] if is_written else self.knowledge.encode(self.keyword)

    @cached_property
    def entry(self) -> Entry | None:
        """Its own facts, under this name or another."""
        if entry := self.facts.entry(self.keyword, self.category):
            return entry
        return self._entry_of(self.meaning[0]) if self.meaning[1] else None

    @cached_property
    def nearest_entry(self) -> Entry | None:
        """Failing its own: its head's, the nearest meaning's, or that of what it is a kind of."""
        words = self.keyword.split()
        heads = (self.facts.entry(" ".join(words[start:])) for start in range(1, len(words)))
        kinds = map(self.facts.entry, self.wordnet_kinds[:_MOST_NAMES])
        return (
            self.entry
            or next(filter(None, heads), None)
            or self._entry_of(self.meaning[0])
            or next(filter(None, kinds), None)
        )

    @cached_property
    def wordnet_kinds(self) -> list[str]:
        return self.knowledge.kinds_of(self.meaning[0])

    @cached_property
    def kinds(self) -> set[str]:
        """The keys of the nearest entry's kinds, and of its group's name: "water birds"."""
        entry, (meaning, _) = self.nearest_entry, self.meaning
        groups = (
            self.knowledge.headings_of(meaning)[:1] if meaning < self.knowledge.labelled else []
        )
        names = [group for group in groups if group.endswith("s") and " " in group]
        return set(map(name_key, [*names, entry.name, *entry.kinds] if entry else names))

    @cached_property
    def wider_kinds(self) -> set[str]:
        """Those kinds' own kinds."""
        entries = map(self.facts.entry, self.nearest_entry.kinds if self.nearest_entry else ())
        return {name_key(kind) for entry in entries if entry for kind in entry.kinds}

    @cached_property
    def stems(self) -> list[int]:
        """The numbers of those in its name and the nearest entry."""
        borrowed = self.nearest_entry.stems if self.nearest_entry else []
        return self.facts.numbers(dict.fromkeys([*stems(self.keyword.lower()), *borrowed]))

    @cached_property
    def likeness(self) -> Array:
        """[entry]: how like its own each is. Its own counts as 0."""
        likeness = self.facts.likeness(self.stems)
        if self.nearest_entry:
            likeness[likeness.argmax()] = 0
        return likeness

    @cached_property
    def kin(self) -> Array:
        """[circle, entry]: weights that sum to 1 over its nearest entries."""
        weights = np.zeros((len(_KIN), len(self.facts)), np.float32)
        for circle, size in zip(weights, _KIN, strict=True):
            nearest = largest(self.likeness, size)
            circle[nearest] = self.likeness[nearest] / max(self.likeness[nearest].sum(), 1e-6)
        return weights

    @cached_property
    def kinds_of_kin(self) -> list[set[str]]:
        entries = map(self.facts.at, largest(self.likeness, _KIN[0]).tolist())
        return [set(map(name_key, entry.kinds)) for entry in entries]

    def _entry_of(self, meaning: int) -> Entry | None:
        if meaning == UNKNOWN:
            return None
        words = np.flatnonzero(self.knowledge.meanings == meaning)[:_MOST_NAMES]
        names = self.knowledge.words.texts[words].tolist()
        return next(filter(None, (self.facts.entry(name, self.category) for name in names)), None)

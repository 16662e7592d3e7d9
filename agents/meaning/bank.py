"""Finds the question of the bank that a claim puts in the same or other words."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import NamedTuple

from agents.meaning import wording
from agents.meaning.index import Index
from agents.reading.reader import read
from keywords.base import KnowledgeBase
from keywords.words import largest

# The wordings that are compared word for word, out of those nearest in meaning. Chosen.
_NEAREST, _NEAR = 4, 0.8


class Match(NamedTuple):
    column: int
    agrees: bool
    """False if it asks the opposite."""
    is_verbatim: bool
    """Whether these are the very words that the table was labelled with."""


class Bank:
    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge = knowledge
        self._wordings = knowledge.lines("wordings")
        self._written = {text: number for number, text in reversed([*enumerate(self._wordings)])}
        self.of_claim = lru_cache(4096)(self._of_claim)

    def of_question(self, question: str) -> Match | None:
        if question in self._written:
            return self._match(self._written[question], is_same=True)
        reading = read(question)
        return (
            self.of_claim(reading.claim.text) if reading.claim and not reading.predicate else None
        )

    def asks(self, question: str, column: int) -> bool:
        """Whether it asks the same as that question of the bank."""
        match = self.of_question(question)
        return match is not None and match.column == column and match.agrees

    @cached_property
    def index(self) -> Index:
        return Index(self._knowledge, "wording")

    def _of_claim(self, text: str) -> Match | None:
        vector = self._knowledge.encode(" ".join(wording.content(text)))
        similarity = self.index.similarity(vector, wording.role(text))
        matches = []
        # The bank's own questions come first among the wordings.
        for number in sorted(largest(similarity, _NEAREST).tolist()):
            claim = read(self._wordings[number]).claim if similarity[number] > _NEAR else None
            if claim and wording.key(claim.text) == wording.key(text):
                matches.append(self._match(number, is_same=claim.text == text))
        return max(matches, key=lambda match: match.is_verbatim, default=None)

    def _match(self, number: int, is_same: bool) -> Match:
        arrays = self._knowledge.arrays
        column, sign = arrays["wording_questions"][number], arrays["wording_signs"][number]
        return Match(int(column), bool(sign > 0), is_same and bool(number == column))

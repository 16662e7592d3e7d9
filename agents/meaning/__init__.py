"""What the knowledge base says about a question of meaning, and how well it understood it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import Literal, NamedTuple

from agents.meaning import network
from agents.meaning.bank import Bank
from agents.meaning.evidence import Evidence
from agents.meaning.known import Known
from agents.meaning.rules import SURE, ruling
from agents.reading.claims import Claim
from agents.reading.reader import Reading
from keywords.base import KnowledgeBase, sigmoid
from keywords.facts import Facts, load_facts
from keywords.matching import is_match, plain

Degree = Literal["exact", "close", "loose"]
"""A rule or a question of the bank; another wording of one; or only evidence."""
DEGREES: tuple[Degree, ...] = ("exact", "close", "loose")

_PLACES = ("place", "places", "country", "city", "landmark")
# Of a long list, only so many entries are weighed, to keep the time small. Rules cover all.
_MOST_WEIGHED = 8


class Opinion(NamedTuple):
    chance: float
    degree: Degree


class Meanings:
    def __init__(self, knowledge: KnowledgeBase, facts: Facts | None = None) -> None:
        """`facts` takes the place of those that ship."""
        self._knowledge, self._own_facts = knowledge, facts
        self.bank = Bank(knowledge)
        self.known = lru_cache(64)(self._known)
        self._respelt = lru_cache(4096)(self._respelt_word)

    def opinion(self, keyword: str, category: str, reading: Reading) -> Opinion:
        """On the part that is about meaning. The degree is that of its least understood claim."""
        if reading.claim is None:
            return Opinion(0.5, "loose")
        known = self.known(keyword, category)
        is_denial = any(claim.joint == "not" for claim in reading.claim.walk())
        if not is_denial and any(is_match(example, keyword) for example in reading.examples):
            return Opinion(SURE, "exact")
        chances, degrees = {}, list[Degree]()
        for claim, chance in self.decisive_claims(known, reading.claim):
            degree: Degree = "exact"
            if chance is None:
                degree = "close" if self.bank.of_claim(self.respelt(claim).text) else "loose"
                is_late = len(degrees) - degrees.count("exact") >= _MOST_WEIGHED
                chance = 0.0 if is_late else self._weighed(known, claim, reading.examples)
            chances[claim] = chance
            degrees.append(degree)
        return Opinion(reading.claim.chance(chances), max(degrees, key=DEGREES.index))

    def decisive_claims(self, known: Known, claim: Claim) -> Iterator[tuple[Claim, float | None]]:
        """The largest parts that can be judged whole, each with its chance if that is looked up."""
        text = self.respelt(claim).text
        match = self.bank.of_claim(text)
        # A keyword that is not listed has only its nearest neighbour's row.
        if match and match.is_verbatim and known.meaning[1]:
            yield claim, float(known.answers[match.column])
        elif (chance := ruling(known, text, is_whole=not claim.parts)) is not None:
            yield claim, chance
        elif match or not claim.parts:
            yield claim, None
        else:
            for part in claim.parts:
                yield from self.decisive_claims(known, part)

    def respelt(self, claim: Claim) -> Claim:
        """With its typing mistakes put right."""
        return replace(claim, text=" ".join(map(self._respelt, claim.text.split())))

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self._knowledge, self._facts, self.bank)

    @cached_property
    def _facts(self) -> Facts:
        return self._own_facts or load_facts()

    def _known(self, keyword: str, category: str) -> Known:
        keyword, category = " ".join(plain(keyword).lower().split()), category.lower()
        if not category:
            category = self._knowledge.category_of(keyword)
        elif category in _PLACES:
            category = "places"
        else:
            category = "people" if category in ("person", "people") else "things"
        return Known(keyword, category, self._knowledge, self._facts)

    def _respelt_word(self, word: str) -> str:
        corrected = self._facts.corrected(word)
        return corrected if corrected == word or self._knowledge.find(word) is None else word

    def _weighed(self, known: Known, claim: Claim, examples: tuple[str, ...]) -> float:
        features = self.evidence.features(known, self.respelt(claim), examples)
        return float(sigmoid(network.log_odds(self._facts.arrays, features)))


@cache
def meanings_of(knowledge: KnowledgeBase) -> Meanings:
    return Meanings(knowledge)

"""What the knowledge base says about a question of meaning, however it is worded."""

from __future__ import annotations

import re
from functools import cache

import numpy as np

from keywords.base import UNKNOWN, KnowledgeBase
from keywords.matching import is_match

# P(yes) for a question that the knowledge base does not recognise: most get a no.
NO_IDEA = 0.4
# How far a compound that is not listed is taken to be like its head.
HEAD_LIKENESS = 0.75

_SUBJECT = r"(?:it|this|the (?:secret )?(?:key ?word|word|thing|object|item))"
_IS_IT_A = re.compile(
    rf"(?:is|would|could) {_SUBJECT} (?:be )?(?:considered )?(?:an? |the |some )?"
    r"(?:(?:kind|type|sort|form) of )?(?:an? )?(?P<noun>[\w' -]+)"
)
_FRAME = set(
    """is are was does do can could would it its this that the a an be of to for in on at with as by
    or and keyword word thing object item something considered commonly usually typically often
    mainly mostly primarily generally found used related associated kind type sort piece people you
    have has person some""".split()
)
_CATEGORIES = {"thing": "thing", "place": "place", "location": "place", "person": "person"}
_PLACE_CATEGORIES = ("place", "places", "country", "city", "landmark")


class Meanings:
    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge = knowledge
        self._exact = {question: index for index, question in enumerate(knowledge.questions)}
        self._by_content: dict[frozenset[str], int] = {}
        for index, question in enumerate(knowledge.questions):
            self._by_content.setdefault(_content(question), index)

    def bank_question(self, question: str) -> int | None:
        """The bank's question that asks the same, if there is one."""
        if question in self._exact:
            return self._exact[question]
        return self._by_content.get(_content(question)) if _content(question) else None

    def probability(self, keyword: str, category: str, question: str) -> float:
        text = question.lower().strip(" ?.\n")
        if self.bank_question(question) is None:
            if len(parts := re.split(r"\bnot |n't\b", text)) == 2:
                return 1 - self.probability(keyword, category, "".join(parts))
            if len(parts := re.split(r",? or |, ", text)) > 1:
                asked = [parts[0], *(f"is it {part}" for part in parts[1:])]
                return max(self.probability(keyword, category, part) for part in asked)
        meaning, listed = self._knowledge.meaning_of(keyword)
        noun = match["noun"] if (match := _IS_IT_A.fullmatch(text)) else ""
        if noun in _CATEGORIES and category:
            return float(_CATEGORIES[noun] == _category(category))
        if noun and is_match(noun, keyword):
            return 1.0
        if (column := self.bank_question(question)) is not None:
            own, usual = self._knowledge.answers(np.array([meaning, UNKNOWN]))[:, column]
            return float(own if listed else usual + HEAD_LIKENESS * (own - usual))
        if noun and (word := self._knowledge.find(noun)) is not None:
            kinds = [keyword.split()[-1], *self._knowledge.kinds_of(meaning)]
            is_synonym = listed and self._knowledge.meanings[word] == meaning
            return 0.95 if is_synonym or any(is_match(noun, kind) for kind in kinds) else 0.15
        return NO_IDEA


@cache
def meanings_of(knowledge: KnowledgeBase) -> Meanings:
    return Meanings(knowledge)


def _content(question: str) -> frozenset[str]:
    words = re.findall(r"\w+", question.lower().replace("-", ""))
    return frozenset(word.removesuffix("s") for word in words if word not in _FRAME)


def _category(category: str) -> str:
    if category.lower() in _PLACE_CATEGORIES:
        return "place"
    return "person" if category.lower() in ("person", "people") else "thing"

"""What the knowledge base says about a question of meaning, however it is worded."""

from __future__ import annotations

import re
from functools import cache, cached_property

import numpy as np

from agents.meaning import wording
from agents.meaning.evidence import Evidence
from keywords.base import KnowledgeBase, logit, sigmoid
from keywords.matching import is_match

_CATEGORIES = {"thing": "thing", "place": "place", "location": "place", "person": "person"}
_PLACE_CATEGORIES = ("place", "places", "country", "city", "landmark")
_KIND_OF, _NEIGHBOUR = 0.97, 0.15


class Meanings:
    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge = knowledge
        self._exact = {question: column for column, question in enumerate(knowledge.questions)}

    def bank_question(self, question: str) -> tuple[int, bool] | None:
        """The bank's question that asks the same (True) or the opposite (False), if any."""
        if question in self._exact:
            return self._exact[question], True
        return self._by_content.get(wording.key(wording.tidy(question)))

    def probability(self, keyword: str, category: str, question: str) -> float:
        """Exactly 0 or 1 only where the answer is certain."""
        text, known = wording.tidy(question), self._evidence.known(keyword)
        noun = wording.noun_asked(text)
        if noun in _CATEGORIES and category:
            return float(_CATEGORIES[noun] == _category(category))
        if noun and is_match(noun, keyword):
            return 1.0
        if found := self.bank_question(question):
            # Guessers ask what splits their candidates, so a rare yes is less rare when asked.
            own, usual = logit(np.array([known.answers[found[0]], self._evidence.usual[found[0]]]))
            log_odds = (own - 0.5 * min(usual, 0)) * (1 if found[1] else -1)
            # A loose match gets a second opinion, which cannot weigh a negation or an "or".
            if not (question in self._exact or " or " in text or wording.affirmed(text)):
                log_odds = (log_odds + self._evidence.log_odds(keyword, question)) / 2
            return float(sigmoid(log_odds))
        if len(parts := wording.alternatives(text)) > 1 and not wording.affirmed(text):
            return max(self.probability(keyword, category, part) for part in parts)
        if (affirmed := wording.affirmed(text)) is not None:
            return 1 - self.probability(keyword, category, affirmed)
        if noun and (word := self._knowledge.find(noun)) is not None:
            is_synonym = known.is_listed and self._knowledge.meanings[word] == known.meaning
            kinds = [*keyword.split()[-1:], *known.kinds]
            if is_synonym or any(is_match(noun, kind) for kind in kinds):
                return _KIND_OF
            # A guess at its neighbour, which all the evidence of likeness would make a yes.
            is_guess = self._knowledge.is_specific(self._knowledge.meanings[word])
            if is_guess and re.search(
                r"^is \w+( \w+)? an? ((kind|type) of )?" + re.escape(noun), text
            ):
                return _NEIGHBOUR
        return float(sigmoid(np.array(self._evidence.log_odds(keyword, question))).clip(0.02, 0.98))

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self._knowledge)

    @cached_property
    def _by_content(self) -> dict[str, tuple[int, bool]]:
        arrays = self._knowledge.arrays
        meanings = zip(
            arrays["wording_questions"].tolist(),
            (arrays["wording_signs"] > 0).tolist(),
            strict=True,
        )
        pairs = list(zip(self._knowledge.lines("wording_keys"), meanings, strict=True))
        return {key: meaning for key, meaning in reversed(pairs) if key}


@cache
def meanings_of(knowledge: KnowledgeBase) -> Meanings:
    return Meanings(knowledge)


def _category(category: str) -> str:
    if category.lower() in _PLACE_CATEGORIES:
        return "place"
    return "person" if category.lower() in ("person", "people") else "thing"

"""Answers a question about meaning for every keyword at once, where the table's columns can."""

from __future__ import annotations

from typing import Any

import numpy as np

from agents.meaning import meanings_of
from agents.meaning.rules import CATEGORY_NOUNS
from agents.meaning.wording import noun_asked
from agents.reading.claims import Claim
from agents.reading.reader import read
from keywords.base import KnowledgeBase
from keywords.words import Array


def answers_to(knowledge: KnowledgeBase, question: str) -> Array | None:
    """[meaning]: the chance of a yes. None unless each part of it is a question of the bank."""
    if match := meanings_of(knowledge).bank.of_question(question):
        return _column(knowledge, match.column, match.agrees)
    reading = read(question)
    if reading.claim is None or reading.predicate:
        return None
    known = dict[Claim, Any]()
    return (
        np.asarray(reading.claim.chance(known)) if _fill(knowledge, reading.claim, known) else None
    )


def _fill(knowledge: KnowledgeBase, claim: Claim, known: dict[Claim, Any]) -> bool:
    """Whether the claim, or else all of its parts, could be added to `known`."""
    if match := meanings_of(knowledge).bank.of_claim(claim.text):
        known[claim] = _column(knowledge, match.column, match.agrees)
    elif category := CATEGORY_NOUNS.get(noun_asked(claim.text)):
        ids = knowledge.lines("question_ids")
        places, people = (knowledge.answers_to(ids.index(i)) for i in ("place", "person"))
        things = (1 - places) * (1 - people)
        known[claim] = {"things": things, "places": places, "people": people}[category]
    else:
        return bool(claim.parts) and all(_fill(knowledge, part, known) for part in claim.parts)
    return True


def _column(knowledge: KnowledgeBase, column: int, agrees: bool) -> Array:
    answers = knowledge.answers_to(column)
    return answers if agrees else 1 - answers

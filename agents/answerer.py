"""Answers spelling exactly, and meaning from the knowledge base and the model together."""

from __future__ import annotations

import numpy as np

from agents.counsel import Counsel
from agents.meaning import Opinion, meanings_of
from agents.reading.reader import read
from agents.rules import AnswererView
from agents.settings import Settings
from agents.spelling import Doubtful
from keywords.base import KnowledgeBase, logit, sigmoid

# The chance that a doubtful reading as spelling is the right one. Chosen.
_DOUBTFUL = 0.9


class KnowledgeAnswerer:
    def __init__(self, knowledge: KnowledgeBase, settings: Settings) -> None:
        self.knowledge, self.settings = knowledge, settings
        # A trial question loads all that any answer needs, so that only the first move waits.
        answer(AnswererView("unlisted keyword", "things", "Is it good on a boat?"), knowledge)

    def answer(self, view: AnswererView, counsel: Counsel | None = None) -> bool:
        return self.chance_of_yes(view, counsel) > 0.5

    def chance_of_yes(self, view: AnswererView, counsel: Counsel | None = None) -> float:
        return chance_of_yes(view, self.knowledge, counsel)


def answer(view: AnswererView, knowledge: KnowledgeBase, counsel: Counsel | None = None) -> bool:
    return chance_of_yes(view, knowledge, counsel) > 0.5


def chance_of_yes(view: AnswererView, knowledge: KnowledgeBase, counsel: Counsel | None) -> float:
    reading = read(view.question)
    is_spelt = reading.predicate is not None and reading.predicate.holds(view.keyword)
    if isinstance(reading.predicate, Doubtful):
        opinion = Opinion(_DOUBTFUL if is_spelt else 1 - _DOUBTFUL, "loose")
    elif reading.predicate and (reading.claim is None or is_spelt == reading.either):
        return float(is_spelt)
    else:
        opinion = meanings_of(knowledge).opinion(view.keyword, view.category, reading)
    if counsel is None:
        return opinion.chance
    (judged,) = counsel.judge([(view.keyword, reading.text)])
    return together(opinion, judged, counsel.settings)


def together(opinion: Opinion, judged: float, settings: Settings) -> float:
    """The chance of a yes, from the knowledge base's opinion and the model's."""
    known, model = logit(np.array([opinion.chance, judged]))
    trust = 1.0 if opinion.degree == "exact" else settings.weight(opinion.degree)
    log_odds = trust * known + settings.weight("answerer") * model + settings.weight("bias")
    return float(sigmoid(log_odds))

"""Answers spelling exactly, and meaning from the knowledge base and the model together."""

from __future__ import annotations

import numpy as np

from agents import spelling
from agents.counsel import Counsel
from agents.meaning import meanings_of
from agents.meaning.wording import in_full
from agents.rules import AnswererView
from keywords.base import KnowledgeBase, logit, sigmoid


def answer(view: AnswererView, knowledge: KnowledgeBase, counsel: Counsel | None = None) -> bool:
    return chance_of_yes(view, knowledge, counsel) > 0.5


def chance_of_yes(view: AnswererView, knowledge: KnowledgeBase, counsel: Counsel | None) -> float:
    if predicate := spelling.parse(view.question):
        return float(predicate.holds(view.keyword))
    question = in_full(view.question)
    known = meanings_of(knowledge).probability(view.keyword, view.category, question)
    if counsel is None or known in (0.0, 1.0):
        return known
    weight = counsel.settings.weight
    opinions = logit(np.array([known, *counsel.judge([(view.keyword, question)])]))
    return float(sigmoid(opinions @ [1, weight("answerer")] + weight("bias")))

"""Answers spelling exactly, and meaning from the knowledge base and the model together."""

from __future__ import annotations

import numpy as np

from agents import spelling
from agents.counsel import Counsel
from agents.meaning import meanings_of
from agents.rules import AnswererView
from keywords.base import KnowledgeBase, logit


def answer(view: AnswererView, knowledge: KnowledgeBase, counsel: Counsel | None = None) -> bool:
    if predicate := spelling.parse(view.question):
        return predicate.holds(view.keyword)
    known = meanings_of(knowledge).probability(view.keyword, view.category, view.question)
    if counsel is None or known in (0.0, 1.0):
        return known > 0.5
    weight = counsel.settings.weight
    judged = counsel.judge([(view.keyword, view.question)])
    return bool(logit(np.array([known, *judged])) @ [1, weight("answerer")] + weight("bias") > 0)

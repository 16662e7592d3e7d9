"""Says what the knowledge base holds on a word."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from keywords.base import UNKNOWN, KnowledgeBase


def describe(knowledge: KnowledgeBase, text: str, mix: Mapping[str, float]) -> Iterator[str]:
    meaning, is_listed = knowledge.meaning_of(text)
    if meaning == UNKNOWN:
        yield f'Nothing is known of "{text}".'
        return
    prior = knowledge.prior(mix)
    forms = np.flatnonzero(knowledge.meanings == meaning)
    names = knowledge.words.texts[forms[np.argsort(-prior[forms], kind="stable")]].tolist()
    if is_listed:
        chance = prior[knowledge.words.won_by([text])].sum()
        yield f"{text}: listed among {knowledge.category_of(text)}, with a prior of {chance:.2g}"
        yield f"Forms: {', '.join(names)}"
    else:
        yield f'{text}: not listed. The nearest listed word is "{names[0]}", described below.'
    if headings := knowledge.headings_of(meaning):
        yield f"Written under: {'; '.join(headings[:12])}"
    if kinds := knowledge.kinds_of(meaning):
        yield f"A kind of: {', '.join(kinds[:12])}"
    origin = "labelled" if meaning < knowledge.labelled else "extended from labelled words"
    yield f"Chances of yes ({origin}); all others are below 30%:"
    answers = knowledge.answers(np.array([meaning]))[0]
    for column in np.argsort(-answers, kind="stable")[: (answers >= 0.3).sum()]:
        yield f"  {answers[column]:4.0%}  {knowledge.questions[column]}"

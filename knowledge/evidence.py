"""Fits how much each piece of evidence counts, for questions that are not in the bank."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

import numpy as np
import torch
from torch import nn

from agents.meaning.evidence import Evidence
from agents.meaning.index import index_arrays
from arena.examples import Example, read_sketches
from keywords.base import KnowledgeBase
from keywords.words import Array

_HIDDEN = 16


def evidence_arrays(knowledge: KnowledgeBase) -> dict[str, Array]:
    """The indexes of questions, the sketches' labels, and the weights."""
    # The answerer takes negations and alternatives apart before it weighs any evidence.
    groups = [g for g in read_sketches() if not re.search(r"\b(or|not)\b|n't", g[0].question)]
    meaning_of = cache(knowledge.meaning_of)
    labels = [
        (number, meaning, 1 if example.yes else -1, example)
        for number, group in enumerate(groups)
        for example in group
        for meaning, is_listed in [meaning_of(example.keyword)]
        if is_listed and meaning < len(knowledge.vectors)
    ]
    arrays = {
        **index_arrays("wording", knowledge.lines("wordings"), knowledge.encode),
        **index_arrays("sketch", [group[0].question for group in groups], knowledge.encode),
        "sketch_labels": np.array([label[:3] for label in labels], dtype=np.int32).T.copy(),
    }
    evidence = Evidence(KnowledgeBase(knowledge.arrays | arrays))
    cases = [
        *_from_the_sketches([label[3] for label in labels], arrays["sketch_labels"], evidence),
        *_from_the_bank(knowledge, evidence),
    ]
    return arrays | _fit(cases)


def _fit(cases: list[tuple[Array, bool]]) -> dict[str, Array]:
    rows = np.array([features for features, _ in cases])
    centre, scale = rows.mean(axis=0), rows.std(axis=0) + 0.05
    inputs = torch.from_numpy((rows - centre) / scale).float()
    targets = torch.tensor([bool(yes) for _, yes in cases]).float()
    torch.manual_seed(0)
    hidden, output = nn.Linear(rows.shape[1], _HIDDEN), nn.Linear(_HIDDEN, 1, bias=False)
    optimizer = torch.optim.Adam([*hidden.parameters(), output.weight], 0.01, weight_decay=5e-4)
    for _ in range(600):
        optimizer.zero_grad()
        loss = nn.functional.binary_cross_entropy_with_logits(
            output(hidden(inputs).tanh())[:, 0], targets
        )
        loss.backward()  # type: ignore[no-untyped-call]
        optimizer.step()
    weights = hidden.weight.detach().numpy() / scale
    return {
        "evidence_weights": weights,
        "evidence_bias": hidden.bias.detach().numpy() - weights @ centre,
        "evidence_output": output.weight.detach().numpy()[0],
    }


def _from_the_sketches(
    examples: list[Example], labels: Array, evidence: Evidence
) -> Iterator[tuple[Array, bool]]:
    """A yes and a no from each sketch, with those two hidden; then two more, with all of it."""
    draw, (sketches, _, signs) = np.random.default_rng(0), labels
    for number in np.unique(sketches):
        own = sketches == number
        sides = [np.flatnonzero(own & (signs == sign)) for sign in (1, -1)]
        for is_whole in (False, True) * all(map(len, sides)):
            pair = [draw.choice(side) for side in sides]
            hidden = own if is_whole else np.isin(np.arange(len(own)), pair)
            for keyword, question, yes in map(examples.__getitem__, pair):
                yield evidence.features(keyword, question, hidden_labels=hidden), yes


def _from_the_bank(knowledge: KnowledgeBase, evidence: Evidence) -> Iterator[tuple[Array, bool]]:
    """Written examples favour typical keywords. These are drawn at random, as a game's are.

    Each asks a wording of the bank as if it were new: half the time its whole question is hidden.
    """
    draw = np.random.default_rng(0)
    words = np.flatnonzero((knowledge.meanings > 0) & (knowledge.meanings < knowledge.labelled))
    chances = knowledge.prior({"things": 1, "places": 0, "people": 0.02})[words]
    words = draw.choice(words, 3000, p=chances / chances.sum())
    table = knowledge.answers(knowledge.meanings[words])
    columns, signs = knowledge.arrays["wording_questions"], knowledge.arrays["wording_signs"]
    for index, text in enumerate(knowledge.lines("wordings")):
        answers = table[:, columns[index]]
        sides = {True: words[answers > 0.7], False: words[answers < 0.2]}
        # Narrow questions are well served by the written examples.
        if min(map(len, sides.values())) >= 60:
            hidden = columns == columns[index] if index % 2 else np.arange(len(columns)) == index
            for yes, side in sides.items():
                for keyword in knowledge.words.texts[draw.choice(side, 2)].tolist():
                    yield evidence.features(keyword, text, hidden), yes == (signs[index] > 0)

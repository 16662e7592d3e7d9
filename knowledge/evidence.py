"""Fits how much each piece of evidence counts, for questions that are not in the bank."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np
import torch
from torch import nn

from agents.meaning.evidence import Evidence
from arena.examples import read_examples
from keywords.base import KnowledgeBase
from keywords.words import Array

_HIDDEN = 16


def fit_evidence_weights(knowledge: KnowledgeBase) -> dict[str, Array]:
    # The answerer takes negations and alternatives apart before it weighs any evidence.
    groups = read_examples(for_calibration=False)
    examples = [
        e for group in groups for e in group if not re.search(r"\b(or|not)\b|n't", e.question)
    ]
    evidence = Evidence(knowledge)
    cases = [(evidence.features(keyword, question), yes) for keyword, question, yes in examples]
    cases += _from_the_bank(knowledge, evidence)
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

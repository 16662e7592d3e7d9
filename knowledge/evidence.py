"""Fits how much each piece of evidence counts, for questions that are not in the bank."""

from __future__ import annotations

import re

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
    rows = np.array([evidence.features(example.keyword, example.question) for example in examples])
    centre, scale = rows.mean(axis=0), rows.std(axis=0) + 0.05
    inputs = torch.from_numpy((rows - centre) / scale).float()
    targets = torch.tensor([example.yes for example in examples]).float()
    torch.manual_seed(0)
    hidden, output = nn.Linear(rows.shape[1], _HIDDEN), nn.Linear(_HIDDEN, 1, bias=False)
    optimizer = torch.optim.Adam([*hidden.parameters(), output.weight], 0.01, weight_decay=2e-3)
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

"""Predicts a yes-or-no property of words from their embeddings, through a small network."""

from __future__ import annotations

import torch
from torch import nn

from keywords.words import Array

# Chosen.
_WIDTH, _RANK, _STEPS, _BATCH = 512, 4, 600, 128


def fitted_log_odds(vectors: Array, labels: Array) -> Array:
    """For the words that it is fitted on. Dropout keeps it from learning their labels by heart."""
    torch.manual_seed(0)
    body = nn.Sequential(
        nn.LayerNorm(vectors.shape[1]),
        nn.Dropout(0.2),
        nn.Linear(vectors.shape[1], _WIDTH),
        nn.GELU(),
        nn.Dropout(0.4),
        nn.Linear(_WIDTH, _RANK),
    )
    head = nn.Linear(_RANK, 1)
    network = nn.Sequential(body, head)
    inputs, targets = torch.from_numpy(vectors), torch.from_numpy(labels).float()[:, None]
    head.bias.data = targets.mean(dim=0).logit(eps=1e-4)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 3e-3, total_steps=_STEPS)
    for _ in range(_STEPS):
        batch = torch.randint(len(inputs), (_BATCH,))
        optimizer.zero_grad()
        loss = nn.functional.binary_cross_entropy_with_logits(
            network(inputs[batch]), targets[batch]
        )
        loss.backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        schedule.step()
    with torch.inference_mode():
        log_odds: Array = network.eval()(inputs)[:, 0].numpy()
    return log_odds

"""Predicts a property of words from their embeddings, through a small network."""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import nn

from keywords.words import Array

_RANK, _STEPS = 64, 6000


@dataclass(frozen=True)
class Probe:
    """Log-odds are `factors(vectors) @ loadings + bias`, so a word costs only its factors."""

    network: nn.Sequential
    loadings: Array
    bias: Array

    @torch.inference_mode()
    def factors(self, vectors: Array) -> Array:
        result: Array = self.network(torch.from_numpy(vectors)).numpy()
        return result

    def log_odds(self, vectors: Array) -> Array:
        result: Array = self.factors(vectors) @ self.loadings + self.bias
        return result


def fit_probe(vectors: Array, labels: Array, rank: int = _RANK, effort: float = 1) -> Probe:
    """A label may be NaN, for unknown."""
    steps = int(_STEPS * effort)
    torch.manual_seed(0)
    body = nn.Sequential(
        nn.LayerNorm(vectors.shape[1]),
        nn.Dropout(0.2),
        nn.Linear(vectors.shape[1], 512),
        nn.GELU(),
        nn.Dropout(0.4),
        nn.Linear(512, rank),
    )
    head = nn.Linear(rank, labels.shape[1])
    inputs, targets = torch.from_numpy(vectors), torch.from_numpy(labels).float()
    head.bias.data = targets.nanmean(dim=0).logit(eps=1e-4)
    known, targets = targets.isfinite().float(), targets.nan_to_num()
    optimizer = torch.optim.AdamW([*body.parameters(), *head.parameters()], weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 3e-3, total_steps=steps)
    for _ in range(steps):
        batch = torch.randint(len(inputs), (128,))
        optimizer.zero_grad()
        loss = nn.functional.binary_cross_entropy_with_logits(
            head(body(inputs[batch])), targets[batch], known[batch]
        )
        loss.backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        schedule.step()
    return Probe(body.eval(), head.weight.detach().numpy().T, head.bias.detach().numpy())

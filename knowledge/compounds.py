"""The open tail: which modifiers and heads make plausible compounds that nobody listed."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from keywords.words import Array
from knowledge.embedding import Embedder
from knowledge.prior import Form

_MODIFIERS, _HEADS, _RANK = 12000, 3000, 48
# A word that stands alone may still enter a compound, though less readily.
_ALONE = 0.12


@dataclass(frozen=True)
class Tail:
    """P(head | modifier) is proportional to exp(the head's log weight + their vectors' product)."""

    modifiers: dict[str, float]
    heads: list[str]
    head_meanings: list[int]
    head_log_weights: Array
    modifier_vectors: Array
    head_vectors: Array


def fit_tail(forms: list[Form], written: int, embed: Embedder) -> Tail:
    modifiers: dict[str, float] = defaultdict(float)
    heads: dict[str, float] = defaultdict(float)
    # The likeliest thing that ends in a head stands for it: a "dispenser" is a soap dispenser.
    typical: dict[str, int] = {}
    pairs = []
    things = sorted((form for form in forms if form.category == "things"), key=lambda f: f.weight)
    for text, meaning, _, weight in things:
        modifier, _, head = text.rpartition(" ")
        # New compounds come from words that make many, not from those in one famous compound.
        weight = min(weight, 2e-5) * (1 if modifier else _ALONE)
        modifiers[(modifier or head).split()[0]] += weight
        heads[head] += weight
        typical[head] = meaning
        if modifier and meaning <= written and weight > 5e-6:
            pairs.append((modifier.split()[-1], head))
    modifiers, heads = _heaviest(modifiers, _MODIFIERS), _heaviest(heads, _HEADS)
    log_weights = np.log(list(heads.values())).astype(np.float32)
    left, right = ({word: i for i, word in enumerate(words)} for words in (modifiers, heads))
    seen = [
        (left[modifier], right[head])
        for modifier, head in pairs
        if modifier in left and head in right
    ]
    vectors = _fit_affinity(embed(list(modifiers)), embed(list(heads)), log_weights, seen)
    return Tail(modifiers, list(heads), [typical[head] for head in heads], log_weights, *vectors)


def _fit_affinity(
    modifiers: Array, heads: Array, log_weights: Array, seen: list[tuple[int, int]]
) -> tuple[Array, Array]:
    """Learns from the written compounds which kinds of head follow which kinds of modifier."""
    torch.manual_seed(0)
    left, right = (torch.from_numpy(v - v.mean(axis=0)) * 4 for v in (modifiers, heads))
    maps = nn.ModuleList(
        nn.Sequential(nn.Dropout(0.3), nn.Linear(left.shape[1], _RANK)) for _ in "lr"
    )
    optimizer = torch.optim.AdamW(maps.parameters(), 3e-3, weight_decay=0.3)
    pairs, bias = torch.tensor(seen), torch.from_numpy(log_weights)
    for _ in range(400):
        modifier, head = pairs[torch.randint(len(pairs), (512,))].T
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(maps[0](left[modifier]) @ maps[1](right).T + bias, head)
        loss.backward()  # type: ignore[no-untyped-call]
        optimizer.step()
    maps.eval()
    # Softened, since the compounds that nobody listed are the less expected ones.
    return 0.8 * maps[0](left).detach().numpy(), maps[1](right).detach().numpy()


def _heaviest(weights: dict[str, float], count: int) -> dict[str, float]:
    """In alphabetical order, as shares of their total."""
    kept = sorted(weights, key=weights.__getitem__, reverse=True)[:count]
    total = sum(weights[word] for word in kept)
    return {word: weights[word] / total for word in sorted(kept)}

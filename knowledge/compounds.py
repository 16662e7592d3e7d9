"""The open tail: which modifiers and heads make plausible compounds that nobody listed."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from torch import nn

from keywords.base import UNKNOWN, KnowledgeBase
from keywords.words import Array
from knowledge.embedding import Embedder
from knowledge.prior import Form

# These are all chosen. The commonest first and last words, and the size of their fitted vectors.
_MODIFIERS, _HEADS, _RANK = 12000, 3000, 48
# A word that stands alone may still enter a compound, though less readily.
_ALONE = 0.12
# What a first word carries over is fitted on the compounds among so many of the likeliest things.
_EXAMPLES = 20_000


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


def modifier_arrays(knowledge: KnowledgeBase) -> dict[str, Array]:
    """Each stem's meaning, and how far a modifier's yes carries over, for each question.

    That is far for "Is it made of fabric?" and not at all for "Is it an animal?". It is fitted by
    least squares, on the labelled compounds whose two words are labelled too.
    """

    @cache
    def meaning(text: str) -> int:
        word = knowledge.find(text)
        return UNKNOWN if word is None else int(knowledge.meanings[word])

    things = {"things": 1, "places": 0, "people": 0}
    compounds = knowledge.words.texts[knowledge.likeliest_labelled(things, _EXAMPLES)].tolist()
    triples = [[text, *text.split()] for text in compounds if len(text.split()) == 2]
    rows = np.array([list(map(meaning, triple)) for triple in triples]).reshape(-1, 3)
    rows = rows[((rows > UNKNOWN) & (rows < knowledge.labelled)).all(axis=1)]
    whole, modifier, head = (knowledge.answers(column) for column in rows.T)
    room = (1 - head) * np.maximum(modifier - knowledge.usual, 0)
    # The 1 keeps a question with few examples near 0.
    carried = (room * (whole - head)).sum(axis=0) / (np.square(room).sum(axis=0) + 1)
    stems = knowledge.words.texts[knowledge.stems].tolist()
    return {
        "stem_meanings": np.array([meaning(stem.strip()) for stem in stems], np.int32),
        "carried": carried.clip(0, 1).astype(np.float32),
    }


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

"""Distils the sentence encoder into the static token vectors of keywords/encoder.py."""

from __future__ import annotations

import re

import numpy as np
import torch
from torch import nn

from keywords.base import as_lines
from keywords.encoder import Encoder, unit
from keywords.words import Array
from knowledge.embedding import Embedder

# Chosen, to keep the encoder's file small and its fit quick.
DIMENSIONS, _STEPS, _BATCH = 128, 600, 2048


def distil(texts: list[str], described: list[str], embed: Embedder) -> dict[str, Array]:
    """Token vectors whose sums point as `texts` do, and the vectors of `described` beside them."""
    pieces = [piece for piece in embed.pieces() if re.fullmatch(r"(##)?[a-z0-9]+", piece)]
    texts = sorted({*texts, *(piece for piece in pieces if piece[0] != "#")})
    targets = embed(texts)
    centre = targets.mean(axis=0)
    targets -= centre
    axes = np.linalg.eigh(targets.T @ targets)[1][:, -DIMENSIONS:]

    def projected(chosen: list[str]) -> Array:
        return unit((embed(chosen) - centre) @ axes)

    start = projected([piece.removeprefix("##") for piece in pieces])
    rows = list(map(Encoder(pieces, start).tokens, texts))
    # Rarer tokens start longer, so that they count for more in a sum.
    counts = np.bincount([token for row in rows for token in row], minlength=len(pieces))
    start *= (1000 / (1000 + counts))[:, None] ** 0.5
    vectors = _fit(start, rows, unit(targets @ axes))
    return {
        "pieces": as_lines(pieces),
        "piece_vectors": small_integers(vectors),
        "meaning_vectors": small_integers(np.vstack([np.zeros(DIMENSIONS), projected(described)])),
    }


def _fit(start: Array, rows: list[list[int]], targets: Array) -> Array:
    torch.manual_seed(0)
    table = nn.Parameter(torch.from_numpy(start))
    optimizer = torch.optim.Adam([table], 0.003)
    for _ in range(_STEPS):
        batch = torch.randint(len(rows), (_BATCH,)).tolist()
        tokens = torch.tensor([token for index in batch for token in rows[index]])
        starts = torch.tensor([0, *(len(rows[index]) for index in batch[:-1])]).cumsum(0)
        sums = nn.functional.embedding_bag(tokens, table, starts, mode="sum")
        optimizer.zero_grad()
        loss = -nn.functional.cosine_similarity(sums, torch.from_numpy(targets[batch])).mean()
        loss.backward()  # type: ignore[no-untyped-call]
        optimizer.step()
    return table.detach().numpy()


def small_integers(vectors: Array) -> Array:
    """About four bits a number, once compressed. Only directions matter."""
    result: Array = np.round(vectors * (3.5 / vectors.std())).clip(-127, 127).astype(np.int8)
    return result

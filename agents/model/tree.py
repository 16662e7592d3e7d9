"""Lays sequences of tokens out as one tree, so that a beginning they share is computed once.

Each token attends only to its ancestors, so the model's output is that of the sequences one by one.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch

_ROOT = -1


class TokenTree:
    def __init__(self) -> None:
        self.tokens: list[int] = []
        self.parents: list[int] = []
        self._nodes: dict[tuple[int, int], int] = {}

    def size_with(self, tokens: Sequence[int]) -> int:
        """How many nodes it would have after `add`."""
        node, known = _ROOT, 0
        while known < len(tokens) and (node, tokens[known]) in self._nodes:
            node, known = self._nodes[node, tokens[known]], known + 1
        return len(self.tokens) + len(tokens) - known

    def add(self, tokens: Sequence[int]) -> list[int]:
        """Each token's node."""
        path = [_ROOT]
        for token in tokens:
            if (path[-1], token) not in self._nodes:
                self._nodes[path[-1], token] = len(self.tokens)
                self.tokens.append(token)
                self.parents.append(path[-1])
            path.append(self._nodes[path[-1], token])
        return path[1:]


def tree_inputs(
    tokens: Sequence[int], parents: Sequence[int], dtype: torch.dtype, cached: int = 0
) -> dict[str, torch.Tensor]:
    """A model's arguments, for a tree that continues `cached` tokens.

    The mask takes the place of any sliding window, so no sequence may be longer than that.
    """
    sees = np.eye(len(tokens), cached + len(tokens), cached, dtype=bool)
    sees[:, :cached] = True
    for node, parent in enumerate(parents):
        if parent != _ROOT:
            sees[node] |= sees[parent]
    mask = torch.zeros(sees.shape, dtype=dtype)
    mask.masked_fill_(torch.from_numpy(~sees), torch.finfo(dtype).min)
    return {
        "input_ids": torch.tensor([tokens]),
        "position_ids": torch.from_numpy(sees.sum(axis=1) - 1)[None],
        "attention_mask": mask[None, None],
    }

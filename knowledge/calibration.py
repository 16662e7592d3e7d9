"""Turns all that is known of a cell into the chance that an independent answerer says yes.

The log-odds are a weighted sum: of the completed row's, of the written label, and of the played
answers. The weights depend on the kind of cell, and each question has a scale and an offset of its
own, so one that people disagree on stays near even. All are fitted on played answers that were kept
from the completion.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from keywords.words import Array
from knowledge.labels import Labels, Votes, Written

# Where the fit starts, and stays if there are few played answers: the weights of `_terms`, for each
# kind of cell, first without played answers and then with them. Rounded from a fit on twentyq's.
_START = [
    [[1.0, 0.0, 0.0, 0.0], [0.7, -0.3, 0.0, 0.0], [0.5, 0.3, 1.9, 0.0]],
    [[0.4, 0.0, 0.0, 2.5], [0.4, 0.0, 0.0, 2.5], [0.2, 0.0, 0.7, 2.5]],
]
# The pull towards the start, and towards a question's scale of 1 and offset of 0: the inverse
# variances of a normal prior. Chosen.
_PULL, _QUESTION_SCALE_PULL, _QUESTION_OFFSET_PULL = 5.0, 25.0, 10.0


class Cells(NamedTuple):
    """Arrays of one shape."""

    log_odds: Array
    """Of the completed row."""
    written: Array
    kinds: Array
    counts: Array
    leads: Array
    columns: Array


@dataclass(frozen=True)
class Calibration:
    weights: torch.Tensor
    """[has played answers, kind of written label, term]"""
    log_scales: torch.Tensor
    offsets: torch.Tensor

    def log_odds(self, cells: Cells) -> torch.Tensor:
        is_played, kinds, columns = (
            torch.from_numpy(part.astype(np.int64))
            for part in (cells.counts > 0, cells.kinds, cells.columns)
        )
        total = (self.weights[is_played, kinds] * _terms(cells)).sum(dim=-1)
        return total * self.log_scales[columns].exp() + self.offsets[columns]

    def of_unlabelled(self, loadings: Array, bias: Array) -> tuple[Array, Array]:
        """The completion's loadings and bias, calibrated for words of which nothing is known."""
        slope, offset = self.weights[0, Written.NOTHING, :2].tolist()
        scales = self.log_scales.exp().numpy()
        return loadings * slope * scales, (bias * slope + offset) * scales + self.offsets.numpy()


def fit_calibration(log_odds: Array, labels: Labels, seen: Votes, unseen: Votes) -> Calibration:
    """`log_odds` is the completion of each cell in `unseen`, by a network that had only `seen`."""
    at = unseen.rows, unseen.columns
    counts, leads = seen.tally(labels.written.shape)
    cells = Cells(log_odds, labels.written[at], labels.kinds[at], counts[at], leads[at], at[1])
    start, questions = torch.tensor(_START), labels.written.shape[1]
    parameters = [start.clone(), torch.zeros(questions), torch.zeros(questions)]
    fitted = Calibration(*(tensor.requires_grad_() for tensor in parameters))
    optimizer = torch.optim.LBFGS(parameters, max_iter=150, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        misfit = torch.nn.functional.binary_cross_entropy_with_logits(
            fitted.log_odds(cells), torch.from_numpy(unseen.values), reduction="sum"
        )
        strain = (
            _PULL * (fitted.weights - start).square().sum()
            + _QUESTION_SCALE_PULL * fitted.log_scales.square().sum()
            + _QUESTION_OFFSET_PULL * fitted.offsets.square().sum()
        )
        total = misfit + strain / 2
        total.backward()  # type: ignore[no-untyped-call]
        return total

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    return Calibration(*(tensor.detach() for tensor in parameters))


def _terms(cells: Cells) -> torch.Tensor:
    """[..., term]: the completion's log-odds, 1, the written label, and the played answers."""
    written = np.where(cells.kinds == Written.NAMED, 2 * cells.written - 1, 0)
    # Two answers that agree count for less than twice one, since both are by the same model.
    played = cells.leads / np.sqrt(np.maximum(cells.counts, 1))
    terms = np.stack([cells.log_odds, np.ones_like(cells.log_odds), written, played], axis=-1)
    return torch.from_numpy(terms.astype(np.float32))

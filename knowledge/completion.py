"""Completes each word's row of the table, from its description and from the cells that are known.

A small network is shown a word with some of its cells hidden, and learns to predict those.
"""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

from arena import Track, untracked
from arena.models.cache import cache_file
from keywords.words import Array
from knowledge.labels import Labels, Votes, Written

# These numbers are all chosen.
_WIDTH, _RANK, _STEPS, _BATCH, _RATE, _DECAY = 640, 96, 7000, 128, 3e-3, 0.1
# What a written label counts for, beside a played answer.
_WEIGHTS = {Written.NOTHING: 0.0, Written.UNNAMED: 0.15, Written.NAMED: 0.3}
# The share of words that are shown without their written labels, as most words are. Of the other
# cells that are known, so many are hidden.
_BARE, _HIDDEN = 0.5, 0.5
# Off the games' paths nearly every answer is no, and is never played. For a word without written
# labels, only this says so.
_UNKNOWN_WEIGHT = 0.001


@dataclass(frozen=True)
class Completion:
    """The log-odds of a yes are `factors @ loadings + bias`, so a word costs only its factors."""

    network: nn.Sequential
    loadings: Array
    bias: Array

    @torch.inference_mode()
    def factors(self, features: Array, labels: Labels, votes: Votes) -> Array:
        """[word, factor]. The words that have labels come first."""
        written, played = _signs(labels, votes)
        rows = []
        for first in range(0, len(features), 4096):
            block = slice(first, first + 4096)
            cells = torch.zeros(len(features[block]), len(self.bias))
            known = _merged(written[block], played[block])
            cells[: len(known)] = known
            rows.append(self.network(torch.hstack([torch.from_numpy(features[block]), cells])))
        factors: Array = torch.vstack(rows).numpy()
        return factors


def fit_completion(
    features: Array, labels: Labels, votes: Votes, track: Track = untracked
) -> Completion:
    """`votes` are those of the labels' that it may learn from. The same fit is made only once."""
    torch.manual_seed(0)
    inputs = torch.from_numpy(features)
    lessons = [
        tensor[: labels.known]
        for tensor in (inputs, *_signs(labels, votes), *_targets(labels, votes))
    ]
    questions = labels.written.shape[1]
    body = nn.Sequential(
        nn.Dropout(0.1),
        nn.Linear(inputs.shape[1] + questions, _WIDTH),
        nn.GELU(),
        nn.Dropout(0.3),
        nn.Linear(_WIDTH, _RANK),
    )
    head = nn.Linear(_RANK, questions)
    whole, path = nn.Sequential(body, head), cache_file("completion.pt")
    # The features are compared roughly, since their last bits vary with the number of other words.
    sums = lessons[0].sum(dim=1)
    key = hashlib.sha256(Path(__file__).read_bytes() + str(_STEPS).encode())
    for tensor in lessons[1:]:
        key.update(tensor.numpy().tobytes())
    stored = torch.load(path) if path.is_file() else {}
    if stored.get("key") == key.hexdigest() and torch.allclose(stored["sums"], sums, atol=0.01):
        whole.load_state_dict(stored["weights"])
    else:
        _train(body, head, lessons, track)
        draft = path.with_suffix(f".{os.getpid()}")
        torch.save({"key": key.hexdigest(), "sums": sums, "weights": whole.state_dict()}, draft)
        draft.replace(path)
    return Completion(body.eval(), head.weight.detach().numpy().T, head.bias.detach().numpy())


def _train(body: nn.Module, head: nn.Linear, lessons: list[torch.Tensor], track: Track) -> None:
    inputs, written, played, targets, weights = lessons
    head.bias.data = ((weights * targets).sum(0) / weights.sum(0)).logit(eps=1e-4)
    parameters = [*body.parameters(), *head.parameters()]
    optimizer = torch.optim.AdamW(parameters, weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, total_steps=_STEPS)
    for _ in track("Fitting the table", range(_STEPS)):
        batch = torch.randint(len(targets), (_BATCH,))
        is_hidden = torch.rand(_BATCH, targets.shape[1]) < 2 * _HIDDEN * torch.rand(_BATCH, 1)
        is_bare = torch.rand(_BATCH, 1) < _BARE
        shown = _merged(written[batch].masked_fill(is_bare, 0), played[batch])
        shown = shown.masked_fill(is_hidden, 0)
        log_odds = head(body(torch.hstack([inputs[batch], shown])))
        loss = nn.functional.binary_cross_entropy_with_logits(
            log_odds, targets[batch], weights[batch].masked_fill(shown != 0, 0)
        )
        optimizer.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        schedule.step()


def _signs(labels: Labels, votes: Votes) -> tuple[torch.Tensor, torch.Tensor]:
    """The written labels and the played answers: 1 for a yes, -1 for a no, and 0 for neither."""
    # Only written yeses, since a written no is mostly one that goes without saying.
    written = np.where(labels.kinds == Written.NAMED, labels.written, 0)
    _, leads = votes.tally(written.shape)
    return torch.from_numpy(written), torch.from_numpy(leads).sign()


def _merged(written: torch.Tensor, played: torch.Tensor) -> torch.Tensor:
    # The written yeses are many, and would drown the description.
    return torch.where(played != 0, played.float(), 0.5 * written)


def _targets(labels: Labels, votes: Votes) -> tuple[torch.Tensor, torch.Tensor]:
    """[word, question]: the chance of a yes, and how much that counts."""
    counts, leads = votes.tally(labels.written.shape)
    weights = np.array([_WEIGHTS[kind] for kind in Written], np.float32)[labels.kinds]
    weights = np.maximum(weights, _UNKNOWN_WEIGHT)
    played = 0.5 + 0.5 * leads.astype(np.float32) / np.maximum(counts, 1)
    targets = np.where(counts > 0, played, labels.written)
    return torch.from_numpy(targets), torch.from_numpy(np.where(counts > 0, 1, weights))

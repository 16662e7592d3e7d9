"""The small network that weighs the evidence on a claim. knowledge/evidence.py fits it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple


class Features(NamedTuple):
    """Arrays in play, and tensors with a first axis of claims in training."""

    claim: Any
    """[feature]"""
    words: Any
    """[word, feature]. The first feature is 1, or 0 in a row that is only padding."""


def log_odds(weights: Mapping[str, Any], features: Features) -> Any:
    """Each word's features are mixed, then summed over the words, then mixed with the claim's."""
    is_word = features.words[..., :1]
    of_claim = (features.claim @ weights["context"])[..., None, :]
    words = ((features.words @ weights["word"] + of_claim).clip(min=0) * is_word).sum(-2)
    mean = words / is_word.sum(-2).clip(min=1)
    hidden = features.claim @ weights["claim"] + words @ weights["sum"] + mean @ weights["mean"]
    return hidden.clip(min=0) @ weights["output"] + features.claim @ weights["direct"]

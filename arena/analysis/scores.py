"""Scores and paired differences, each with a 95% interval."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy.special import ndtri, stdtrit

from agents.rules import ROUNDS
from arena.runs.records import Record

Summary = dict[str, Any]
Z = float(ndtri(0.975))


def summarize_games(records: Iterable[Record]) -> Summary:
    rows = [(r["score"], r["fallbacks"], bool(r["forfeit"])) for r in records]
    rewards, fallbacks, forfeits = zip(*rows, strict=True)
    return {
        "games": len(rewards),
        **share_of("solved", [reward > 0 for reward in rewards]),
        **mean_of("mean_reward", rewards, (0, ROUNDS)),
        "fallbacks": sum(fallbacks),
        "forfeits": sum(forfeits),
    }


def summarize_answers(records: Iterable[Record]) -> Summary:
    rows = [(r["score"], r["expected"], r["fallbacks"], bool(r["forfeit"])) for r in records]
    right, expected, fallbacks, forfeits = map(np.array, zip(*rows, strict=True))
    on = {word: right[expected == word] for word in ("yes", "no")}
    return {
        "answers": len(right),
        **share_of("accuracy", right.tolist()),
        **{f"accuracy_on_{w}": float(part.mean()) if len(part) else None for w, part in on.items()},
        "fallbacks": int(fallbacks.sum()),
        "forfeits": int(forfeits.sum()),
    }


def paired(name: str, a: Sequence[float], b: Sequence[float], most: float) -> Summary:
    """B less A, over the same items."""
    difference = mean_of("difference", np.subtract(b, a, dtype=float).tolist(), (-most, most))
    return {name: {"a": float(np.mean(a)), "b": float(np.mean(b)), **difference}}


def share_of(name: str, successes: Sequence[bool]) -> Summary:
    count, total = int(sum(successes)), len(successes)
    return {name: count / total, f"{name}_interval": _wilson(count, total)}


def mean_of(name: str, values: Sequence[float], bounds: tuple[float, float]) -> Summary:
    """Student's t interval, kept within the possible values."""
    mean, count = float(np.mean(values)), len(values)
    if min(values) == max(values):
        # No spread is not certainty: a share of all cases too small to have shown up in so few
        # could still lie at either bound. That share is the top of Wilson's interval for 0.
        margins = (np.array(bounds) - mean) * _wilson(0, count)[1]
    else:
        error = np.std(sorted(values), ddof=1) / count**0.5
        margins = stdtrit(count - 1, [0.025, 0.975]) * error
    return {name: mean, f"{name}_interval": np.clip(mean + margins, *bounds).tolist()}


def _wilson(count: int, total: int) -> list[float]:
    """scipy.stats has this, and takes a second to import."""
    margin = Z * (count * (total - count) / total + Z**2 / 4) ** 0.5
    ends = (count + Z**2 / 2 + np.array([-margin, margin])) / (total + Z**2)
    return list(ends.clip(0, 1).tolist())

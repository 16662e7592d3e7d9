"""Gaussian ratings, as on Kaggle's ladder, and pairings of similar skill."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random
from typing import Any

from openskill.models import ThurstoneMostellerFull

# Kaggle publishes only the 600. The others are one competitor's fit, and a margin for draws.
# That fit is TrueSkill's, which counts beta once for each of four players where openskill counts it
# once for each team, and which has no gamma to slow the fall of sigma.
_MODEL = ThurstoneMostellerFull(
    mu=600, sigma=300, beta=150 * 2**0.5, tau=3, epsilon=5, gamma=lambda *_: 1.0
)


class Ladder:
    def __init__(self) -> None:
        self._ratings: dict[str, Any] = defaultdict(_MODEL.rating)
        self._results: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, seats: Sequence[str], rewards: Sequence[int | None]) -> None:
        """Only win, loss or tie counts. Whoever forfeits loses to all the others."""
        if None in rewards:
            out = [name for name, reward in zip(seats, rewards, strict=True) if reward is None]
            sides, scores = [[name for name in seats if name not in out], out], [1, 0]
        else:
            sides, scores = [list(seats[:2]), list(seats[2:])], [rewards[0] or 0, rewards[2] or 0]
        for side, own, other in zip(sides, scores, reversed(scores), strict=True):
            result = "won" if own > other else "tied" if own == other else "lost"
            for name in side:
                self._results[name]["forfeited" if None in rewards and not own else result] += 1
        if None in rewards:
            # One against one, since a side's skill is the sum of its members'.
            duels = [[[winner], [loser]] for winner in sides[0] for loser in sides[1]]
        else:
            duels = [sides]
        for duel in duels:
            self._rate(duel, scores)

    def pair(self, entrants: Sequence[str], count: int, draw: Random) -> list[list[str]]:
        """Tables of four, in seat order."""
        played = Counter({name: self._results[name].total() for name in entrants})
        tables = []
        for _ in range(count):
            host = min(entrants, key=lambda name: (played[name], draw.random()))
            ratings = ((name, self._ratings[name]) for name in entrants)
            skill = {name: draw.gauss(rating.mu, rating.sigma + 30) for name, rating in ratings}
            nearest = sorted(entrants, key=lambda name: abs(skill[name] - skill[host]))
            tables.append(draw.sample(nearest[:4], 4))
            played.update(tables[-1])
        return tables

    def table(self) -> list[dict[str, Any]]:
        rows = [
            {"agent": name, "rating": self._ratings[name].mu, "sigma": self._ratings[name].sigma}
            | {result: counts[result] for result in ("won", "tied", "lost", "forfeited")}
            for name, counts in self._results.items()
        ]
        return sorted(rows, key=lambda row: -row["rating"])

    def _rate(self, sides: list[list[str]], scores: list[int]) -> None:
        before = [[self._ratings[name] for name in side] for side in sides]
        after = _MODEL.rate(
            [[_MODEL.rating(old.mu, old.sigma) for old in side] for side in before],
            ranks=[float(score < max(scores)) for score in scores],
        )
        for side, ratings in zip(sides, after, strict=True):
            self._ratings.update(zip(side, ratings, strict=True))

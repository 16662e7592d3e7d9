"""Finds the likely keywords that no question tells apart."""

from __future__ import annotations

import numpy as np

from knowledge.source import NO, YES, Source

# The least familiarity, from 1 to 5, of a thing that is worth a question of its own. Chosen.
_LIKELY = 3


def inseparable(source: Source) -> list[list[str]]:
    """Sets of familiar things among which no question gets both a yes and a no."""
    members = [m for m in source.labelled if m.category == "things" and m.familiarity >= _LIKELY]
    labels = np.array([[m.labels.get(name, NO) for name in source.questions] for m in members])
    splits = (labels == YES).astype(np.float32) @ (labels == NO).astype(np.float32).T
    alike = (splits + splits.T) == 0
    sets = []
    for index in range(len(members)):
        if len(found := np.flatnonzero(alike[index])) > 1:
            sets.append([members[other].title for other in found])
            alike[found] = alike[:, found] = False
    return sets

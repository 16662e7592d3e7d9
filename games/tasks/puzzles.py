"""Makes logic grid puzzles that have exactly one solution."""

from __future__ import annotations

from itertools import permutations, product
from random import Random

import numpy as np

from arena.runs.records import Record

_TRAITS = {
    "keeps": ("a cat", "a parrot", "a tortoise", "a rabbit"),
    "drinks": ("tea", "milk", "cocoa", "lemonade"),
    "plays": ("the flute", "the drums", "the cello", "the piano"),
    "grows": ("roses", "beans", "tulips", "pumpkins"),
}
_RELATIONS = {
    "is": lambda gap: gap == 0,
    "is not": lambda gap: gap != 0,
    "lives directly left of": lambda gap: gap == 1,
    "lives somewhere left of": lambda gap: gap > 0,
    "lives next to": lambda gap: abs(gap) == 1,
}


def make_puzzle(draw: Random) -> Record:
    """In the original's format. True clues are drawn until only one arrangement is left."""
    houses, verbs = draw.randint(3, 4), draw.sample(sorted(_TRAITS), draw.randint(2, 3))
    traits = [f"{verb} {thing}" for verb in verbs for thing in _TRAITS[verb][:houses]]
    # Each row gives every trait's house.
    worlds = np.array(list(product(permutations(range(1, houses + 1)), repeat=len(verbs))))
    worlds = worlds.reshape(len(worlds), -1)
    truth, asked, clues = (
        worlds[draw.randrange(len(worlds))],
        draw.randrange(len(traits)),
        list[str](),
    )
    while len(worlds) > 1:
        a, b = draw.sample(range(len(traits)), 2)
        relation, holds = draw.choice(list(_RELATIONS.items()))
        if a != asked and draw.random() < 0.15:
            clue, kept = f"lives in house {truth[a]}", worlds[:, a] == truth[a]
        elif holds(truth[b] - truth[a]):  # type: ignore[no-untyped-call]
            clue = f"{relation} the person who {traits[b]}"
            kept = holds(worlds[:, b] - worlds[:, a])  # type: ignore[no-untyped-call]
        else:
            continue
        if not kept.all():
            clues.append(f"{len(clues) + 1}. The person who {traits[a]} {clue}.")
            worlds = worlds[kept]
    lines = [
        f"{houses} houses stand in a row, numbered from 1 on the left. One person lives in each.",
        *(
            f"Each {verb} a different one of: {', '.join(_TRAITS[verb][:houses])}."
            for verb in verbs
        ),
        *clues,
        f"In which house is the person who {traits[asked]}?",
    ]
    return {"inputs": "\n".join(lines), "targets": [str(truth[asked])]}

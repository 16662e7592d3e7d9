"""Plays every keyword as the secret, to find the cells of the table on which its game turns.

The guesser takes some 10 ms a move, which would be hours for the whole vocabulary. This player
values a question by the same formula, but knows its partner, and plays all the games at once: those
that have had the same answers share their moves.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from agents.guesser.information import Channel
from agents.rules import ROUNDS
from keywords.words import Array

# A question is valued on so many keywords, drawn from the belief. Chosen for speed.
_SAMPLE = 250


def played_cells(
    table: Array, prior: Array, secrets: Array, partner: Channel, seed: int
) -> Iterator[tuple[int, Array]]:
    """Each question that is asked, as its column, with the rows of the secrets it is asked about.

    `table[row, column]` is the chance of a yes, and each answer is drawn with that chance.
    `partner` has one skill, and a column for each question.
    """
    draw = np.random.default_rng(seed)
    chance_of_yes = (partner.if_false + (partner.if_true - partner.if_false) * table).T.copy()
    games = [(secrets, prior.astype(np.float32), list[int]())]
    while games:
        playing, belief, asked = games.pop()
        column = _best_question(table, belief, partner, asked)
        yield column, playing
        says_yes = draw.random(len(playing)) < table[playing, column]
        for answer, chance in ((True, chance_of_yes[column]), (False, 1 - chance_of_yes[column])):
            after = belief * chance
            guess = after.argmax()
            after[guess] = 0
            unsolved = playing[(says_yes == answer) & (playing != guess)]
            if len(unsolved) and len(asked) + 1 < ROUNDS:
                games.append((unsolved, after / after.sum(), [*asked, column]))


def _best_question(table: Array, belief: Array, partner: Channel, asked: list[int]) -> int:
    passed = belief.cumsum()
    places = (np.arange(_SAMPLE, dtype=np.float32) + 0.5) * (passed[-1] / _SAMPLE)
    rows, counts = np.unique(passed.searchsorted(places), return_counts=True)
    bits = partner.information((counts / _SAMPLE).astype(np.float32)[None], table[rows])
    bits[asked] = -np.inf
    return int(bits.argmax())

"""The kinds of partner that the guesser believes in, and how each answers each kind of question."""

from __future__ import annotations

from enum import IntEnum

import numpy as np

from agents import spelling


class Family(IntEnum):
    HANDSHAKE = 0
    ORDER = 1
    """Alphabetical order, long lists, and whatever else needs code to answer."""
    EASY = 2
    """Initials and short lists, which a language model can answer."""
    MEANING = 3


SHORT_LIST = 5

# (P(yes) when the truth is yes, P(yes) when it is no). None is 0 or 1: no answer is final.
_EXACT, _SHAKY, _FAIR, _COIN = (0.998, 0.002), (0.95, 0.05), (0.88, 0.09), (0.5, 0.5)
_YES, _NO = (0.99, 0.99), (0.01, 0.01)

_KINDS = {
    # name: (prior, handshake, order, easy, meaning)
    "speller": (0.34, (0.94, 0.94), _EXACT, _EXACT, _FAIR),
    "speller only": (0.10, _YES, _EXACT, _EXACT, _NO),
    "shaky speller": (0.07, _SHAKY, _SHAKY, _SHAKY, _FAIR),
    # Some accept the handshake all the same: false friends.
    "plain": (0.42, (0.23, 0.23), _COIN, _FAIR, _FAIR),
    "always yes": (0.02, _YES, _YES, _YES, _YES),
    "always no": (0.03, _NO, _NO, _NO, _NO),
    "coin": (0.02, _COIN, _COIN, _COIN, _COIN),
}
PRIOR = np.array([kind[0] for kind in _KINDS.values()])
# Each indexed by [kind, family].
HIT, FALSE_ALARM = np.moveaxis(np.array([kind[1:] for kind in _KINDS.values()], "f4"), -1, 0)


def family_of(predicate: spelling.Predicate | None) -> Family:
    match predicate:
        case None:
            return Family.MEANING
        case spelling.Handshake():
            return Family.HANDSHAKE
        case spelling.StartsWith():
            return Family.EASY
        case spelling.OneOf(entries) if len(entries) <= SHORT_LIST:
            return Family.EASY
    return Family.ORDER

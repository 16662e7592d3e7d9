"""How likely each spelling of each name is to be the keyword."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from wordfreq import zipf_frequency

from keywords.base import sigmoid
from keywords.words import Array
from knowledge.meanings import MAX_LENGTH, Meaning
from knowledge.probe import fitted_log_odds

# These are all chosen; `twentyq knowledge coverage` shows what a change costs in bits. Each
# category's share for (written words, WordNet's); things leave the rest to compounds.
_SHARES = {"things": (0.83, 0.06), "places": (0.9, 0.1), "people": (0.85, 0.15)}
COMPOUND_SHARE = 1 - sum(_SHARES["things"])
# The weights of a name's other number, and of its two words run together, beside its own.
_PLURAL, _RESPACED = 0.1, 0.02
# A keyword list has each thing once, however often people think of it.
FLATTENING = 0.8
# So that a word of WordNet's that is like no written one can still be found.
_LEAST_LIKENESS = 0.003


class Form(NamedTuple):
    text: str
    meaning: int
    category: str
    weight: float


def weighted_forms(meanings: list[Meaning], vectors: Array) -> list[Form]:
    """A form's meaning counts from 1, after UNKNOWN."""
    is_written = np.array([any(meaning.weights.values()) for meaning in meanings])
    # The written words are the ones that people pick, so their neighbours are likelier too.
    likeness = sigmoid(fitted_log_odds(vectors, is_written)) + _LEAST_LIKENESS
    pools: dict[tuple[str, bool], dict[tuple[str, int], float]] = defaultdict(
        lambda: defaultdict(float)
    )
    for index, meaning in enumerate(meanings):
        pool = pools[meaning.category, bool(is_written[index])]
        for name, written in meaning.weights.items():
            weight = written**FLATTENING or likeness[index] * _commonness(name)
            varies = meaning.category == "things" and (written or weight > 2)
            for text, share in _spellings(name) if varies else [(name, 1.0)]:
                if len(text) <= MAX_LENGTH:
                    pool[text, index + 1] += weight * share
    forms = []
    for (category, written), pool in pools.items():
        scale = _SHARES[category][not written] / sum(pool.values())
        forms += [Form(*form, category, weight * scale) for form, weight in pool.items()]
    return forms


def _commonness(name: str) -> float:
    # A phrase's frequency is estimated from its words', which overstates it.
    zipf = zipf_frequency(name, "en") - (2.0 if " " in name or "-" in name else 0)
    return float(3.0 ** np.clip(zipf, 0.5, 3.5))


def _spellings(name: str) -> Iterator[tuple[str, float]]:
    """The referee forgives most of these in a guess, but alphabetical order does not."""
    yield name, 1.0
    if name.endswith("s") and not name.endswith(("ss", "us", "is")):
        yield re.sub(r"ies$", "y", name) if name.endswith("ies") else name[:-1], _PLURAL
    elif re.search(r"[^aeiou]y$", name):
        yield name[:-1] + "ies", _PLURAL
    else:
        yield name + ("es" if name.endswith(("s", "x", "z", "ch", "sh")) else "s"), _PLURAL
    if "-" in name:
        yield name.replace("-", " "), 10 * _RESPACED
    elif name.count(" ") == 1:
        yield name.replace(" ", ""), _RESPACED

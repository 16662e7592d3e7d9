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
from knowledge.probe import fit_probe
from knowledge.source import Member

# Each category's share for (labelled words, WordNet's); things leave the rest to compounds.
_SHARES = {"things": (0.7, 0.12), "places": (0.9, 0.1), "people": (0.7, 0.3)}
COMPOUND_SHARE = 1 - sum(_SHARES["things"])
_FAMILIARITY = {1: 1.0, 2: 2.0, 3: 4.0, 4: 6.0, 5: 8.0}
_SYNONYM, _PLURAL, _RESPACED = 0.4, 0.15, 0.02


class Form(NamedTuple):
    text: str
    meaning: int
    category: str
    weight: float


def weighted_forms(members: list[Member], meanings: list[Meaning], vectors: Array) -> list[Form]:
    """`meanings` begins with the members'. A form's meaning counts from 1, after UNKNOWN."""
    likeness = _likeness_to_labelled(len(members), vectors)
    pools: dict[tuple[str, bool], list[Form]] = defaultdict(list)
    for index, meaning in enumerate(meanings):
        labelled = index < len(members)
        for place, name in enumerate(meaning.names):
            if labelled:
                weight = _FAMILIARITY[members[index].familiarity] * (_SYNONYM if place else 1)
            else:
                weight = likeness[index] * _commonness(name)
            varies = meaning.category == "things" and (labelled or weight > 1)
            pools[meaning.category, labelled] += [
                Form(text, index + 1, meaning.category, weight * share)
                for text, share in (_spellings(name) if varies else [(name, 1.0)])
                if len(text) <= MAX_LENGTH
            ]
    forms = []
    for (category, labelled), pool in pools.items():
        scale = _SHARES[category][not labelled] / sum(form.weight for form in pool)
        forms += [form._replace(weight=form.weight * scale) for form in pool]
    return forms


def _likeness_to_labelled(labelled: int, vectors: Array) -> Array:
    """The labelled words are the ones that people pick, so their neighbours are likelier too."""
    is_labelled = (np.arange(len(vectors)) < labelled)[:, None]
    probe = fit_probe(vectors, is_labelled, rank=4, steps=600)
    return sigmoid(probe.log_odds(vectors)[:, 0]) + 0.003


def _commonness(name: str) -> float:
    # A phrase's frequency is estimated from its words', which overstates it.
    zipf = zipf_frequency(name, "en") - 2.0 * (" " in name or "-" in name)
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

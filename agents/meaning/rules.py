"""The claims that need no weighing: a category, the keyword's name or kind, a count, a size."""

from __future__ import annotations

import math

from agents.meaning.known import Known
from agents.meaning.wording import noun_asked
from agents.reading.quantities import Comparison, Count, comparison_in, count_in
from keywords.facts import Entry, name_key, stem
from keywords.matching import is_match

CATEGORY_NOUNS = {"thing": "things", "place": "places", "location": "places", "person": "people"}
_TRUE_OF_ALL = ("noun", "word", "keyword", "english word", "real word")
# Chosen. A model that is sure can outweigh the second.
CERTAIN, SURE = 0.998, 0.97
# The log-odds of a yes, when one measure is e times the other. Chosen.
_PER_RATIO = 4
_YEARS_PER_RATIO = 30


def ruling(known: Known, text: str, is_whole: bool) -> float | None:
    """The chance that a claim is true, if a rule covers it. `is_whole` if it has no parts."""
    if len(text.split()) < 3:
        return 1 - CERTAIN
    if (chance := _of_noun(known, noun_asked(text))) is not None:
        return chance
    if is_whole and known.entry and (count := count_in(text)):
        return _of_count(known.entry, count)
    return None


def compared(known: Known, text: str) -> float | None:
    """The log-odds that a comparison holds, if the claim is one and both sides are known."""
    comparison, entry = comparison_in(text), known.nearest_entry
    if not comparison or not entry or (own := _measure(entry, comparison)) is None:
        return None
    if isinstance(comparison.other, str):
        other = Known(comparison.other, "things", known.knowledge, known.facts).nearest_entry
        limit = _measure(other, comparison) if other else None
    else:
        limit = comparison.other
    if limit is None:
        return None
    if comparison.measure == "year":
        return comparison.sign * _PER_RATIO * (own - limit) / _YEARS_PER_RATIO
    return comparison.sign * _PER_RATIO * math.log(max(own, 1e-12) / max(limit, 1e-12))


def _of_noun(known: Known, noun: str) -> float | None:
    if not noun:
        return None
    if is_match(noun, known.keyword) or noun in _TRUE_OF_ALL:
        return CERTAIN
    if CATEGORY_NOUNS.get(noun) == known.category:
        return CERTAIN
    if known.entry and name_key(noun) in known.kinds and noun not in CATEGORY_NOUNS:
        return SURE
    return 1 - CERTAIN if noun in CATEGORY_NOUNS else None


def _of_count(entry: Entry, count: Count) -> float | None:
    for fact in entry.facts:
        stated = count_in(f"does it have {fact}")
        if stated and stem(stated.part) == stem(count.part):
            return SURE if count.least <= stated.least <= count.most else 1 - SURE
    return None


def _measure(entry: Entry, comparison: Comparison) -> float | None:
    measures = entry.measures
    if comparison.measure == "year":
        # What has no date is natural, and so older than any.
        return measures.get("year", -1e6)
    if comparison.measure == "bulk" and {"length", "weight"} <= measures.keys():
        # A broom is longer than a safe, but no bigger. The cube root makes a weight a length.
        return math.sqrt(measures["length"] * (measures["weight"] / 100) ** (1 / 3))
    return measures.get("length" if comparison.measure == "bulk" else comparison.measure)

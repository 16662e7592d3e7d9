"""Reads counts of parts, and comparisons of size, weight, price and date."""

from __future__ import annotations

import math
from typing import NamedTuple

from agents.reading.vocabulary import ARTICLES, NUMBERS, word_set


class Count(NamedTuple):
    part: str
    least: float
    most: float


class Comparison(NamedTuple):
    measure: str
    """ "bulk", "length", "weight", "price" or "year"."""
    sign: int
    """1 if the keyword's is said to be the greater, or else -1."""
    other: str | float
    """A thing's name; or metres, kilograms, dollars or a year."""


_NUMBERS = {word: float(value) for value, word in enumerate(NUMBERS)}
_NUMBERS |= {"thirty": 30, "forty": 40, "fifty": 50, "half": 0.5, "single": 1, "dozen": 12}
_MULTIPLES = {"hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_ORDINALS = {"fifteenth": 15, "sixteenth": 16, "seventeenth": 17, "eighteenth": 18}
_ORDINALS |= {"nineteenth": 19, "twentieth": 20, "twenty-first": 21}
_SIZES_OF_UNITS: dict[str, dict[str, float]] = {
    "length": {
        "mm millimeter": 0.001,
        "cm centimeter centimetre": 0.01,
        "inch inches": 0.0254,
        "foot feet ft": 0.305,
        "m meter metre yard": 1,
        "km kilometer kilometre": 1000,
        "mile": 1609,
    },
    "weight": {
        "g gram": 0.001,
        "ounce oz": 0.028,
        "pound lb": 0.454,
        "kg kilo kilogram": 1,
        "ton tonne": 1000,
    },
    "price": {"cent": 0.01, "dollar buck euro usd": 1},
    "age": {"year": 1, "decade": 10, "century centuries": 100},
}
_UNITS = {
    name: (measure, size)
    for measure, sizes in _SIZES_OF_UNITS.items()
    for names, size in sizes.items()
    for name in names.split()
}
_COMPARATIVES = {
    word: (measure, sign)
    for measure, sides in {
        "bulk": ("bigger larger", "smaller tinier"),
        "length": ("longer taller higher", "shorter"),
        "weight": ("heavier", "lighter"),
        "price": ("pricier costlier", "cheaper"),
        "year": ("newer younger", "older"),
    }.items()
    for sign, words in zip((1, -1), sides, strict=True)
    for word in words.split()
}
_MEASURED_BY = dict.fromkeys(("weigh", "weighs"), "weight")
_MEASURED_BY |= dict.fromkeys(("cost", "costs", "expensive", "worth"), "price")
_SIGNS = dict.fromkeys(("more", "over", "above", "least", "after", "greater"), 1)
_SIGNS |= dict.fromkeys(("less", "fewer", "under", "below", "most", "before", "prior"), -1)
_ORIGINS = word_set("invented exist existed built created founded born developed around introduced")
_TYPICAL = ARTICLES | word_set("the your average typical standard normal regular adult ordinary")
# Ages are counted back from the competition.
_NOW = 2024


def count_in(text: str) -> Count | None:
    """ "Does it have at least four legs", or "is it a two-wheeled vehicle"."""
    words = text.replace("-", " ").split()
    is_listed = bool({"have", "on"} & set(words))
    for index, word in enumerate(words[2:-1], 2):
        part = words[-1] if is_listed else words[index + 1]
        if word not in _NUMBERS and not word.isdecimal():
            continue
        is_part = part.endswith("ed") or (is_listed and (part.endswith("s") or _number(word) == 1))
        if not is_part or _unit(words[index + 1]):
            return None
        number, before = _number(word) or 0, set(words[:index])
        part = {"legged": "legs", "wheeled": "wheels", "sided": "sides"}.get(part, part)
        if before & {"more", "over", "least"}:
            return Count(part, number + ("least" not in before), math.inf)
        if before & {"fewer", "less", "under", "most"}:
            return Count(part, 0, number - ("most" not in before))
        return Count(part, number, number)
    return None


def comparison_in(text: str) -> Comparison | None:
    words = text.replace("$", "$ ").split()
    measure, sign = next((_COMPARATIVES[word] for word in words if word in _COMPARATIVES), ("", 0))
    measure = measure or next((_MEASURED_BY[word] for word in words if word in _MEASURED_BY), "")
    sign = sign or next((_SIGNS[word] for word in words if word in _SIGNS), 0)
    if amount := _amount(words):
        return _with_amount(words, measure, sign, *amount)
    if measure and sign and "than" in words:
        other = words[words.index("than") + 1 :]
    elif {"fit", "fits"} & set(words) and (places := {"in", "inside", "into"} & set(words)):
        measure, sign, other = "bulk", -1, words[max(map(words.index, places)) + 1 :]
        if words[1] != "it" or "it" in other:
            return None
    elif sign and _ORIGINS & set(words) and (links := {"before", "after"} & set(words)):
        measure, other = "year", words[max(map(words.index, links)) + 1 :]
    else:
        return None
    return Comparison(measure, sign, " ".join(word for word in other if word not in _TYPICAL))


def _with_amount(
    words: list[str], measure: str, sign: int, unit: str, amount: float
) -> Comparison | None:
    if unit == "age":
        # "Over 100 years old" and "existed 100 years ago" are both before that year.
        is_recent = (measure, sign) == ("year", 1) or (measure, sign) == ("", -1) or "last" in words
        is_dated = {"old", "ago", "older"} & set(words) or _ORIGINS & set(words)
        return Comparison("year", 1 if is_recent else -1, _NOW - amount) if is_dated else None
    if unit == "year":
        if {"alive", "live", "living", "die", "died"} & set(words):
            return None
        if not sign and {"exist", "existed", "around"} & set(words):
            return Comparison("year", -1, amount)
        return Comparison("year", sign, amount) if sign else None
    if unit == "weight" and measure == "price":
        unit, amount = "price", amount / _UNITS["pound"][1]
    return Comparison(unit, sign, amount) if sign else None


def _amount(words: list[str]) -> tuple[str, float] | None:
    """The first number that has a unit or is a year, with what it measures."""
    for index, word in enumerate(words):
        following = [*words[index + 1 : index + 3], "", ""]
        if following[0] == "century" and (century := _ORDINALS.get(word) or _number(word[:-2])):
            return "year", 100 * (century - ("after" not in words))
        number = 1 if word in ARTICLES else _number(word.removesuffix("s"))
        if number is None:
            continue
        if following[0] in _MULTIPLES:
            number, following = number * _MULTIPLES[following[0]], following[1:]
        if words[index - 1] == "$":
            return "price", number
        if unit := _unit(following[0]):
            return unit[0], number * unit[1]
        if word[:4].isdecimal() and 1000 <= number <= _NOW:
            return "year", number
    return None


def _unit(word: str) -> tuple[str, float] | None:
    return _UNITS.get(word) or _UNITS.get(word.removesuffix("s"))


def _number(word: str) -> float | None:
    digits = word.replace(",", "")
    return float(digits) if digits.replace(".", "", 1).isdecimal() else _NUMBERS.get(word)

"""Takes a question about meaning apart into claims. Its words come from subject.py."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from agents.reading.claims import Claim
from agents.reading.vocabulary import (
    ANYTHING,
    ARTICLES,
    AUXILIARIES,
    BE,
    HAVE,
    HEDGES,
    PEOPLE,
    PREPOSITIONS,
    word_set,
)

Words = list[str]

_PUNCTUATION = word_set(", : ; ( ) / 's")
_EXAMPLE_OPENERS = [
    "such as",
    ", like",
    "( like",
    "e.g",
    "for example",
    "for instance",
    "including",
]
_EXAMPLE_OPENERS += [", similar to", "i.e", "(", "like a", "like an", "like the"]
_RESEMBLING = word_set("it look looks shaped feel feels taste tastes sound sounds smell smells be")
_RESEMBLING |= word_set("something anything more work works move moves act acts")
# What follows one of these only sharpens what came before.
_CONTRASTS = ["rather than", "as opposed to", "instead of", "or something", "or similar", "etc"]
_RELATIVES = word_set("that which who whose where")
_PARTICIPLES = word_set("made found worn kept known eaten sold built grown seen held meant drunk")
_NEGATIONS = word_set("not never no")
_WORKING = word_set("work works function functions operate operates run runs used operated use")
_POSSESSING = HAVE | word_set("contain contains use uses need needs require requires be")
# Adjectives that mean the same whichever noun they stand before.
_QUALITIES = word_set(
    """small large big tiny little huge heavy lightweight long tall flat round soft hard sharp red
    green blue yellow white black brown orange man-made manmade natural living wild domestic
    domesticated electronic electric electrical mechanical manual handheld hand-held portable edible
    wearable disposable reusable wooden metal metallic plastic common everyday physical tangible
    inanimate sweet savory hot cold liquid solid decorative outdoor indoor famous fictional real
    modern ancient expensive cheap dangerous motorized manufactured practical functional useful
    ordinary simple popular well-known naturally occurring"""
)
# Before a noun that is described further, these add nothing.
_VAGUE = word_set(
    "common everyday ordinary typical specific particular practical functional simple"
)
# The limit keeps the time small, whatever a stranger sends.
_MOST_WORDS = 120


def claim_of(words: Words) -> tuple[Claim, tuple[str, ...]]:
    """The claim, and the examples that were given with it."""
    words = [word.lower() for word in words[:_MOST_WORDS] if word.lower() not in HEDGES]
    words, examples = _without_examples(_with_list_spelt_out(words))
    return _question(words[: _find(words, _CONTRASTS)]), examples


def _find(words: Words, phrases: list[str], start: int = 3) -> int:
    """Where the first of these phrases begins, or else the end."""
    for index in range(start, len(words)):
        if {words[index], " ".join(words[index : index + 2])} & set(phrases):
            return index
    return len(words)


def _with_list_spelt_out(words: Words) -> Words:
    """ "In one of these countries: Peru, Chile" is "in Peru or Chile"."""
    start = _find(words, ["one of", "any of", "none of", "among these", "among the"], 2)
    if ":" in words[start:]:
        opening = [*words[:start], "neither"] if words[start] == "none" else words[:start]
        entries = words[words.index(":", start) + 1 :]
        words = opening + ["or" if word in (",", ";") else word for word in entries]
    return ["or" if word == "/" else word for word in words]


def _without_examples(words: Words) -> tuple[Words, tuple[str, ...]]:
    start = _find(words, _EXAMPLE_OPENERS)
    if start == len(words) or (words[start] == "like" and words[start - 1] in _RESEMBLING):
        return words, ()
    end = words.index(")", start) + 1 if ")" in words[start:] else len(words)
    openers = ARTICLES | {"the", "etc", *" ".join(_EXAMPLE_OPENERS).split()} - {","}
    listed = " ".join(word for word in words[start:end] if word not in openers and word != ")")
    entries = listed.replace(" or ", ",").replace(" and ", ",").split(",")
    return words[:start] + words[end:], tuple(filter(None, map(str.strip, entries)))


def _question(words: Words) -> Claim:
    """A whole question, which may be two: "is it red, or does it fly"."""
    for index in range(3, len(words) - 2):
        joint, verb, subject = words[index : index + 3]
        if joint in ("or", "and", "but") and verb in AUXILIARIES and subject in ("it", *PEOPLE):
            parts = [_question(words[:index]), _question(words[index + 1 :])]
            return _joined(words, "or" if joint == "or" else "and", parts)
    return _predicate(words[:2], words[2:])


def _predicate(frame: Words, words: Words) -> Claim:
    """`frame` is the verb and subject, such as "is it". The loosest bond is broken first."""
    words = [word for word in words if word not in ("both", "either")]
    while words and words[-1] in (*_PUNCTUATION, "or", "and"):
        words = words[:-1]
    for split in (_at_but, _at_negation, _at_qualifier, _at_without, _at_list, _at_adjectives):
        if claim := split(frame, words):
            return claim
    return _simple(frame + words)


def _at_but(frame: Words, words: Words) -> Claim | None:
    index = _find(words, ["but", "yet", "although", "and not", ", not"], 1)
    if index >= len(words) - 1 or _RELATIVES & set(words[:index]):
        return None
    parts = [_predicate(frame, words[:index]), _conjunct(frame, words[:index], words[index + 1 :])]
    return _joined(frame + words, "and", parts)


def _at_negation(frame: Words, words: Words) -> Claim | None:
    """ "Not A or B" denies both, and "not A and B" only the first."""
    for index, word in enumerate(words[:-1]):
        if word in _RELATIVES or word in ("and", "or") or words[0] in ARTICLES:
            break
        if word == "neither" or (word in _NEGATIONS and "and" not in words):
            rest = ["or" if other == "nor" else other for other in words[index + 1 :]]
            return _denial(frame + words, _predicate(frame, words[:index] + rest))
    if "outside" in words[:2] and words[-1] != "outside" and "and" not in words:
        index = words.index("outside")
        place = [word for word in words[index + 1 :] if word != "of"]
        return _denial(frame + words, _predicate(frame, [*words[:index], "in", *place]))
    if words[:2] == ["unable", "to"]:
        return _denial(frame + words, _predicate(["can", "it"], words[2:]))
    if words[:2] in (["something", "other"], ["anything", "other"]):
        return _denial(frame + words, _predicate(frame, words[3:]))
    return None


def _at_qualifier(frame: Words, words: Words) -> Claim | None:
    """A noun and what is said of it: "a country in Africa", "something that you wear"."""
    if not words or frame[0] not in BE or words[0] not in ARTICLES | ANYTHING:
        return None
    for index in range(1 + (words[0] in ARTICLES), len(words) - 1):
        if qualifier := _as_own_question(words[index:]):
            noun = [word for word in words[:index] if word not in _VAGUE]
            # "A place where people swim" may be a thing, such as a pool.
            if noun[1:] == ["place"] and words[index] in ("where", "that", *PEOPLE):
                return _predicate(*qualifier)
            return _joined(frame + words, "and", [_predicate(frame, noun), _predicate(*qualifier)])
    return None


def _as_own_question(words: Words) -> tuple[Words, Words] | None:
    """The frame and the rest, if these words begin a noun's qualifier."""
    first, second = words[:2]
    if first in _RELATIVES:
        return _clause(words[1:])
    if first in PEOPLE - {"one"} and second not in ("and", "or", "do"):
        return _clause(words)
    if first == "with":
        return ["does", "it"], ["have", *words[1:]]
    if first == "for":
        return ["is", "it"], ["used", *words]
    if first in ("in", "on", "from", "without", "not") or second == "than":
        return ["is", "it"], words
    if _is_participle(first) and second in PREPOSITIONS:
        return ["is", "it"], words
    return None


def _clause(words: Words) -> tuple[Words, Words]:
    """ "Has wings" asks "does it have wings", and "you can eat" asks "can you eat"."""
    first, rest = words[0], words[1:]
    if first in PEOPLE and rest:
        return ([rest[0], first], rest[1:]) if rest[0] in AUXILIARIES else (["do", first], rest)
    if first in HAVE:
        return ["does", "it"], ["have", *rest]
    if first in AUXILIARIES:
        return ["is" if first in BE else first, "it"], rest
    return ["does", "it"], words


def _at_without(frame: Words, words: Words) -> Claim | None:
    index = _find(words, ["without", "lack", "lacks", "lacking", "free of", "free from"], 0)
    lacked = [word for word in words[index + 1 :] if word not in ("of", "from", "any", "using")]
    if not lacked:
        return None
    before = [word for word in words[:index] if word not in ("be", "it")]
    is_working = len(before) == 1 and before[0] in _WORKING
    has_it = _predicate(["does", "it"], ["use" if is_working else "have", *lacked])
    denial = _denial(frame + words[index:], has_it)
    if is_working or not before:
        return denial
    return _joined(frame + words, "and", [_predicate(frame, words[:index]), denial])


def _at_list(frame: Words, words: Words) -> Claim | None:
    """ "Made of wood, stone or metal" is three claims, each with the opening of the first."""
    joint: Literal["and", "or"] = "and" if "and" in words else "or"
    if joint not in words[1:-1] or "between" in words:
        return None
    entries: list[Words] = [[]]
    for word in words:
        if word == joint or (word == "," and (joint == "or" or "or" not in words)):
            entries.append([])
        else:
            entries[-1].append(word)
    if not any(entries):
        return None
    first, *others = filter(None, entries)
    parts = [_predicate(frame, first), *(_conjunct(frame, first, other) for other in others)]
    return _joined(frame + words, joint, parts)


def _conjunct(frame: Words, first: Words, words: Words) -> Claim:
    """A later entry of a list, with the words that it shares with the first."""
    if words[0] == "not" and len(words) > 1:
        return _denial(frame + words, _conjunct(frame, first, words[1:]))
    if len(words) > 1 and words[0] in AUXILIARIES | PEOPLE - {"one"}:
        return _predicate(*_clause(words))
    if len(words) > 1 and words[0] in _RELATIVES:
        return _predicate(*_clause(words[1:]))
    links = [i for i, word in enumerate(first[:-1]) if word in PREPOSITIONS or word == "than"]
    is_own_phrase = _is_participle(words[0]) and len(words) > 1 and words[1] in PREPOSITIONS
    if is_own_phrase or (words[0] in ARTICLES and first[0] in ARTICLES):
        shared = []
    elif links:
        shared = first[: links[-1] + (words[0] not in PREPOSITIONS)]
    elif first[0] in ARTICLES | _POSSESSING or (frame[0] not in BE and len(words) < len(first)):
        shared = first[:1]
    else:
        shared = []
    return _predicate(frame, shared + words)


def _at_adjectives(frame: Words, words: Words) -> Claim | None:
    """ "A small non-alcoholic drink" is small, is not alcoholic, and is a drink."""
    if not words or frame[0] not in BE:
        return None
    if len(words) == 1 and words[0].startswith("non") and len(words[0]) > 7:
        return _denial(frame + words, _simple([*frame, words[0][3:].lstrip("-")]))
    if words[0] not in ARTICLES | ANYTHING:
        return None
    rest, adjectives = [word for word in words[1:] if word != ","], []
    while len(rest) > 1 and (rest[0] in _QUALITIES or rest[0].startswith("non-")):
        adjectives.append(_predicate(frame, [rest.pop(0)]))
    if words[0] in ANYTHING and rest:
        return _joined(frame + words, "and", [*adjectives, _predicate(frame, rest)])
    if not adjectives:
        return _denial(frame + words, _simple([*frame, rest[0][4:]])) if _is_non(rest) else None
    if rest[0] not in ANYTHING or len(rest) > 1:
        adjectives = [replace(claim, is_qualifier=True) for claim in adjectives]
    return _joined(
        frame + words,
        "and",
        [*adjectives, _simple([*frame, "an" if rest[0][0] in "aeiou" else "a", *rest])],
    )


def _is_non(words: Words) -> bool:
    return len(words) == 1 and words[0].startswith("non-")


def _is_participle(word: str) -> bool:
    return word in _PARTICIPLES or (
        word.endswith("ed") and not word.endswith("eed") and len(word) > 3
    )


def _simple(words: Words) -> Claim:
    return Claim(_text(words))


def _denial(words: Words, claim: Claim) -> Claim:
    return Claim(_text(words), "not", (claim,))


def _joined(words: Words, joint: Literal["and", "or"], parts: list[Claim]) -> Claim:
    # That it is "an item" adds nothing to what else is claimed.
    telling = [part for part in parts if not set(part.text.split()[2:]) <= ARTICLES | ANYTHING]
    parts = telling if joint == "and" and telling and _is_described(words) else parts
    return Claim(_text(words), joint, tuple(parts))


def _is_described(words: Words) -> bool:
    return not {"and", "but"} & set(words[:5])


def _text(words: Words) -> str:
    return " ".join(word for word in words if word not in _PUNCTUATION)

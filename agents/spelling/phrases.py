"""Rewrites set phrases as the single words that tokens.py knows, from the top down.

Quoted text has already been replaced by '_'.
"""

from __future__ import annotations

import re

_ASIDES = {
    r"\b(ignoring|regardless of) \w+|case-insensitive\w*|\bin (any|either) order\b": "",
    r"\b(upper|lower)( ?case)? or (upper|lower) ?case\b|\brather than (an? )?\w+": "",
    r"(\w+ )?or not\b|(?<=word),? with no spaces": "",
    r"\b(would|if|do|can|should|could|will|when|did) i\b|\bi'\w+|^i (?=\w\w)": "",
    r"\bi (?=need|must|am\b)": "",
}
_NEGATIONS = {
    r"n't\b|\b(other than|anything but|except( for)?|apart from|differ(ent)? from"
    r"|none of)\b(?! each)": " not",
}
_REPEATS = {
    r"\b(any|a|some|same) letter\b.*\b(more than once|twice|multiple times)": "repeated letter",
    r"\b(all|every|each)\b.*\bletters?\b.*\b(different|unique|distinct|only once)"
    r"( from each other)?": "no repeated letter",
    r"\b(back[- ]to[- ]back|side by side|next to each other)\b": "double",
}
_COUNTS = {
    r"\b(less|fewer|shorter) than or equal to(?= \d)|<=(?= ?\d)": "most",
    r"\b(more|greater|longer) than or equal to(?= \d)|>=(?= ?\d)": "least",
    r"<(?= ?\d)": "fewer",
    r">(?= ?\d)": "more",
    r"\b(no|not) (more|longer) than\b|\bup to(?= \w+ (letter|char|word|vowel))": "most",
    r"\b(no|not) (fewer|less|shorter) than\b": "least",
    r"\bor (more|longer|above)\b": "least",
    r"\bor (fewer|less|shorter|under)\b": "most",
    r"\blen\b": "length letters",
    r"\bthe (five|5) vowels\b": "vowel",
    r"\b(at least |any )?one of\b": "any",
    r"\b(multiple|several|multi)[- ]": "more than one ",
    r"\b(an? )?single[- ](?=word|vowel)": "one ",
    r"\b(\w+)-(letter|word|character)\b": r"\1 \2",
    r"\bnumber of words\b|\bword count\b": "wordcount",
    r"\bonce\b": "one",
    r"\btwice\b": "two",
}
_ORDER = {
    r"'_' (comes?|be|sorts?) first\b(?! letter)": "'_' before keyword",
    r"\b(comes?|appears?|listed|be|sorts?) first\b(?! letter)": "before",
    r"\bclos\w+ to the (front|start|beginning)\b": "before",
    r"\bclos\w+ to the (back|end)\b|\b(further|farther)( along| down| on)?": "after",
    # On a page, unlike on a scale, above is earlier.
    r"\b((?:list|index|sorted|dictionary).*)\b(above|higher up)\b": r"\1 before",
    r"\b((?:list|index|sorted|dictionary).*)\b(below|lower down)\b": r"\1 after",
    r"\b(filed?|listed|indexed|found|find|look)( it)? under\b": "start with",
    r"\b(from )?a([ -]to[ -]|-)z\b|\b(letter by letter|in (alphabetical|dictionary) order)": "abc",
    r"\b(at|on|equal to|same as) or\b|\bor (equal to|at|on)\b"
    r"|\bor ((any|a) letter|(some|any)thing( that comes)?)(?= (before|after))": "orequal",
    r"([<>])=": r" orequal \1",
    r"\bin (that|this|the same)( exact)? order\b": "ordered",
}
_PLACES = {
    r"\b(first|1st|earlier|early|front) half\b": "a-m",
    r"\b(second|2nd|later|latter|last|back) half\b": "n-z",
    r"\b(final|closing)\b": "last",
    r"\b(leading|opening|starting|initial)(?= (letter|char))": "first",
    r"\b(any|either)( of)?( the| its)? words?\b(?=.*\b(start|begin|end))": "anyword",
    r"\bas well as\b": "and",
    r"\bwraps? up\b": "end",
    r"\bwritten(?= with(out)? (any |a |no )?space)": "spelt",
    r"\bhyphenated\b": "spelt with hyphen",
    r"\b(right|just|immediately) after the first( one| letter)?"
    r"|\bfirst letter followed by": "second letter",
    r"\b(right|just|immediately|letter) before the last( one| letter)?": "second last letter",
    r"\b(immediately |directly )?followed by\b": "ordered",
    r"\b(second|first|last) one(?= (start|begin|end|contain|have))": r"\1 word",
    r"\b(first|second|third|fourth|fifth|last) one\b": r"\1 letter",
    r"\bcounting (?:back(?:wards?)? )?from the end(.*?\w) (letter|char)": r"\1 last \2",
    r"\bpenultimate\b|\blast but one\b|\bnext[- ]to[- ]last\b": "second last",
    r"\b(\w+)[- ](to[- ]|from[- ](the )?)?last\b": r"\1 last",
    r"\b(\w+) (letter|character) from the end\b": r"\1 last \2",
    r"\b(?:(?:letter|character) (?:number |#|(?=\d+ of\b))|(?:letter (?:at|in) )?position )(\d+)": (
        r"\1th letter"
    ),
    r"\bpart of (?=(the|its|your) (\w+ )?(key)?(word|name|spelling))": "inside ",
}
_OF_MEANING = {
    r"\blooks? like\b": "resembles",
    r"\bon it\b": "onit",
    r"\bu\.[sk]\b": "abbreviation",
}
_LONE_LETTERS = {
    r"(?<='_')s\b|(?<=[^\W_])'s\b": "",
    r"\b(\w)-(\w)-(\w)\b": r"\1, \2, \3, ordered",
    r"\b(\w) ?(?:-|\.\.+) ?(\w)\b": r"\1 through \2",
    # The article, not the letter.
    r"\ba (?=vowel|consonant|letter|'|\w\W*$)": "",
    r"(?<!\ban )(?<!letter )\ba "
    r"(?='|(?!(?:or|and|nor|to|through|thru|in|as|at)\b)\w\w|\w\b(?! \w\b))": "",
}
_REWRITES = [
    (re.compile(pattern), replacement)
    for table in (
        _NEGATIONS,
        _ASIDES,
        _REPEATS,
        _COUNTS,
        _ORDER,
        _PLACES,
        _OF_MEANING,
        _LONE_LETTERS,
    )
    for pattern, replacement in table.items()
]
_INDEX = re.compile(r"\w+\[(-?[0-9]{1,2})\]")


def in_plain_cues(text: str) -> str:
    text = _INDEX.sub(lambda match: _as_place(int(match[1])), text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text


def _as_place(index: int) -> str:
    return f"{index + 1}th letter" if index >= 0 else f"{-index}th last letter"

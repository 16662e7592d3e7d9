"""Reads one clause about spelling.

A clause is a bag of cues ("start", "before", "vowels") and operands (letters, quoted text and
numbers), in any order. One word outside this small vocabulary makes it a question about meaning.
"""

from __future__ import annotations

import operator
import re
from dataclasses import dataclass, field

import numpy as np

from agents.spelling.predicates import Combined, Precedes, Predicate, StartsWith, Test

QUOTED = re.compile(r""""[^"]*"|(?<!\w)'(?:[^']|'(?=\w))+?'(?!\w)""")
_TOKEN = re.compile(rf"{QUOTED.pattern}|\w+(?:-\w\w+)*|-")

_FILLER = set(
    """does do is are has have having it its the this that an of in with on at as any these those
    following or and either keyword keyword's secret target hidden name named answer if yes
    otherwise please considering every there be come comes fall falls appear appears occur lowercase
    uppercase case lower-case when written than inside within somewhere anywhere present found
    among from between group important set list range inclusive included exactly consist consists
    made up composed long total only just order sorted would will can for by english your you
    thing object item""".split()
)
_CUE_WORDS = {
    "letter": "letter letters character characters",
    "word": "word words",
    "vowel": "vowel vowels",
    "consonant": "consonant consonants",
    "start": "start starts starting begin begins beginning initial prefix",
    "end": "end ends ending suffix",
    "contain": "contain contains containing include includes",
    "before": "before precede precedes earlier smaller prior ahead",
    "after": "after follow follows later larger bigger",
    "more": "more greater longer over",
    "fewer": "fewer less shorter under",
    "least": "least",
    "most": "most",
    "spelling": "alphabet alphabetical alphabetically lexicographically lexicographical "
    "lexicographic dictionary spelling spelled spelt",
    "length": "length",
    "not": "not",
}
_CUES = {word: cue for cue, words in _CUE_WORDS.items() for word in words.split()}
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"\b(at least |any )?one of\b": "any",
        r"\bdoesn't\b": "does not",
        r"\b(otherwise|else),? (answer )?no\b": "",
        r"(?<=\w)'s\b": "",
        r"\bsingle[- ]word\b": "one word",
        r"\b(multiple|several) words\b": "more than one word",
        r"\b(\w+)-(letter|word)\b": r"\1 \2",
        r"\bor (more|longer)\b": "least",
        r"\bor (fewer|less|shorter)\b": "most",
        r"\bfinal\b": "last",
        r"\bbetween (\S+) and\b": r"\1 to",
        # The article, not the letter.
        r"\ba (?=['\"]|(?!(?:or|and|to|through|in|inside|as|at|anywhere)\b)\w\w|\w\W*$)": "",
    }.items()
]
_VOWELS = "aeiou"
_CLASSES = {"vowel": _VOWELS, "consonant": "bcdfghjklmnpqrstvwxyz"}


@dataclass
class _Clause:
    cues: set[str] = field(default_factory=set)
    operands: list[str] = field(default_factory=list)
    number: int | None = None
    quoted: bool = False
    places: dict[str, int] = field(default_factory=dict)
    """Which "word" and which "letter" is meant, as an index."""

    def part(self, keyword: str) -> str:
        if "word" not in self.places:
            return keyword
        return "".join(keyword.split()[self.places["word"] :][:1])

    def letter(self, keyword: str) -> str:
        return self.part(keyword)[self.places["letter"] :][:1]


def parse_clause(text: str) -> Predicate | None:
    if not (clause := _read(text)):
        return None
    predicate = _order(clause) or _count(clause) or _letters(clause)
    if predicate and "not" in clause.cues:
        return Combined(np.logical_not, (predicate,))
    return predicate


def _read(text: str) -> _Clause | None:
    literals: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        literals.append(match[0][1:-1])
        return "'_'"

    text = QUOTED.sub(set_aside, text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    clause, place, is_range, previous = _Clause(quoted=bool(literals)), None, False, ""
    for token in _TOKEN.findall(text):
        found: list[str] = []
        if token == "'_'" and literals:
            literal = literals.pop(0)
            is_list = re.fullmatch(r"\w(, ?\w)+", literal)
            found = re.findall(r"\w", literal) if is_list else [literal]
        elif token in ("-", "to", "through"):
            is_range = bool(clause.operands)
        elif (ordinal := _ordinal(token)) is not None:
            place = ordinal
        elif cue := _CUES.get(token):
            if place is not None and cue in ("word", "letter"):
                clause.places[cue], place = place, None
            clause.cues.add(cue)
        elif len(token) == 1 and previous in ("letter", "an"):
            found = [token]
        elif token in _NUMBERS or (token.isascii() and token.isdigit() and len(token) < 4):
            clause.number = _NUMBERS.index(token) + 1 if token in _NUMBERS else int(token)
            found = [token] if token.isdigit() else []
        elif len(token) == 1:
            found = [token]
        elif token not in _FILLER:
            # An unquoted word can be an operand only straight after the cue that takes it.
            if clause.operands or _CUES.get(previous) not in ("before", "after"):
                return None
            found = [token]
        if found and is_range and len(found[0]) == len(clause.operands[-1]) == 1:
            low, high = sorted((ord(clause.operands[-1]), ord(found[0])))
            found, is_range = [chr(code) for code in range(low, min(high, low + 99) + 1)], False
        clause.operands += found
        previous = previous if token == "than" else token
    return clause if place is None else None


def _ordinal(token: str) -> int | None:
    if token == "last":
        return -1
    if token in _ORDINALS:
        return _ORDINALS.index(token)
    match = re.fullmatch(r"([1-9][0-9]?)(st|nd|rd|th)", token)
    return int(match[1]) - 1 if match else None


def _order(clause: _Clause) -> Predicate | None:
    before, after = clause.cues & {"before", "fewer"}, clause.cues & {"after", "more"}
    is_about_text = "spelling" in clause.cues or "letter" in clause.places or clause.quoted
    if not (before or after) or len(clause.operands) != 1 or not is_about_text:
        return None
    if clause.number is not None and not clause.cues & {"before", "after"}:
        return None
    bound, compare = clause.operands[0], operator.lt if before else operator.gt
    if "start" in clause.cues:
        clause.places.setdefault("letter", 0)
    if "letter" in clause.places:
        return Test(lambda keyword: compare(clause.letter(keyword), bound))
    if before and not clause.places:
        return Precedes(bound)
    return Test(lambda keyword: compare(clause.part(keyword), bound))


def _count(clause: _Clause) -> Predicate | None:
    number, cues = clause.number, clause.cues
    unit = next((unit for unit in ("vowel", "consonant", "letter", "word") if unit in cues), None)
    is_digit_sought = "letter" in clause.places or cues & {"start", "end"}
    if number is None or unit is None or is_digit_sought or set(clause.operands) - {str(number)}:
        return None
    comparisons = {
        "more": operator.gt,
        "fewer": operator.lt,
        "least": operator.ge,
        "most": operator.le,
    }
    compare = next((test for cue, test in comparisons.items() if cue in cues), operator.eq)

    def count(text: str) -> int:
        if unit == "word":
            return len(text.split())
        return sum(c in _CLASSES[unit] if unit in _CLASSES else c.isalnum() for c in text)

    return Test(lambda keyword: compare(count(clause.part(keyword)), number))


def _letters(clause: _Clause) -> Predicate | None:
    cues = clause.cues
    options = tuple(
        clause.operands or (c for name in cues & _CLASSES.keys() for c in _CLASSES[name])
    )
    if not options or cues & {"before", "after", "more", "fewer", "least", "most"}:
        return None
    is_initial = "start" in cues or clause.places.get("letter") == 0
    if is_initial and "word" not in clause.places and all(len(option) == 1 for option in options):
        return StartsWith(options)
    if is_initial:
        return Test(lambda keyword: clause.part(keyword).startswith(options))
    if "end" in cues:
        return Test(lambda keyword: clause.part(keyword).endswith(options))
    if "letter" in clause.places:
        return Test(lambda keyword: clause.letter(keyword) in options)
    if cues & {"contain", "letter", "spelling"}:
        return Test(lambda keyword: any(option in clause.part(keyword) for option in options))
    return None

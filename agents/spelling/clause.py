"""One clause about spelling: its cues and operands, and the part of the keyword that it means."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import pairwise

from agents.spelling.tokens import Token, tokenize

ORDERS = {"before": "before", "fewer": "before", "after": "after", "more": "after"}


@dataclass
class Clause:
    tokens: list[Token] = field(default_factory=list)
    """Less those that only say which part is meant."""
    word: int | None = None
    letters: list[slice] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.cues = {token.text for token in self.tokens if token.kind == "cue"}
        self.texts = {token.text for token in self.tokens if token.kind != "operand"}
        self.operands = [token.text for token in self.tokens if token.kind == "operand"]
        self.is_plain = all(token.kind != "unknown" for token in self.tokens)
        self.is_whole = self.word is None and "backwards" not in self.cues
        self.is_quoted = any(token.kind == "operand" and token.value for token in self.tokens)
        self.numbers = [token.value for token in self.tokens if token.kind == "number"]

    def part(self, keyword: str) -> str:
        keyword = keyword[:: -1 if "backwards" in self.cues else 1]
        if self.cues & {"first vowel", "last vowel"}:
            return "".join(
                re.findall("[aeiou]", keyword)[:: 1 if "first vowel" in self.cues else -1][:1]
            )
        return keyword if self.word is None else "".join(keyword.split()[self.word :][:1])

    def subject(self, keyword: str) -> str:
        return self.part(keyword)[self.letters[0] if self.letters else slice(None)]


def read_clause(text: str) -> Clause:
    return _locate(_with_bare_operands(tokenize(text)))


def _with_bare_operands(tokens: list[Token]) -> list[Token]:
    """An unquoted word is an operand only where a cue calls for one."""
    cues = {token.text for token in tokens if token.kind == "cue"}
    is_ordering = "alphabet" in cues and not any(token.kind == "operand" for token in tokens)
    takes = {"spelling"} | ({"text"} if cues & {"contain", "start", "end"} else set())
    takes |= {*ORDERS, "between", "than"} if is_ordering else set()
    affixes = _start_of_affixes(tokens)
    result: list[Token] = []
    called = after_operand = False
    for index, token in enumerate(tokens):
        is_last = all(later.kind == "filler" for later in tokens[index + 1 :])
        is_spelt = is_last and result[-1:] == [Token("cue", "letter")] and cues & {"start", "end"}
        is_affix = (index >= affixes or is_spelt) and len(token.text) < 4
        if token.kind == "unknown" and after_operand and is_ordering:
            result[-1] = Token("operand", f"{result[-1].text} {token.text}")
            continue
        after_operand = token.kind == "unknown" and bool(
            (called and (is_ordering or is_last)) or is_affix
        )
        result.append(Token("operand", token.text) if after_operand else token)
        is_joint = token.text in ("and", "or", "to", "through") and is_ordering
        is_joint = is_joint and any(earlier.kind == "operand" for earlier in result)
        called = (
            is_joint
            or token.text in takes
            or (called and token.text in ("than", "the", "word", "of", "to"))
        )
    return result


def _start_of_affixes(tokens: list[Token]) -> int:
    """Where the short operands of "ends in ing" or "begins with sh or ch" begin, if anywhere."""
    for index, (verb, link) in enumerate(pairwise(tokens)):
        is_short = all(
            len(token.text) < 4 or token.kind == "filler" for token in tokens[index + 2 :]
        )
        if verb.text in ("start", "end") and link.text == "has" and is_short:
            return index + 2
    return len(tokens)


def _locate(tokens: list[Token]) -> Clause:
    """Takes out "second word", "last letter", "first two letters" and the like."""
    rest: list[Token] = []
    word, letters, places, width = None, list[slice](), list[int](), 1
    for token in tokens:
        if token.kind == "place":
            places.append(token.value)
        elif places and token.kind == "number":
            width = token.value
        elif places and token == Token("cue", "word"):
            word, places = places[-1], []
        elif places and token == Token("cue", "letter"):
            letters += [
                slice(p, p + width) if p >= 0 else slice(p + 1 - width, p + 1 or None)
                for p in places
            ]
            places, width = [], 1
        else:
            rest.append(token)
    if places and Token("cue", "vowel") in rest:
        rest.append(Token("cue", "first vowel" if places[0] == 0 else "last vowel"))
    elif places and any(token.kind == "operand" and len(token.text) == 1 for token in rest):
        letters.append(slice(places[0], places[0] + 1 or None))  # "Does m come third?"
    return Clause(rest, word, letters)

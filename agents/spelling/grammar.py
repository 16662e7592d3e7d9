"""Finds the spelling question in a text: past any preamble, and across "and" and "or"."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

import numpy as np

from agents.spelling.clause import QUOTED, parse_clause
from agents.spelling.predicates import Combined, Handshake, OneOf, Precedes, Predicate

_STRAIGHT_QUOTES = str.maketrans("“”„«»‘’`", '"""""\'\'\'')
_HANDSHAKE = re.compile(
    r"(is (it|this|the keyword)|are you) agent (alpha|llama|meta)\W*"
    r"|are (we|you) playing (20|twenty) questions\W*"
)
_STANDARD_ORDER = re.compile(
    r'does the keyword \(in lowercase\) precede "([^"]*)" in alphabetical order\?$'
)
_LIST = re.compile(
    r"(?:is|could) (?:it|the (?:secret )?(?:key ?)?word)(?: be)? (?:one of|any of|among|in) "
    r"(?:the following|these|this list|(?:the )?potential keywords)"
    r"(?: words| keywords| things| items| list)?(?P<mark>\s*[:?])?(?P<entries>.+)"
    r"|list of \d+ potential keywords(?P<colon>:)(?P<before>.+)\. is the keyword one of"
)
_CONJUNCTION = re.compile(r",? (and|or|but) (?=(?:does|is|not|end|start|begin|contain|ha[sv])\w* )")


@lru_cache(maxsize=1024)
def parse(question: str) -> Predicate | None:
    """None if the question is about meaning. The text is only ever read, never evaluated."""
    if standard := _STANDARD_ORDER.match(question.lower()):
        return Precedes(standard[1])
    text = unicodedata.normalize("NFKC", question).translate(_STRAIGHT_QUOTES).lower()
    # Some bots send Python, with the question in a comment.
    text = re.sub(r"^[^#]*\bkeyword\b[^#]*#", "", text)
    text = " ".join(text.replace("\n", " . ").split())
    if _HANDSHAKE.fullmatch(text):
        return Handshake()
    if listed := _parse_list(text):
        return listed
    starts = [0, *(m.end() for m in re.finditer(r"[.?!:] ", _masked(text)))]
    # Whatever comes before the last question is a preamble.
    last_question = _masked(text).rfind("?")
    for start, end in reversed(list(zip(starts, [*starts[1:], len(text)], strict=True))):
        rest, sentence = text[start:], text[start:end]
        if found := _parse_sentence(rest) or (end > last_question and _parse_sentence(sentence)):
            return found
    return None


def _parse_sentence(text: str) -> Predicate | None:
    for joint in _CONJUNCTION.finditer(_masked(text)):
        if left := parse_clause(text[: joint.start()]):
            right = _parse_sentence(text[joint.end() :])
            operation = np.logical_or if joint[1] == "or" else np.logical_and
            return right and Combined(operation, (left, right))
    return parse_clause(text)


def _parse_list(text: str) -> Predicate | None:
    if not (match := _LIST.search(text)):
        return None
    body = (match["entries"] or match["before"]).strip(" ?.[]()")
    if not (match["mark"] or match["colon"] or "," in body):
        return None
    # An "and" separates only after a comma or a quote: "salt and pepper" is one entry.
    pieces = re.split(r"""[,;](?: ?(?:or|and) )?| or |(?<=["']) and """, body)
    entries = [entry for piece in pieces if (entry := piece.strip(" \"'?."))]
    # "Is it one of the following: a tool or an animal?" is about meaning.
    if not entries or all(re.match(r"an? ", entry) for entry in entries):
        return None
    return OneOf(tuple(entries))


def _masked(text: str) -> str:
    """The same length of text, with nothing inside quotes to be taken for punctuation."""
    return QUOTED.sub(lambda match: "_" * len(match[0]), text)

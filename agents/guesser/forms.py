"""The forms of question. A partner can be exact on one and hopeless on the next."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from agents import spelling


class Form(Enum):
    HANDSHAKE = "handshake"
    ORDER = "order"
    LETTER = "one letter"
    LETTER_SET = "letter set"
    LIST = "list"
    LAST_WORD = "last word"
    MEANING = "meaning"


ABOUT_THE_KEYWORD: list[Form] = [form for form in Form if form != Form.HANDSHAKE]


class Rates(NamedTuple):
    """How often a partner says yes."""

    if_true: float
    if_false: float


def form_of(question: str) -> Form:
    match spelling.parse(question):
        case None:
            return Form.MEANING
        case spelling.Handshake():
            return Form.HANDSHAKE
        case spelling.Precedes():
            return Form.ORDER
        case spelling.StartsWith(letters) if len(letters) == 1:
            return Form.LETTER
        case spelling.OneOf():
            return Form.LIST
        case spelling.LastWordIn():
            return Form.LAST_WORD
    # With other guessers' questions about spelling, which also take a rule of their own.
    return Form.LETTER_SET

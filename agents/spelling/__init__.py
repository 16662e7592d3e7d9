"""Questions about spelling: what they mean (predicates), and how they are worded (grammar)."""

from agents.spelling.grammar import parse, parse_standard
from agents.spelling.predicates import (
    FirstLetter,
    Handshake,
    LastWordIn,
    OneOf,
    Precedes,
    Predicate,
    StartsWith,
)

__all__ = [
    "FirstLetter",
    "Handshake",
    "LastWordIn",
    "OneOf",
    "Precedes",
    "Predicate",
    "StartsWith",
    "parse",
    "parse_standard",
]

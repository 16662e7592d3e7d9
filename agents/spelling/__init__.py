"""Questions about spelling: what they mean (predicates), and how they are worded (grammar)."""

from agents.spelling.grammar import is_of_meaning, is_whole_clause, parse, parse_standard
from agents.spelling.predicates import (
    Doubtful,
    Handshake,
    LastWordIn,
    OneOf,
    Precedes,
    Predicate,
    StartsWith,
)

__all__ = [
    "Doubtful",
    "Handshake",
    "LastWordIn",
    "OneOf",
    "Precedes",
    "Predicate",
    "StartsWith",
    "is_of_meaning",
    "is_whole_clause",
    "parse",
    "parse_standard",
]

"""Questions about spelling: what they mean (predicates), and how they are worded (grammar)."""

from agents.spelling.grammar import parse
from agents.spelling.predicates import Handshake, OneOf, Precedes, Predicate, StartsWith

__all__ = ["Handshake", "OneOf", "Precedes", "Predicate", "StartsWith", "parse"]

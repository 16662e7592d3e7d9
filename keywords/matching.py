"""Which spellings the referee accepts as the same keyword."""

from __future__ import annotations

import string
import unicodedata
from functools import lru_cache

_IGNORED = str.maketrans("", "", string.punctuation + " ")


def plain(text: str) -> str:
    """In ASCII: without accents, emoji or other scripts."""
    decomposed = unicodedata.normalize("NFKD", text.replace("’", "'"))
    return decomposed.encode("ascii", "ignore").decode()


def key_of(text: str) -> str:
    """The referee's normal form. It drops "the" even inside a word."""
    return text.lower().replace("the", "").translate(_IGNORED)


@lru_cache(maxsize=8192)
def accepted_keys(text: str) -> frozenset[str]:
    """The keys of all the keywords that a guess of `text` would win."""
    key = key_of(text)
    if len(key) < 3:
        return frozenset([key])
    plurals = {key + "s", key + "es", key.removesuffix("s"), key.removesuffix("es")}
    return frozenset([key, *(other for other in plurals if len(other) >= 3)])


def is_match(guess: str, keyword: str) -> bool:
    return key_of(keyword) in accepted_keys(guess)

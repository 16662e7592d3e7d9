"""What a question says of the keyword: simple claims, joined by and, or and not."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Claim:
    text: str
    """As a question in lower case, without punctuation: "is it a bird"."""
    joint: Literal["and", "or", "not"] | None = None
    parts: tuple[Claim, ...] = ()
    is_qualifier: bool = False
    """Whether it only describes a noun in passing, as "small" does in "a small bird"."""

    def walk(self) -> Iterator[Claim]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def chance(self, known: Mapping[Claim, float]) -> float:
        """From the chances of its parts, taken as independent, unless it is itself known."""
        if self in known:
            return known[self]
        chances = [part.chance(known) for part in self.parts]
        if self.joint == "not":
            return 1 - chances[0]
        if self.joint == "or":
            return 1 - math.prod(1 - chance for chance in chances)
        return math.prod(chances)

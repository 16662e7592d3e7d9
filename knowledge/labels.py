"""Gathers the written labels and the played answers into arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from keywords.words import Array
from knowledge.meanings import Meaning
from knowledge.played import Vote
from knowledge.source import NO


class Written(IntEnum):
    """What the written labels say of a cell."""

    NOTHING = 0
    UNNAMED = 1
    """A labelled keyword's line leaves the question out, which is meant as a no."""
    NAMED = 2


@dataclass(frozen=True)
class Votes:
    """One entry for each played answer."""

    rows: Array
    columns: Array
    values: Array

    def take(self, chosen: Array) -> Votes:
        return Votes(self.rows[chosen], self.columns[chosen], self.values[chosen])

    def tally(self, shape: tuple[int, ...]) -> tuple[Array, Array]:
        """[row, column]: the number of answers, and the number of yeses less that of noes."""
        counts, leads = np.zeros(shape, np.int8), np.zeros(shape, np.int8)
        np.add.at(counts, (self.rows, self.columns), 1)
        np.add.at(leads, (self.rows, self.columns), (2 * self.values - 1).astype(np.int8))
        return counts, leads


@dataclass(frozen=True)
class Labels:
    """Of the written meanings."""

    written: Array
    """[row, column]: the chance of a yes by the written label. It is 0 where there is none."""
    kinds: Array
    """[row, column]: a `Written`."""
    votes: Votes

    @cached_property
    def known(self) -> int:
        """The number of rows of which anything is known. They come first."""
        rows = [*np.flatnonzero(self.kinds.any(axis=1)), *self.votes.rows.tolist()]
        return 1 + int(max(rows))

    def unanswered(self) -> Array:
        """The columns on which nothing is known."""
        is_answered: Array = self.kinds.max(axis=0) > 0
        is_answered[self.votes.columns] = True
        return np.flatnonzero(~is_answered)


def rows_by_title(meanings: Sequence[Meaning]) -> dict[str, int]:
    """Whoever answered saw only the title, and took it for a thing if it could be one."""
    things_last = sorted(range(len(meanings)), key=lambda row: meanings[row].category == "things")
    other_names = {name: row for row in things_last for name in meanings[row].weights}
    return other_names | {meanings[row].title: row for row in things_last}


def labels_of(
    meanings: Sequence[Meaning], questions: list[str], unwritten: set[str], votes: Sequence[Vote]
) -> Labels:
    """In the `unwritten` questions, a keyword that is not named is unknown instead of a no."""
    columns = {name: column for column, name in enumerate(questions)}
    written = np.full((len(meanings), len(questions)), NO, np.float32)
    kinds = np.full(written.shape, Written.NOTHING, np.int8)
    is_labelled = [meaning.is_labelled for meaning in meanings]
    kinds[np.ix_(is_labelled, [name not in unwritten for name in questions])] = Written.UNNAMED
    for row, meaning in enumerate(meanings):
        named = [columns[name] for name in meaning.labels]
        written[row, named], kinds[row, named] = list(meaning.labels.values()), Written.NAMED
    rows = rows_by_title(meanings)
    played = Votes(
        np.array([rows[vote.title] for vote in votes], np.intp),
        np.array([columns[vote.question] for vote in votes], np.intp),
        np.array([vote.value for vote in votes], np.float32),
    )
    return Labels(written, kinds, played)

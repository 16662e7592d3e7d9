"""Reads all the text of a knowledge base into its meanings and their labels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from keywords.words import Array
from knowledge.embedding import Embedder
from knowledge.label import add_model_labels
from knowledge.labels import Labels, Written, labels_of, rows_by_title
from knowledge.meanings import Meaning, lone_thing, written_meanings
from knowledge.played import read_votes
from knowledge.source import Source, is_users, read_source
from knowledge.wordnet import WordNet

# The played answers that make a listed keyword a labelled one: about half a game's. Chosen.
_ENOUGH_PLAYED = 8


@dataclass(frozen=True)
class Draft:
    source: Source
    meanings: list[Meaning]
    """All that were written, those with labels first, and those with none last."""
    labels: Labels
    """Of all those meanings."""
    labelled: int
    """How many have labels of their own."""

    def users_cells(self) -> Array:
        """[row, column]: whether a user's folder names it, by a keyword or a question of theirs."""
        titles = {member.title for member in self.source.labelled if is_users(member)}
        rows = np.array([meaning.title in titles for meaning in self.meanings])
        columns = np.array(list(map(is_users, self.source.questions.values())))
        cells: Array = (rows[:, None] | columns) & (self.labels.kinds == Written.NAMED)
        return cells


def read_draft(folders: Sequence[Path], wordnet: WordNet, embed: Embedder) -> Draft:
    source = read_source(folders)
    votes = read_votes(folders, source)
    meanings = written_meanings(source, wordnet, embed)
    unwritten = source.questions.keys() - {name for m in meanings for name in m.labels}
    for folder in folders[1:]:
        add_model_labels(folder, meanings, source, unwritten)
    played = Counter(vote.title for vote in votes)
    # Such as one that a later release no longer lists.
    meanings += map(lone_thing, sorted(played.keys() - rows_by_title(meanings).keys()))
    rows = rows_by_title(meanings)
    own = {rows[title] for title in rows if played[title] >= _ENOUGH_PLAYED}
    own |= {row for row, meaning in enumerate(meanings) if meaning.labels}
    some = {rows.get(title) for title in played}
    order = sorted(range(len(meanings)), key=lambda row: (row not in own, row not in some))
    meanings = [meanings[row] for row in order]
    labels = labels_of(meanings, list(source.questions), unwritten, votes)
    return Draft(source, meanings, labels, len(own))

"""Reads and writes played/: the answers that were given blind, to questions that games ask.

Unlike a written label, such an answer is never implied: a question that a line does not name is
unknown. A cell that was answered twice is named twice.
"""

from __future__ import annotations

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from keywords.matching import plain
from knowledge.source import NO, UNCLEAR, YES, Source, SourceError, numbered_lines

FOLDER = "played"
_SIGNS = {YES: "", UNCLEAR: "?", NO: "-"}
_VALUES = {"?": UNCLEAR, "-": NO}
_TITLE = re.compile(r"[a-z0-9][a-z0-9 '.&-]*( \([^()]*\))?")
_HEADER = "# Answers given blind. twentyq's own are model-labelled.\n"


class Vote(NamedTuple):
    title: str
    question: str
    """Its id."""
    value: float
    """YES, UNCLEAR or NO."""


def read_votes(folders: Sequence[Path], source: Source) -> list[Vote]:
    paths = [path for folder in folders for path in sorted(folder.glob(f"{FOLDER}/*.txt"))]
    votes = []
    for path in paths:
        for where, line in _lines(path):
            if unknown := {vote.question for vote in line} - source.questions.keys():
                raise SourceError(f"{where}: no question is called {', '.join(sorted(unknown))}")
            votes += line
    return votes


def add_votes(folder: Path, votes: Iterable[Vote]) -> None:
    """Each keyword keeps one line, in the file of its initial."""
    by_file = defaultdict(list)
    for vote in votes:
        by_file[folder / FOLDER / f"{re.sub('[^a-z]', '0', vote.title[0])}.txt"].append(vote)
    for path, new in by_file.items():
        earlier = [vote for _, line in _lines(path) for vote in line] if path.exists() else []
        tags = defaultdict(list)
        for title, question, value in sorted([*earlier, *new]):
            tags[title].append(_SIGNS[value] + question)
        lines = (f"{title} | {' '.join(own)}\n" for title, own in tags.items())
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        draft.write_text(_HEADER + "".join(lines), encoding="utf-8")
        draft.replace(path)


def _lines(path: Path) -> Iterator[tuple[str, list[Vote]]]:
    for where, line in numbered_lines(path):
        title, bar, tags = (part.strip() for part in plain(line).lower().partition("|"))
        if not (bar and _TITLE.fullmatch(title)):
            raise SourceError(f'{where}: expected "keyword | id ?id -id"')
        yield (
            where,
            [
                Vote(title, sys.intern(tag.lstrip("+?-")), _VALUES.get(tag[0], YES))
                for tag in tags.split()
            ],
        )

"""Reads and checks the reviewable text of the knowledge base (format: docs/knowledge.md)."""

from __future__ import annotations

import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "keywords" / "source"
YES, UNCLEAR, NO = 1.0, 0.5, 0.0
_SIGNS = {"+": YES, "?": UNCLEAR, "-": NO}
_MEMBER = re.compile(r"([1-5]) ([a-z0-9][a-z0-9 '.&=-]*?)\s*(?:\|(.*))?")

Labels = dict[str, float]


class SourceError(ValueError):
    """The source text is wrong; the message has a line for each mistake."""


@dataclass(frozen=True)
class Question:
    wording: str
    implies: Labels


@dataclass(frozen=True)
class Member:
    """One labelled keyword. A question that `labels` does not name is a no."""

    names: tuple[str, ...]
    category: str
    group: str
    familiarity: int
    labels: Labels


def read_questions(path: Path = SOURCE / "questions.txt") -> dict[str, Question]:
    questions = {}
    for _, line in _lines(path):
        name, wording, *implied = (part.strip() for part in line.split("|"))
        questions[name] = Question(wording, _labels("".join(implied)))
    return questions


def read_shards(paths: Iterable[Path], questions: dict[str, Question]) -> list[Member]:
    """Every member of the shards, each in the category that its folder names."""
    members, mistakes = [], []
    for path in paths:
        title, group = "", Labels()
        for number, line in _lines(path):
            try:
                if line.startswith("["):
                    title, _, tags = line[1:].partition("]")
                    group = _known(_labels(tags), questions)
                elif match := _MEMBER.fullmatch(line):
                    labels = group | _known(_labels(match[3] or ""), questions)
                    names = tuple(name.strip() for name in match[2].split("="))
                    labels = _with_implications(labels, questions)
                    members.append(Member(names, path.parent.name, title, int(match[1]), labels))
                else:
                    raise SourceError('expected "[group] labels" or "3 name = synonym | labels"')
            except SourceError as mistake:
                mistakes.append(f"{path}:{number}: {mistake}")
    if mistakes:
        raise SourceError("\n".join(mistakes))
    return members


def digest() -> str:
    """Stored in the arrays, so that a test can tell when they are stale."""
    lines = (line for path in sorted(SOURCE.rglob("*.txt")) for _, line in _lines(path))
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        if text := line.partition("#")[0].strip():
            yield number, text


def _labels(text: str) -> Labels:
    return {tag.lstrip("+?-"): _SIGNS.get(tag[0], YES) for tag in text.split()}


def _known(labels: Labels, questions: dict[str, Question]) -> Labels:
    if unknown := labels.keys() - questions.keys():
        raise SourceError(f"no question is called {', '.join(sorted(unknown))}")
    return labels


def _with_implications(labels: Labels, questions: dict[str, Question]) -> Labels:
    labels = dict(labels)
    pending = [name for name, value in labels.items() if value == YES]
    while pending:
        cause = pending.pop()
        for name, value in questions[cause].implies.items():
            if labels.get(name) == 1 - value:
                answer = "yes" if value == YES else "no"
                raise SourceError(f'"{cause}" implies {answer} for "{name}", labelled otherwise')
            # An explicit "unclear" stands: the author has seen the exception.
            if name not in labels:
                labels[name] = value
                if value == YES:
                    pending.append(name)
    return labels


if __name__ == "__main__":
    try:
        print(len(read_shards(map(Path, sys.argv[1:]), read_questions())), "members, no mistakes")
    except SourceError as error:
        sys.exit(str(error))

"""The pages of a labelling sheet: questions with their keywords, and below them the replies.

    1. Does it use electricity? | toaster, spoon, toothbrush
    1: toaster, ?toothbrush

A reply names only the yeses, with "?" before a toss-up, so a chat model answers a page in a minute.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from arena.files.text import read_text
from keywords.matching import plain
from knowledge.source import NO, UNCLEAR, YES, SourceError

# Short enough that a model reads each line to its end, and a page fits one message. Chosen.
_KEYWORDS_A_LINE, _LINES_A_PAGE = 40, 60
_INSTRUCTIONS = """\
You are the answerer in 20 Questions. For each numbered line, reply with its number, a colon, and
the keywords for which you would say yes, copied exactly. Put ? before one on which people would
split. A keyword that you leave out is a no. Write - if there is no yes. Add the replies at the end.

"""
_LINE = re.compile(r"(\d+)\. (.+?) \| (.+)")
_REPLY = re.compile(r"[-*` ]*(\d+)\** *:\**([^`]*)`*")


@dataclass(frozen=True)
class Line:
    number: int
    question: str
    keywords: list[str]
    answers: list[float] | None = None
    """For each keyword, YES, UNCLEAR or NO. None until the line has a reply."""


def write_pages(folder: Path, cells: Mapping[str, Sequence[str]]) -> None:
    """`cells` has the keywords for each question. Each page gets a mix of the questions."""
    draw, lines = Random(0), []
    for question, keywords in cells.items():
        shuffled = draw.sample(keywords, len(keywords))
        count = -(-len(shuffled) // _KEYWORDS_A_LINE)
        lines += [f"{question} | {', '.join(shuffled[part::count])}" for part in range(count)]
    draw.shuffle(lines)
    folder.mkdir(parents=True, exist_ok=True)
    for page, first in enumerate(range(0, len(lines), _LINES_A_PAGE), 1):
        numbered = enumerate(lines[first : first + _LINES_A_PAGE], 1)
        text = _INSTRUCTIONS + "".join(f"{number}. {line}\n" for number, line in numbered)
        (folder / f"page-{page:04}.md").write_text(text + "\n", encoding="utf-8")


def read_page(path: Path) -> list[Line]:
    lines: dict[int, Line] = {}
    for where, text in _texts(path):
        if asked := _LINE.fullmatch(text):
            number = int(asked[1])
            lines.setdefault(number, Line(number, asked[2], asked[3].lower().split(", ")))
        elif reply := _REPLY.fullmatch(text):
            if (line := lines.get(int(reply[1]))) is None:
                raise SourceError(f"{where}: this page has no line {reply[1]}")
            answers = _answers(line, reply[2], where)
            if line.answers not in (None, answers):
                raise SourceError(f"{where}: line {line.number} has another reply; remove one")
            lines[line.number] = Line(line.number, line.question, line.keywords, answers)
    if not lines:
        raise SourceError(f"{path} has lost its questions. Add the replies below them.")
    return list(lines.values())


def add_reply(path: Path, line: Line, answers: Sequence[float]) -> None:
    signs = {YES: "", UNCLEAR: "?"}
    named = [signs[a] + word for word, a in zip(line.keywords, answers, strict=True) if a != NO]
    start = "" if read_text(path).endswith("\n") else "\n"
    with open(path, "a", encoding="utf-8") as file:
        file.write(f"{start}{line.number}: {', '.join(named) or '-'}\n")


def _texts(path: Path) -> Iterator[tuple[str, str]]:
    for number, text in enumerate(read_text(path).splitlines(), 1):
        yield f"{path}:{number}", " ".join(text.split())


def _answers(line: Line, reply: str, where: str) -> list[float]:
    answers = dict.fromkeys(line.keywords, NO)
    if not reply.strip():
        raise SourceError(f"{where}: the reply is empty; write - if there is no yes")
    for entry in map(str.strip, plain(reply).lower().split(",")):
        keyword = entry.lstrip("? ")
        if keyword in answers:
            answers[keyword] = UNCLEAR if entry.startswith("?") else YES
        elif keyword not in ("", "-"):
            raise SourceError(f'{where}: "{keyword}" is not a keyword of line {line.number}')
    return list(answers.values())

"""Reads a list of keywords as people type one: numbered, bulleted, quoted, or on one line."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from arena import InputError
from arena.files.text import tidy
from arena.referee.episode import Keyword

HEADERS = ("keyword", "keywords", "word", "words", "secret word", "term", "terms", "item", "items")
CATEGORIES = """thing things place places person people country countries city cities landmark
    landmarks""".split()
# Any other first line is a keyword.
_TITLES = (*HEADERS, "name", "names", "things", "places", "people")
_LABEL = re.compile(rf"^({'|'.join(_TITLES)}):\s+(?=\S)", re.IGNORECASE)
_NEXT_NUMBER = re.compile(r",? \d{1,3}[.)] (?=\S)")
_MARK = re.compile(
    r"[-*+•·◦▪‣–—>]\s+(\[[ xX]?\]\s+)?|•"  # A bullet, perhaps with a box to tick.
    r"|\(?\d{1,6}([.):]\s+|\s+[-–—]\s+|[.)](?=[^\W\d]{2}))"  # A number.
    r"|\(?[a-z]\)\s+"  # A letter.
)
_NUMBER = re.compile(r"(\d+)[\s,;]+(?=\S)")
_RULE = re.compile(r"[-=_*`~]{3,}\w*")
_BETWEEN_NAMES = re.compile(r"\||=>?|->|→| / |(?<=\w{3})/(?=\w{3})")
# A file that is one line of more names than this lists keywords, not names for one.
_MOST_NAMES = 3
_QUOTES = "\"'“”‘’`*"
_REMARK = re.compile(r"\(.*\)|\s[-–—]\s|:\s|\s#")


def from_lines(path: Path, text: str) -> Iterator[tuple[str, Keyword]]:
    """Each keyword's file and line, for messages, and the keyword."""
    rows = [(where, _cells(where, line)) for where, line in _entries(path, text)]
    rows = [(where, cells) for where, cells in rows if cells]
    if rows and len(rows[0][1]) == 1 and rows[0][1][0].lower() in _TITLES:
        rows = rows[1:]
    if len(rows) == 1 and rows[0][1][0].count("|") >= _MOST_NAMES:
        rows = [(rows[0][0], rows[0][1][0].split("|"))]
    widths = [len(cells) for _, cells in rows]
    has_categories = all(c[-1].lower() in CATEGORIES and len(c) == 2 for _, c in rows if c[1:])
    # A list that runs on over lines, not a table, whose rows would be alike.
    runs_on = len(rows) == 1 or (max(widths, default=0) > 2 and len(set(widths)) > 1)
    category = ""
    for where, cells in rows:
        if len(cells) == 1 and cells[0].endswith(":"):
            title = cells[0].rstrip(": ").lower()
            category = title if title in CATEGORIES else ""
        elif len(cells) == 2 and has_categories:
            yield where, _keyword(where, cells[0], cells[1].lower())
        elif len(cells) == 1 or runs_on:
            yield from ((where, _keyword(where, cell, category)) for cell in cells)
        elif 2 * widths.count(1) > len(widths) and path.suffix.lower() not in (".csv", ".tsv"):
            yield where, _keyword(where, ", ".join(cells), category)  # "Washington, D.C."
        else:
            advice = 'Head one of them "keyword", or put one keyword on each line.'
            raise InputError(f"{where}: several columns. {advice}")


def _entries(path: Path, text: str) -> list[tuple[str, str]]:
    """The lines that are not blank, comments or rules, less their bullets or numbers."""
    numbered = ((f"{path}:{n}", line.strip()) for n, line in enumerate(text.splitlines(), 1))
    lines = [(w, line) for w, line in numbered if line[:1] not in "#" and not _RULE.fullmatch(line)]
    # "7 up" is a keyword, unless the lines around it are 6 and 8.
    numbers = [int(match[1]) for _, line in lines if (match := _NUMBER.match(line))]
    is_counted = len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    mark = _NUMBER if is_counted and len(numbers) >= len(lines) - 1 else _MARK
    return [(where, line[m.end() :] if (m := mark.match(line)) else line) for where, line in lines]


def _cells(where: str, line: str) -> list[str]:
    if line.startswith("|"):
        raise InputError(f"{where} is a row of a Markdown table. Put one keyword on each line.")
    line = _LABEL.sub("", line)
    if line.count(",") > 1:  # "cup, hat, and mop."
        line = re.sub(r",\s*(and|or) ", ", ", line.removesuffix("."))
    line = _NEXT_NUMBER.sub(", ", line)
    last = line.split()[-1].lower() if line else ""
    if last in CATEGORIES:
        line = re.sub(r"(\s{2,}|\s*\|\s*)(?=\w+$)", "\t", line)
    delimiter = next((mark for mark in "\t;" if mark in line), ",")
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error as error:
        raise InputError(f"{where}: {error}. Put one keyword on each line.") from error
    return [cell for cell in map(tidy, cells) if cell]


def _keyword(where: str, cell: str, category: str) -> Keyword:
    if _REMARK.search(cell):
        raise InputError(
            f'{where}: "{cell[:40]}" has a remark, which a guess would have to repeat. Remove it, '
            'or give another name as in "sofa | couch".'
        )
    name, *others = (_unquoted(name.strip()) for name in _BETWEEN_NAMES.split(cell))
    if not name and others:  # "=hat"
        return Keyword(cell, category)
    return Keyword(name, category, tuple(filter(None, others)))


def _unquoted(name: str) -> str:
    return name.strip(_QUOTES).strip() if name[:1] in _QUOTES and name[-1:] in _QUOTES else name

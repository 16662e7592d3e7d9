"""Sheets: CSV files of keyword, question and answer, which someone else fills in."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from agents.rules import MAX_QUESTION
from arena import InputError
from arena.files.keyword_files import check_keyword
from arena.files.text import Table, csv_lines, find_table, read_text, tidy
from arena.runs.records import read_games

_HEADER = ["keyword", "question", "answer"]
_COLUMNS = {name + s: name for name in _HEADER for s in ("", "s")}
_ANSWERS = dict.fromkeys(("yes", "y", "true", "1"), True)
_ANSWERS |= dict.fromkeys(("no", "n", "false", "0"), False)


class Row(NamedTuple):
    keyword: str
    question: str
    yes: bool | None
    where: str

    @property
    def id(self) -> str:
        return f"{self.keyword.lower()}: {self.question}"


def read_rows(path: Path) -> list[Row]:
    return [
        checked_row(where, *map(cells.__getitem__, _HEADER)) for where, cells in _table(path).rows
    ]


def read_answered(path: Path) -> list[Row]:
    if path.is_dir():
        return _answered_in_games(path)
    rows = read_rows(path)
    if blank := next((row for row in rows if row.yes is None), None):
        raise InputError(f"{blank.where} has no answer. Fill in yes or no, or remove the row.")
    if not rows:
        raise InputError(f"{path} has no rows below its header.")
    _by_pair(rows)  # Refuses contradictions.
    return rows


def _answered_in_games(folder: Path) -> list[Row]:
    """Less the questions that got both answers."""
    rows: dict[str, set[Row]] = {}
    for game in read_games(folder):
        for question, answer in zip(game["questions"], game["answers"], strict=False):
            if answer in ("yes", "no") and tidy(question):
                row = Row(game["keyword"].lower(), tidy(question), answer == "yes", str(folder))
                rows.setdefault(row.id, set()).add(row)
    if not (agreed := [same.pop() for same in rows.values() if len(same) == 1]):
        raise InputError(f"{folder} has no answered questions.")
    return agreed


def checked_row(where: str, keyword: str, question: str, answer: str) -> Row:
    check_keyword(keyword, where)
    word = answer.lower().rstrip(".!")
    if not 0 < len(question) <= MAX_QUESTION:
        raise InputError(f"{where} needs a question of 1 to {MAX_QUESTION} characters.")
    if word and word not in _ANSWERS:
        raise InputError(f'{where}: the answer must be yes or no, not "{answer}".')
    return Row(keyword, question, _ANSWERS.get(word), where)


class Sheet:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._answers = _by_pair(read_rows(path) if path.exists() else ())

    def answer(self, keyword: str, question: str) -> bool | None:
        return self._answers.get(_key(keyword, question))

    def add(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Appends a blank row for each new pair, in the file's own layout."""
        new = [pair for pair in pairs if _key(*pair) not in self._answers]
        if not self.path.exists():
            self.path.write_text(csv_lines([_HEADER], ","), encoding="utf-8-sig", newline="")
        table = _table(self.path)
        cells = (dict(zip(_HEADER, pair, strict=False)) for pair in new)
        rows = [[row.get(column, "") for column in table.columns] for row in cells]
        start = "" if read_text(self.path).endswith("\n") else "\r\n"
        with open(self.path, "a", encoding="utf-8", newline="") as file:
            file.write(start + csv_lines(rows, table.delimiter))


def _by_pair(rows: Iterable[Row]) -> dict[tuple[str, str], bool | None]:
    answers: dict[tuple[str, str], bool | None] = {}
    for row in rows:
        earlier = answers.get(pair := _key(row.keyword, row.question))
        if None not in (earlier, row.yes) and earlier != row.yes:
            raise InputError(f"{row.where} contradicts an earlier row. Remove one of them.")
        answers[pair] = earlier if row.yes is None else row.yes
    return answers


def _table(path: Path) -> Table:
    if table := find_table(path, read_text(path), _COLUMNS, set(_HEADER)):
        return table
    raise InputError(f"{path} needs a header row with keyword, question and answer.")


def _key(keyword: str, question: str) -> tuple[str, str]:
    return tidy(keyword).lower(), tidy(question).lower()

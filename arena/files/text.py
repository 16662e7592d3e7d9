"""Reads and writes the text and CSV files that users bring."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from arena import InputError

MAX_BYTES = 50 * 10**6
_HEADER_WITHIN = 20


@dataclass(frozen=True)
class Table:
    columns: list[str]
    """Under the names that the caller knows; "" for the others."""
    delimiter: str
    rows: list[tuple[str, dict[str, str]]]
    """Each row's file and line, for messages, and its cells."""


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of 50 MB. Split it.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        is_table = path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls", ".ods")
        raise InputError(
            f'{path} is not UTF-8 text. Save it as "{"CSV " if is_table else ""}UTF-8".'
        )
    return text


def read_json(path: Path) -> Any:
    return parse_json(path, read_text(path))


def parse_json(path: Path, text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}. Mend it, or get it again.") from error


def too_new(path: Path) -> InputError:
    return InputError(f"{path} was written by a newer twentyq. Upgrade to read it.")


def json_lines(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each line's place, for messages, and its object."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            try:
                entry = json.loads(line)
            except (ValueError, RecursionError):
                entry = None
            if not isinstance(entry, dict):
                raise InputError(f"{path}:{number} is not a JSON object. Put one on each line.")
            yield f"{path}:{number}", entry


def find_table(path: Path, text: str, names: Mapping[str, str], needed: set[str]) -> Table | None:
    """The table under the first row that has the needed columns, and more than one in all.

    `names` maps their spellings.
    """
    found = []
    for delimiter in ",;\t":
        rows = _rows(path, text, delimiter, strict=False)
        for line, cells in islice(rows, _HEADER_WITHIN):
            columns = [names.get(cell.lower().strip(":. "), "") for cell in cells]
            if needed <= set(columns) and len(columns) > 1:
                found.append((len(columns), line, columns, delimiter))
                break
    if not found:
        return None
    _, start, columns, delimiter = max(found, key=lambda header: header[0])
    if repeated := {name for name in columns if name and columns.count(name) > 1}:
        raise InputError(f'{path}:{start}: two columns are called "{min(repeated)}". Rename one.')
    table = []
    for line, cells in _rows(path, text, delimiter, strict=True):
        if line > start and [names.get(cell.lower(), "") for cell in cells] != columns:
            if any(cells[len(columns) :]):
                raise InputError(
                    f"{path}:{line}: more cells than the header has. Put quotes around text "
                    f"that holds {delimiter!r}."
                )
            row = dict.fromkeys(names.values(), "") | dict(zip(columns, cells, strict=False))
            table.append((f"{path}:{line}", row))
    return Table(columns, delimiter, table)


def csv_lines(rows: list[list[str]], delimiter: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, so that gets an apostrophe."""
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(
        [f"'{cell}" if _is_formula(cell) else cell for cell in map(tidy, row)] for row in rows
    )
    return out.getvalue()


def tidy(text: str) -> str:
    """On one line, with single spaces and nothing invisible."""
    line = " ".join(text.split())
    return line if line.isprintable() else tidy("".join(filter(str.isprintable, line)))


def encodable(text: str) -> str:
    """With "?" for each lone surrogate, which is half an emoji, and which UTF-8 cannot hold."""
    return text.encode(errors="replace").decode()


def _rows(path: Path, text: str, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for row in reader:
            if any(cells := [_unescaped(tidy(cell)) for cell in row]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}:{line}: {error}. Check that row's quotes.") from error


def _is_formula(cell: str) -> bool:
    return cell.lstrip("'").startswith(tuple("=+-@"))


def _unescaped(cell: str) -> str:
    return cell.removeprefix("'") if _is_formula(cell) else cell

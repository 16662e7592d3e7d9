"""Reads the lines of keywords/source/facts (format: docs/knowledge.md)."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from keywords.facts import Entry, entry_key
from knowledge.source import SOURCE, SourceError, numbered_lines


def read_entries() -> dict[str, str]:
    """The line for each key. A file's name begins with its category."""
    return dict(entry for path in sorted(SOURCE.glob("facts/*.txt")) for entry in _entries(path))


def _entries(path: Path) -> Iterator[tuple[str, str]]:
    for where, line in numbered_lines(path):
        try:
            name = Entry.of(line).name
        except ValueError as error:
            expected = "name | size weight price year | kinds | facts"
            raise SourceError(f'{where}: expected "{expected}"') from error
        yield entry_key(name, path.stem.partition("-")[0]), line

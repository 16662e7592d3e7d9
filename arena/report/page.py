"""What a report shows, whichever game was played, and how that becomes one HTML file."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from arena.runs.records import write_text


class Table(NamedTuple):
    title: str
    columns: Sequence[str]
    """Empty for a table of names and values."""
    rows: Sequence[Sequence[object]]
    note: str = ""


class Transcript(NamedTuple):
    title: str
    outcome: str
    """One of a few, by which the reader can filter."""
    detail: str
    columns: Sequence[str]
    lines: Sequence[Sequence[object]]
    marked: Sequence[int] = ()
    """Lines to highlight, counted from 1."""
    run: str = ""
    partner: str = ""


@dataclass
class Page:
    title: str
    tables: list[Table] = field(default_factory=list)
    curves: dict[str, list[float]] = field(default_factory=dict)
    """The share solved by each round."""
    curves_note: str = ""
    legend: str = ""
    _texts: dict[str, int] = field(default_factory=dict)
    _transcripts: list[list[object]] = field(default_factory=list)

    def add(self, transcript: Transcript) -> None:
        """Each text is stored once, which keeps 10,000 games to a few megabytes."""
        title, outcome, detail, columns, lines, marked, run, partner = transcript
        cells = self._numbered(cell for line in (columns, *lines) for cell in line)
        head = self._numbered([title, outcome, detail, run, partner])
        self._transcripts.append([head, len(columns), cells, list(marked)])

    def write(self, path: Path) -> None:
        loader = jinja2.FileSystemLoader(Path(__file__).parent)
        environment = jinja2.Environment(
            loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
        )
        environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        data = {"texts": list(self._texts), "transcripts": self._transcripts}
        write_text(path, environment.get_template("page.html").render(page=self, data=data))

    def _numbered(self, cells: Iterable[object]) -> list[int]:
        return [self._texts.setdefault(str(cell), len(self._texts)) for cell in cells]


def with_interval(summary: dict[str, Any], name: str, style: str) -> str:
    low, high = summary[f"{name}_interval"]
    return f"{summary[name]:{style}} ({low:{style}} to {high:{style}})"

"""Names several runs apart, and sets each against the first that it can be paired with."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from arena import InputError
from arena.analysis.comparison import compare, verdict
from arena.analysis.scores import Summary
from arena.report.page import Table

Runs = Mapping[str, Path]
_FIGURES = (("mean_reward", ".2f"), ("solved", ".1%"), ("accuracy", ".1%"))


def named(folders: Sequence[Path]) -> dict[str, Path]:
    """Each once, by as much of the end of its path as tells it from the others."""
    paths = list(dict.fromkeys(folder.resolve() for folder in folders))

    def name(path: Path) -> str:
        ends = (path.parts[-length:] for length in range(1, len(path.parts) + 1))
        others = [other.parts for other in paths if other != path]
        return "/".join(next(end for end in ends if all(o[-len(end) :] != end for o in others)))

    return {name(path): path for path in paths}


def paired_tables(runs: Runs) -> Iterator[Table]:
    names = list(runs)
    for index, b in enumerate(names):
        for a in names[:index]:
            with suppress(InputError):  # Of another kind, or with no keyword in common.
                yield _table(a, b, compare(runs[a], runs[b]))
                break


def _table(a: str, b: str, result: Summary) -> Table:
    rows = []
    if "faster" in result:
        counts = "{faster} faster, {tied} tied, {slower} slower".format_map(result)
        rows += [("B on the same keywords", counts), ("Verdict", verdict(result))]
    for name, style in _FIGURES:
        if figures := result.get(name):
            low, high = figures["difference_interval"]
            difference = f"{figures['difference']:+{style}} ({low:+{style}} to {high:+{style}})"
            rows.append((f"{name.replace('_', ' ').capitalize()}, B less A", difference))
    rows += [("Differs", change) for change in result["setup_changes"]]
    return Table(f"A: {a} against B: {b}", (), rows)

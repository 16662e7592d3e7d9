"""A progress bar with the running score and the time left; plain lines when redirected."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from arena.runs.records import Record
from twentyq.terminal import errors, note

_SECONDS_BETWEEN_LINES = 15


def watch(
    describe: Callable[[float, float], str],
    records: Iterator[Record],
    scores: list[float],
    total: int,
    has_bar: bool,
) -> Iterator[Record]:
    """`describe` gets the mean score and the share of scores above 0."""
    if scores:
        note(f"{len(scores)} of {total} are already recorded.")
    has_bar &= errors.is_terminal
    count, points, successes = len(scores), sum(scores), sum(score > 0 for score in scores)
    columns = (
        BarColumn(20),
        MofNCompleteColumn(),
        TextColumn("{task.description}"),
        TimeRemainingColumn(),
    )
    with Progress(*columns, console=errors, transient=True, disable=not has_bar) as bar:
        task, printed = bar.add_task("", total=total, completed=count), time.monotonic()
        for record in records:
            yield record
            if "score" in record:
                count, points = count + 1, points + record["score"]
                successes += record["score"] > 0
            running = describe(points / count, successes / count) if count else ""
            bar.update(task, advance=1, description=running)
            if not has_bar and time.monotonic() > printed + _SECONDS_BETWEEN_LINES:
                printed, left = time.monotonic(), bar.tasks[0].time_remaining
                note(f"{count}/{total} {running}" + (f", {left:.0f} s left" if left else ""))

"""Stops a run in which nearly everything fails, before its failures pass for results."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from arena import InputError
from arena.runs.records import Record

# So many failures in a row stop a run, if at least this share of it has failed. Chosen.
_IN_A_ROW, _SHARE = 10, 0.8


def unless_failing(records: Iterable[Record]) -> Iterator[Record]:
    """Failures are held back until something succeeds, so a run that stops can be tried again."""
    held: list[Record] = []
    total = failures = 0
    for record in records:
        total += 1
        if not record.get("failed"):
            yield from (*held, record)
            held.clear()
            continue
        failures += 1
        held.append(record)
        if len(held) >= _IN_A_ROW and failures >= _SHARE * total:
            raise _stopped(held, failures, total)
    # A few forfeits are a result. A model that never once worked has none.
    if held and failures == total and not any(record.get("forfeit") for record in held):
        raise _stopped(held, failures, total)
    yield from held


def _stopped(held: list[Record], failures: int, total: int) -> InputError:
    cause = held[-1].get("forfeit") or held[-1]["fallback"]
    return InputError(
        f"Stopped, since {failures} of {total} failed. The last: {cause.rstrip('.')}. "
        "Put that right, then run the same command."
    )

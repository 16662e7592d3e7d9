"""Compares two runs on what both have played."""

from __future__ import annotations

from pathlib import Path

from agents.rules import ROUNDS
from arena import InputError
from arena.records import differences, read_records, read_setup, shortfall
from arena.scores import Summary, paired


def compare(a: Path, b: Path) -> Summary:
    setup_a, setup_b = read_setup(a), read_setup(b)
    if (kind := setup_a["kind"]) != setup_b["kind"]:
        raise InputError(f"{a} holds {kind}, and {b} {setup_b['kind']}. Compare two of one kind.")
    if kind in ("league", "replays", "tuning"):
        raise InputError(f"A {kind} run has nothing to pair. Compare two runs of `twentyq eval`.")
    first, second = ({r["id"]: r["score"] for r in read_records(folder)} for folder in (a, b))
    if not (shared := sorted(first.keys() & second.keys())):
        raise InputError(f"{a} and {b} have nothing in common. Run both on the same file and seed.")
    before, after = ([scores[name] for name in shared] for scores in (first, second))
    if kind == "games":
        won_before, won_after = ([score > 0 for score in scores] for scores in (before, after))
        figures = paired("mean_reward", before, after, ROUNDS) | paired(
            "solved", won_before, won_after, 1
        )
    elif kind == "answers":
        figures = paired("accuracy", before, after, 1)
    else:
        figures = paired("score", before, after, max(1, *before, *after))
    changed = [name for name in shared if first[name] != second[name]]
    changed.sort(key=lambda name: -abs(first[name] - second[name]))
    return {
        kind if kind in ("games", "answers") else "items": len(shared),
        "unpaired": len(first.keys() ^ second.keys()),
        "unfinished": list(filter(None, map(shortfall, (a, b)))),
        **figures,
        "setup_changes": differences(setup_a, setup_b),
        "changed": [{"id": name, "a": first[name], "b": second[name]} for name in changed],
    }

"""Compares two runs on what both have played."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path

from scipy.special import betainc

from agents.rules import ROUNDS
from arena import InputError
from arena.analysis.scores import Summary, Z, paired
from arena.runs.records import differences, read_records, read_setup, shortfall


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
        figures = head_to_head(before, after) | paired("mean_reward", before, after, ROUNDS)
        figures |= paired("solved", won_before, won_after, 1)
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


def head_to_head(a: Sequence[float], b: Sequence[float]) -> Summary:
    """As the ladder counts: only whether B was faster than A on a keyword, not by how much."""
    faster = sum(own > other for own, other in zip(b, a, strict=True))
    slower = sum(own < other for own, other in zip(b, a, strict=True))
    lead, decided = faster - slower, faster + slower
    # A sign test settles it once the lead is Z * sqrt(decided). Both grow with the games.
    needed = len(a) * Z**2 * decided / lead**2 if lead else None
    return {
        "faster": faster,
        "tied": len(a) - decided,
        "slower": slower,
        # That B wins more than half of the games that are not tied, from a flat prior.
        "chance_b_beats_a": float(1 - betainc(faster + 1, slower + 1, 0.5)),
        "more_games": needed and max(0, math.ceil(needed) - len(a)),
    }


def verdict(result: Summary) -> str:
    """Of `head_to_head`, in a sentence or two."""
    chance = min(max(result["chance_b_beats_a"], 0.001), 0.999)
    about = {0.001: "under ", 0.999: "over "}.get(chance, "")
    if result["more_games"] is None:
        outlook = "They are level, so no number of games is likely to settle it."
    elif result["more_games"]:
        outlook = f"About {result['more_games']:,} more games would settle it."
    else:
        outlook = "That is settled."
    return f"The chance that B beats A is {about}{chance:.1%}. {outlook}"

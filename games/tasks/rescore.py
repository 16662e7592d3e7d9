"""Scores the original's logs again, from their raw responses."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from agents.methods import after_marker
from arena import InputError
from arena.analysis.scores import Summary, mean_of
from arena.files.text import json_lines
from arena.runs.hashes import hash_of
from arena.runs.records import Record
from games.tasks import scoring
from games.tasks.items import checked_item


class _Marks(NamedTuple):
    points: int = 0
    possible: int = 0
    """0 for a row that the published rule drops."""
    strict: float = 0.0
    item: str = ""
    """The same for a repeat of the item, or "" if the row does not say which it is."""


def rescore(paths: Sequence[Path]) -> dict[str, Summary]:
    """Logs of one task, method and model are averaged: with and without a system message."""
    groups: dict[str, list[list[_Marks]]] = defaultdict(list)
    for path in [log for p in paths for log in (sorted(p.rglob("*.jsonl")) if p.is_dir() else [p])]:
        rows = list(json_lines(path))
        where, first = next(((w, row) for w, row in rows if "task_data" in row), ("", {}))
        method = first.get("method") or _in_name(r"method-(.+?)_(?:engine|model)", path)
        if not first or not isinstance(method, str) or not method:
            raise InputError(
                f"{path} is not one of the original's logs: it needs task_data and method."
            )
        method = method.strip().lower()
        task = checked_item(first["task_data"], where)["task"]
        model = first.get("model") or _in_name(r"(?:engine|model)-(.+?)_temp", path)
        name = ", ".join(filter(None, [task, method, str(model)]))
        steps = {int(n) for _, row in rows for n in re.findall(r"\banswer_(\d+)", _keys(row))}
        for step in [*sorted(steps)] if steps else [None]:
            marks = [_mark(row, where, method, step) for where, row in rows]
            groups[name if step is None else f"{name}, answer {step}"].append(marks)
    if not groups:
        raise InputError(f"{paths[0]} has no .jsonl logs.")
    return {name: _summary(logs) for name, logs in sorted(groups.items())}


def _summary(logs: list[list[_Marks]]) -> Summary:
    rows = [marks for log in logs for marks in log]
    totals = [(sum(m.points for m in log), sum(m.possible for m in log)) for log in logs]
    shares = [100 * points / possible for points, possible in totals if possible]
    # The repeats of one item are not independent, so the interval is over items.
    by_item = defaultdict(list)
    for log in logs:
        for place, marks in enumerate(log):
            named = (other[place].item for other in logs if len(other) == len(log))
            by_item[marks.item or next(filter(None, named), place)].append(100 * marks.strict)
    return {
        "logs": len(logs),
        "items": len(by_item),
        "rows": len(rows),
        "dropped": sum(not marks.possible for marks in rows),
        "published_rule": fmean(shares) if shares else None,
        **mean_of("strict", list(map(fmean, by_item.values())), (0, 100)),
    }


def _mark(row: Record, where: str, method: str, step: int | None) -> _Marks:
    if "task_data" not in row:
        return _Marks()
    item = checked_item(row["task_data"], where)
    parts = ("spymaster", "guesser") if item["task"] == "codenames" else ("",)
    *hints, response = texts = [_response(row, part, step) for part in parts]
    if response is None or None in texts:
        return _Marks(item=hash_of(item))
    is_trivia = item["task"].startswith("trivia")
    marker = "Final answer" if method.startswith("spp") else "Answer"
    if is_trivia and marker == "Answer":
        marker = "Story" if method == "cot" else ""

    def strictly(text: str) -> str | None:
        # A discussion or a plan that never comes to an answer earns nothing.
        is_direct = method != "cot" and not method.startswith("spp")
        return (marker and after_marker(text, marker)) or (text if is_direct else None)

    found = [m for m in (f"{marker}:", f"{marker.lower()}:") if marker and m in response]
    answer = response.split(found[0])[1].strip() if found else response
    hint = strictly(str(hints[0])) if hints else None
    strict = scoring.strict(item, strictly(response), hint)
    return _Marks(*scoring.published(item, answer), strict, hash_of(item))


def _response(row: Any, part: str, step: int | None) -> str | None:
    """None if it is missing, or was cut short."""
    try:
        if step is None:
            raw = row[f"raw_response_{part}" if part else "raw_response"]
        else:
            raw = (row[f"{part}_logs"] if part else row)[f"answer_{step}"]["raw_response"]
        choice = raw[0]["choices"][0]
        text = choice["message"]["content"]
        return text if choice.get("finish_reason") == "stop" and isinstance(text, str) else None
    except (LookupError, TypeError, AttributeError):
        return None


def _keys(row: Record) -> str:
    nested = row.get("guesser_logs")
    return " ".join(nested if isinstance(nested, dict) else row)


def _in_name(pattern: str, path: Path) -> str:
    return match[1] if (match := re.search(pattern, path.name)) else ""

"""Results files in the original's format: one for each judge and player."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from arena import InputError
from arena.files.text import read_json, too_new
from arena.runs.records import Record, read_records, write_json
from games.roleplay import CRITERIA
from games.roleplay.conversation import replies_in
from games.roleplay.settings import character

FORMAT = 2
OTHER_TURNS = "scores for another number of turns"
_LANGUAGES = "ar de en es fr hi it ja ko nl pl pt ru tr uk zh".split()


class Judged(NamedTuple):
    player: str
    judge: str
    interrogator: str
    output: Record
    """Its `messages`, `character`, `situation` and `scores`."""
    problem: str | None
    """What is wrong with its scores."""
    language: str = ""


def write_results(
    folder: Path, player: str, interrogator: str, judges: Sequence[str], language: str
) -> None:
    """`failed` is an addition: the conversations that the original would have skipped."""
    for number, judge in enumerate(judges):
        outputs, failed = list[Record](), list[Record]()
        for record in read_records(folder):
            scores = dict(record["verdicts"][number]) if record["is_whole"] else {}
            output = {key: record[key] for key in ("messages", "character", "situation")}
            output |= {} if record["is_whole"] else {"is_cut_short": True}
            output["explanations"] = scores.pop("explanations", [])
            (outputs if scores else failed).append(output | {"scores": scores or None})
        played = [o["scores"] for o in outputs if not any(o["scores"]["is_refusal"])]
        means = {c: fmean(mark for s in played for mark in s[c]) for c in CRITERIA if played}
        parts = {"judge": judge, "interrogator": interrogator, "player": player}
        write_json(
            folder / re.sub(r"[^\w.+-]+", "-", f"judge_{judge}_player_{player}.json"),
            {"format": FORMAT, "version": 2, **{p: {"model_name": n} for p, n in parts.items()}}
            | {"refusal_ratio": 1 - len(played) / len(outputs) if outputs else None}
            | {"language": language, **{criterion: means.get(criterion) for criterion in CRITERIA}}
            | {"final_score": fmean(means.values()) if means else None}
            | {"outputs": outputs, "failed": failed},
        )


def read_results(path: Path) -> Iterator[Judged]:
    """From a file, or from all such files under a folder."""
    files = sorted(path.rglob("*player*.json")) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path} has no results files, named judge_NAME_player_NAME.json.")
    for file in files:
        match content := read_json(file):
            case {"format": int(version)} if version > FORMAT:
                raise too_new(file)
            case {
                "player": {"model_name": str(player)},
                "judge": {"model_name": str(judge)},
                "outputs": list(outputs),
            }:
                user = str((content.get("interrogator") or {}).get("model_name", ""))
                for number, entry in enumerate([*outputs, *content.get("failed", ())], 1):
                    output = _checked(entry, f"{file}, output {number}")
                    language = str(content.get("language") or _language(file, output))
                    yield Judged(player, judge, user, output, _problem(output), language)
            case _:
                raise InputError(
                    f"{file} needs outputs, and a model_name for its player and judge."
                )


def _language(file: Path, output: Record) -> str:
    """The original's files do not say. It keeps English and Russian, in folders named for them."""
    if file.parent.name.lower() in _LANGUAGES:
        return file.parent.name.lower()
    return "ru" if re.search("[\u0430-\u044f]{3}", output["situation"]["text"]) else "en"


def _checked(entry: Any, where: str) -> Record:
    match entry:
        case {"messages": list(messages), "character": card, "situation": {"text": str()}} if all(
            isinstance(m, dict) and {type(m.get("role")), type(m.get("content"))} == {str}
            for m in messages
        ):
            return dict(entry, character=character(card, where))
    raise InputError(
        f"{where} needs messages with a role and content, a character and a situation."
    )


def _problem(output: Record) -> str | None:
    scores, turns = output.get("scores"), len(replies_in(output["messages"]))
    if not (isinstance(scores, dict) and scores and turns):
        return "not played or not judged"
    for key in (*CRITERIA, "is_refusal"):
        marks, (least, most) = scores.get(key), (0, 1) if key == "is_refusal" else (1, 5)
        if not isinstance(marks, list) or not marks:
            return "missing scores"
        if not all(isinstance(mark, int | float) for mark in marks):
            return "a score that is not a number"
        if not all(least <= mark <= most for mark in marks):
            return "a score out of range"
    return OTHER_TURNS if any(len(scores[key]) != turns for key in CRITERIA) else None

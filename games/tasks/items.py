"""The tasks' items: read from the original's JSON Lines, or drawn from this project's own."""

from __future__ import annotations

import re
from pathlib import Path
from random import Random
from typing import Any

from arena import InputError
from arena.files.text import json_lines
from arena.runs.records import Record
from games import DATA
from games.tasks.puzzles import make_puzzle

_OWN_ITEMS = 20
_BOARD = 25


def read_items(path: Path) -> list[Record]:
    if not (items := [checked_item(entry, where) for where, entry in json_lines(path)]):
        raise InputError(f"{path} has no items.")
    return items


def checked_item(entry: Any, where: str) -> Record:
    """With its `task`, which its fields tell."""
    match entry:
        case {"topic": str(topic), "questions": list(questions), "answers": list(answers)} if (
            _are_texts(questions)
            and len(questions) == len(answers)
            and all(map(_are_texts, answers))
        ):
            task = f"trivia-{len(questions)}"
            return {"task": task, "topic": topic, "questions": questions, "answers": answers}
        case {"word_list": board, "target_words": targets} if _are_texts(board) and _are_texts(
            targets
        ):
            return {"task": "codenames", "board": board, "targets": targets}
        case {"inputs": str(puzzle), "targets": [house, *_]} if re.fullmatch(
            "[1-9]|10", str(house)
        ):
            puzzle = re.sub(r"\s+A:\s*$", "", puzzle)
            return {"task": "logic", "puzzle": puzzle, "house": int(house)}
    raise InputError(
        f"{where} needs topic, questions and a list of answers for each; or word_list and "
        "target_words; or inputs, and targets with a house's number."
    )


def own_items(task: str) -> list[Record]:
    draws = [Random(f"{task}:{number}") for number in range(_OWN_ITEMS)]
    if task == "logic":
        entries = list(map(make_puzzle, draws))
    elif task == "codenames":
        words = " ".join(_lines("codenames.txt")).split()
        boards = [(draw, draw.sample(words, _BOARD)) for draw in draws]
        entries = [
            {"word_list": b, "target_words": d.sample(b, d.randint(2, 4))} for d, b in boards
        ]
    else:
        facts, entries = [line.split(" | ") for line in _lines("trivia.txt")], []
        for draw, topic in zip(draws, _lines("topics.txt"), strict=True):
            chosen = draw.sample(facts, int(task.removeprefix("trivia-")))
            questions, answers = [fact[0] for fact in chosen], [fact[1:] for fact in chosen]
            entries.append({"topic": topic, "questions": questions, "answers": answers})
    return [checked_item(entry, task) for entry in entries]


def _are_texts(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(text, str) for text in value)


def _lines(name: str) -> list[str]:
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]

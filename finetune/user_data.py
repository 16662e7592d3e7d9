"""Reads lessons from what a user brings: a CSV or JSONL file, or a folder of recorded games."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path

from agents import spelling
from agents.rules import GuesserView, Round
from arena import InputError
from arena.files.sheet import Row, checked_row, read_answered
from arena.files.text import json_lines, tidy
from arena.runs.records import read_games
from arena.seats.simulated import SIMULATED
from finetune.lessons import Lesson, answering, from_dialogue
from keywords.matching import plain
from prompts import Prompts


def read_lessons(path: Path, prompts: Prompts) -> list[Lesson]:
    if path.is_dir():
        lessons = list(_from_games(path, prompts))
    elif path.suffix.lower() in (".jsonl", ".json", ".ndjson"):
        lessons = list(_from_json_lines(path, prompts))
    else:
        lessons = [_from_row(row, prompts) for row in read_answered(path)]
    if not lessons:
        cause = ", since no game was won" if path.is_dir() else ""
        raise InputError(f"{path} has no examples{cause}.")
    return lessons


def _from_row(row: Row, prompts: Prompts) -> Lesson:
    if not all(re.search("[a-z0-9]", plain(text).lower()) for text in (row.keyword, row.question)):
        raise InputError(
            f"{row.where} is not in Latin letters, which are all that play shows the model. "
            "Translate it, or give it as a prompt and a completion in JSONL."
        )
    return answering(prompts, row.keyword, row.question, bool(row.yes))


def _from_json_lines(path: Path, prompts: Prompts) -> Iterator[Lesson]:
    for where, entry in json_lines(path):
        match {tidy(name).lower(): value for name, value in entry.items()}:
            case {"prompt": str(prompt), "completion": str(reply), **rest} if (
                prompt.strip() and reply.strip()
            ):
                yield Lesson(tidy(str(rest.get("keyword") or "")), prompt.strip(), reply.strip())
            case {"keyword": str(word), "question": str(question), "answer": str() | int() as said}:
                row = checked_row(where, tidy(word), tidy(question), tidy(str(said)))
                if row.yes is None:
                    raise InputError(f"{where} has no answer. Give yes or no, or remove the line.")
                yield _from_row(row, prompts)
            case entry:
                raise InputError(
                    f"{where} has {json.dumps(list(entry))[:80]}. Give texts for keyword, question "
                    "and answer, or for prompt and completion."
                )


def _from_games(folder: Path, prompts: Prompts) -> Iterator[Lesson]:
    """Won games only: a lost one may have been lost to its answers."""
    for game in read_games(folder):
        if not game["score"]:
            continue
        keyword, questions = game["keyword"].lower(), game["questions"]
        rounds = [Round(q, a == "yes") for q, a in zip(questions, game["answers"], strict=False)]
        for count in range(1, len(rounds) + 1):
            view = GuesserView(tuple(rounds[:count]), tuple(game["guesses"][: count - 1]))
            following = "".join(questions[count : count + 1])
            # Early on, the dialogue does not yet point to the keyword.
            for lesson in from_dialogue(prompts, keyword, view, following, []):
                if count == len(rounds) or lesson.completion == following:
                    yield lesson
        # A simulated partner's answers are noise, or a copy of our table.
        if game["partner"] not in SIMULATED:
            about_meaning = (played for played in rounds if not spelling.parse(played.question))
            yield from (answering(prompts, keyword, *played) for played in about_meaning)

"""Scores an answer by the published rule, and by a stricter one."""

from __future__ import annotations

import re

from arena.runs.records import Record
from keywords.matching import plain

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_CARDINALS = "one two three four five six seven eight nine ten".split()


def published(item: Record, answer: str) -> tuple[int, int]:
    """The points, and those possible. Everything is matched as a substring, or left unpunished."""
    answer = answer.lower()
    if item["task"] == "codenames":
        targets = {word.strip().lower() for word in item["targets"]}
        guesses = {word.strip().replace(".", "") for word in answer.split(",")}
        return len(targets & guesses), len(targets)
    if item["task"] == "logic":
        named = {n for n, word in enumerate(_ORDINALS, 1) if str(n) in answer or word in answer}
        return int(named == {item["house"]}), 1
    found = [any(alias.lower() in answer for alias in aliases) for aliases in item["answers"]]
    return sum(found), len(found)


def strict(item: Record, answer: str | None, hint: str | None = None) -> float:
    """From 0 to 1. No answer, or an illegal hint, scores 0."""
    if answer is None:
        return 0.0
    if item["task"] == "codenames":
        if hint is None or not legal_hint(hint, item["board"]):
            return 0.0
        targets = {_words(word) for word in item["targets"]}
        guesses = {
            _words(re.sub(r"^\s*\d+[.)]", "", g)) for g in re.split(r"[,;\n]|\band\b", answer)
        }
        guesses -= {_words("")}
        surplus = max(0, len(guesses) - len(targets))
        return max(0, len(targets & guesses) - surplus) / len(targets)
    text = _words(answer)
    if item["task"] == "logic":
        named = {
            n
            for n, (ordinal, cardinal) in enumerate(zip(_ORDINALS, _CARDINALS, strict=True), 1)
            if re.search(rf" ({n}(st|nd|rd|th)?|{ordinal}|(house|number) {cardinal}) ", text)
            or text.strip() == cardinal
        }
        return float(named == {item["house"]})
    found = [
        any(a.strip() and a in text for a in map(_words, aliases)) for aliases in item["answers"]
    ]
    return sum(found) / len(found)


def legal_hint(hint: str, board: list[str]) -> str | None:
    """The hint as the guesser gets it: one word, and no form of a word on the board."""
    word = hint.strip().strip("*_\"'“”.! ")
    stems = {_words(on_board).strip().removesuffix("s") for on_board in board}
    is_on_board = any(part.removesuffix("s") in stems for part in _words(word).split())
    return word if re.fullmatch(r"\w+([-']\w+)*", word) and not is_on_board else None


def _words(text: str) -> str:
    """Between spaces, so that `in` matches whole words."""
    return " {} ".format(" ".join(re.findall(r"[^\W_]+", plain(text).lower())))

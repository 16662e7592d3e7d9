"""Sorts a claim's words into frame and content. Knowledge arrays store indexes made with these."""

from __future__ import annotations

import re

from agents.reading.vocabulary import ARTICLES, word_set

_FRAME = word_set(
    """is are was does do did can could would it its this that the a an be of to for in on at with
    as by or and keyword word thing object item something considered commonly usually typically
    often mainly mostly primarily generally normally related associated kind type sort piece people
    you your have has some secret we likely one any classified found specific"""
)
_ACTING = word_set("does can could will would")
# The first of these that fits gives the role. Each is (words, the places where one must stand).
_ROLES = [
    (word_set("related associated"), slice(None)),
    (word_set("made"), slice(None)),
    (word_set("found find see kept keep live lives"), slice(None)),
    (word_set("use used"), slice(None)),
    (word_set("you people we"), slice(1, 2)),
    (word_set("have contain"), slice(None)),
    (word_set("does can could will"), slice(0, 1)),
    (word_set("a an kind type"), slice(-1)),
]
ROLES = len(_ROLES) + 1
_SORTS = word_set("kind type sort form piece species variety item article breed")


def content(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.replace("-", "")) if word not in _FRAME]


def key(text: str) -> str:
    """Equal for two wordings of one question.

    It keeps what tells "Is it a car?" from "Is it related to cars?" and "Is it in a car?", and
    "Can you bite it?" from "Can it bite you?".
    """
    words = text.replace("associated with", "related to").split()
    stems = {word.removesuffix("s") for word in content(text)}
    links = {"related", "in", "on", "have", "has", "and"} & set(words)
    acts = words[1:2] == ["it"] and words[0] in _ACTING and words[2:3] not in (["be"], ["have"])
    return " ".join(sorted(stems and stems | links | ({"acts"} if acts else set())))


def role(text: str) -> int:
    """The part that the keyword plays: "Can you iron it?" is not "Is it made of iron?"."""
    words = text.split()
    fits = (index for index, (cues, where) in enumerate(_ROLES) if cues & set(words[where]))
    return next(fits, len(_ROLES))


def noun_asked(text: str) -> str:
    """The X of "is it an X", "is it a kind of X" or "is it X"; or else ""."""
    if not text.startswith(("is it ", "was it ")):
        return ""
    words = text.split()[2:]
    if "of" in words[:4] and words[words.index("of") - 1] in _SORTS:
        words = words[words.index("of") + 1 :]
    return " ".join(words[1:] if words[:1] and words[0] in (*ARTICLES, "the", "some") else words)

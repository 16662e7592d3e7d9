"""What a model is tuned on: a prompt from play's own templates, and the reply that is wanted."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from typing import NamedTuple

from agents import spelling
from agents.counsel import answer_prompt
from agents.guesser.advice import proposal_request
from agents.guesser.prompted import GUESS_START
from agents.reading.reader import read
from agents.rules import GuesserView
from keywords.matching import key_of
from prompts import Prompts

_HELD_OUT_ONE_IN = 10


class Lesson(NamedTuple):
    keyword: str
    prompt: str
    completion: str
    """The loss is on this alone."""
    start: str = ""
    """The beginning of the reply, which play supplies."""

    @property
    def is_held_out(self) -> bool:
        return is_held_out(self.keyword or self.prompt)


def is_held_out(keyword: str) -> bool:
    """The same in every run, and for each spelling and plural of the keyword."""
    return zlib.crc32(key_of(keyword).rstrip("seiy").encode()) % _HELD_OUT_ONE_IN == 0


def answering(prompts: Prompts, keyword: str, question: str, yes: bool) -> Lesson:
    """The question is read as in play. A part about spelling stays, as the answer covers it."""
    reading = read(question)
    text = question if reading.predicate else reading.text
    return Lesson(keyword, answer_prompt(prompts, keyword, text), "yes" if yes else "no")


def from_dialogue(
    prompts: Prompts, keyword: str, view: GuesserView, question: str, leaders: list[str]
) -> Iterator[Lesson]:
    """For a game that stands at `view`, where `question` came next. `leaders` may be empty."""
    seen = {"rounds": view.rounds, "guesses": view.guesses}
    yield Lesson(keyword, prompts.render("guess", **seen), f'{keyword}".', GUESS_START)
    if question and not spelling.parse(question):
        yield Lesson(keyword, prompts.render("ask", **seen), question)
        if leaders:
            yield Lesson(keyword, prompts.render("separate", leaders=leaders), question)
    if about_meaning := [played for played in view.rounds if not spelling.parse(played.question)]:
        others = [word for word in leaders if word != keyword and not is_held_out(word)]
        prompt, start = proposal_request(prompts, about_meaning, "", others)
        names = ", ".join([keyword, *others[2:8]])
        yield Lesson(keyword, prompt, f" {names}." if start else f"{names}.", start)

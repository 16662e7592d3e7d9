"""What every model player does alike: keep private notes, make a statement, cast a ballot."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from games.hidden.rules import View, masked
from games.voice import Voice

_ATTEMPTS = 4
_NOTES_KEPT = 3

Lines = list[tuple[str, str]]


@dataclass
class Speaker:
    voice: Voice
    lines: Lines
    """The game's transcript, to which it adds its private thoughts. It never reads them."""
    thinking: int
    """Tokens for each thought."""
    notes: list[str] = field(default_factory=list)
    leaks: int = 0
    """Statements in which the referee had to mask its word."""

    def think(self, prompt: str, view: View, **values: object) -> None:
        if thought := self.voice.say(prompt, self.thinking, view=view, notes=self.notes, **values):
            self.notes = [*self.notes, " ".join(thought.split())][-_NOTES_KEPT:]
            self.lines.append((f"{view.name}, privately", thought))

    def state(self, prompt: str, view: View, most_words: int, **values: object) -> str:
        """One new sentence, or "" after several attempts."""
        said = {_gist(statement.text) for statement in view.statements} | {""}
        for attempt in range(_ATTEMPTS):
            reply = self.voice.say(
                prompt, 2 * most_words, attempt, view=view, notes=self.notes, **values
            )
            text = first_words(reply, most_words)
            if _gist(masked(text, view.word)) not in said:
                self.leaks += masked(text, view.word) != text
                return text
        self.voice.fail("no new statement")
        return ""

    def ballot(self, view: View, options: list[str], **values: object) -> str | None:
        return self.voice.pick("vote", options, view=view, notes=self.notes, **values)


def first_words(reply: str, most: int) -> str:
    """The first sentence, without a speaker's label or quotes, cut to length."""
    reply = re.sub(r"^\W*(Player \d+( said)?|Description|Statement)\W*:", "", reply.strip())
    reply = re.sub(
        r"(?i)^((sure|okay|certainly|of course)\b\W*)?(here('s| is)\b[^:\n]*:)?", "", reply
    )
    sentence = re.split(r"(?<=[.!?])\s|\n", reply.strip(' "\n'), maxsplit=1)[0]
    return " ".join(sentence.strip('" ').split()[:most])


def _gist(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))

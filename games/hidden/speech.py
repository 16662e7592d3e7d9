"""What every model player does alike: keep private notes, make a statement, cast a ballot."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from agents.model import as_chat
from games.hidden.rules import View, masked
from games.voice import Voice

_ATTEMPTS = 4
_NOTES_KEPT = 3
# A statement is never cut, so one may run to so many times the words that were asked for. Chosen.
_LENIENCE = 2
# A token is most of a word in English, and less in other languages; and a reply may have a preface.
_TOKENS_A_WORD = 8
_TITLES = "Dr Mr Mrs Ms St Mt Jr Sr Prof Gen Capt vs etc approx".split()
_NOT_AN_ABBREVIATION = "".join(rf"(?<!\b{title})" for title in _TITLES) + r"(?<!\b[A-Za-z])"
SENTENCE_END = rf"(?:{_NOT_AN_ABBREVIATION}\.|[!?])[\"”]?(?=\s)|(?<=[^\s:])(?=\n)"
# Some words first, so that "Sure!" is not taken for the statement.
A_SENTENCE = rf"\w+\W+\w+\W+\w[^\n]*?(?:{SENTENCE_END})"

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
        if thought := self.voice.muse(prompt, self.thinking, view=view, notes=self.notes, **values):
            self.notes = [*self.notes, " ".join(thought.split())][-_NOTES_KEPT:]
            self.lines.append((f"{view.name}, privately", thought))

    def state(self, prompt: str, view: View, most_words: int, **values: object) -> str:
        """One new sentence, or "" after several attempts."""
        said = {_gist(statement.text) for statement in view.statements} | {""}
        for attempt in range(_ATTEMPTS):
            text = self.sentence(prompt, most_words, attempt, view=view, notes=self.notes, **values)
            is_short = len(text.split()) <= _LENIENCE * most_words
            if is_short and _gist(masked(text, view.word)) not in said:
                self.leaks += masked(text, view.word) != text
                return text
        self.voice.fail("no new and short statement")
        return ""

    def sentence(self, prompt: str, words: int, attempt: int = 0, /, **values: object) -> str:
        """The first of the reply, whole, or ""."""
        chat = as_chat(self.voice.script.render(prompt, **values))
        return first_sentences(self.voice.reply(chat, _TOKENS_A_WORD * words, attempt, A_SENTENCE))

    def ballot(self, view: View, options: list[str], **values: object) -> str | None:
        return self.voice.pick("vote", options, view=view, notes=self.notes, **values)


def first_sentences(reply: str, most_words: int = 0) -> str:
    """The first, and as many more as keep it within `most_words`; without a label or quotes."""
    reply = re.sub(r"^\W*(Player \d+( said)?|Description|Statement)\W*:", "", reply.strip())
    reply = re.sub(
        r"(?i)^((sure|okay|certainly|of course)\b\W*)?(here('s| is)\b[^:\n]*:)?", "", reply
    )
    text = reply.strip(' "\n')
    ends = [*(match.end() for match in re.finditer(SENTENCE_END, text)), len(text)]
    fitting = [end for end in ends if len(text[:end].split()) <= most_words]
    return " ".join(text[: max(fitting, default=ends[0])].strip('" \n').split())


def _gist(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))

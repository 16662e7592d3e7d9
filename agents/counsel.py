"""The requests that the roles make of the language model."""

from __future__ import annotations

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from agents.model import LanguageModel, Writing
from agents.rules import GuesserView
from agents.settings import Settings
from keywords.matching import plain
from prompts import Prompts

END_OF_QUESTION = r"\?"
_SUBJECT = re.compile(r"\b(it|the (secret )?(key ?word|person))\b(?!')", re.IGNORECASE)
_QUESTION = re.compile(
    r"\b(?:Is|Are|Was|Were|Does|Do|Did|Can|Could|Would|Has|Have) \w+ [^?.!\n]{3,200}\?"
)


@dataclass(frozen=True)
class Counsel:
    model: LanguageModel
    prompts: Prompts
    settings: Settings

    def judge(self, pairs: Sequence[tuple[str, str]], share: float = 1.0) -> list[float]:
        """P(yes) for the first (keyword, question) pairs, in this share of the thinking time."""
        prompts = [answer_prompt(self.prompts, keyword, question) for keyword, question in pairs]
        seconds = share * self.settings.thinking_time
        return [yes for yes, _ in self.model.choose(prompts, ("yes", "no"), seconds)]

    def write(
        self,
        prompt: str,
        start: str,
        max_tokens: int,
        share: float = 1.0,
        attempt: int = 0,
        enough: str = "",
    ) -> str:
        """Seeded by the prompt, so that the same observation gets the same text."""
        seed = zlib.crc32(prompt.encode(errors="replace")) + attempt
        writing = Writing(prompt, start, max_tokens, self.settings.temperature, seed, enough)
        return self.model.generate(writing, share * self.settings.thinking_time)


def new_question(reply: str, view: GuesserView) -> str | None:
    """The first whole yes/no question in a reply, unless it has been asked."""
    match = _QUESTION.search(reply)
    return match[0] if match and not view.has_asked(match[0]) else None


def answer_prompt(prompts: Prompts, keyword: str, question: str) -> str:
    keyword = _plain(keyword)
    question = _SUBJECT.sub(lambda _: keyword, _plain(question), count=1)
    return prompts.render("answer", keyword=keyword, question=question)


def _plain(text: str) -> str:
    """Drops emoji, which cost several tokens each, and the brackets of control tokens."""
    return " ".join(re.sub(r"[^ -~]|[<>|]", " ", plain(text)).split())

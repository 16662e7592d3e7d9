"""The requests that the roles make of the language model."""

from __future__ import annotations

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from agents.model import LanguageModel, Writing
from agents.rules import GuesserView
from agents.settings import NO_MODEL, Settings
from agents.strategies import DEFAULT
from keywords.matching import plain
from prompts import Prompts

# Chosen. A 3B model makes about 5 judgements a second on two cores. A T4's pace is an estimate.
CPU_PACE, GPU_PACE = 5.0, 80.0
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
    pace: float = CPU_PACE
    """The judgements a second to plan for. Fixed, so that a move does not depend on the clock."""

    def judgements(self, share: float) -> int:
        """How many to ask for in this share of the thinking time."""
        return round(self.pace * share * self.settings.thinking_time)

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


def roles_of_the_model(settings: Settings) -> set[str]:
    """The roles that consult it. At a weight of 0 its opinion could change nothing."""
    if settings.model == NO_MODEL:
        return set()
    # The weights are the default strategies'. Any other uses the model as it likes.
    return {
        role
        for role, default in DEFAULT.items()
        if settings.weight(role) or getattr(settings, role) != default
    }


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

"""A model as the games use it: it writes, or it picks. What it cannot do is counted."""

from __future__ import annotations

import time
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import TypeVar

import numpy as np

from agents.model import NO_HURRY, LanguageModel, Message, RequestError, Writing, as_chat
from games.script import Script

# The temperature added for each further attempt. Chosen.
_WARMING = 0.2
Result = TypeVar("Result")


@dataclass
class Tally:
    """For one game."""

    failures: Counter[str] = field(default_factory=Counter)
    requests: int = 0
    failed_requests: int = 0
    model_seconds: float = 0.0


@dataclass(frozen=True)
class Voice:
    model: LanguageModel
    script: Script
    tally: Tally
    seed: str
    temperature: float

    def say(self, name: str, tokens: int, attempt: int = 0, /, **values: object) -> str:
        """The reply to the script's prompt of this name, or "". A later attempt is warmer."""
        return self.reply(as_chat(self.script.render(name, **values)), tokens, attempt)

    def muse(self, name: str, tokens: int, /, **values: object) -> str:
        """A private note, which may stop short. Nothing is scored on it."""
        return self.reply(as_chat(self.script.render(name, **values)), tokens, must_end=False)

    def reply(
        self,
        chat: list[Message],
        tokens: int,
        attempt: int = 0,
        enough: str = "",
        must_end: bool = True,
    ) -> str:
        """ "" if it failed, as one does that is cut off before it matches `enough`."""
        seed = zlib.crc32(ascii([self.seed, chat, attempt]).encode())
        temperature = self.temperature + _WARMING * attempt
        writing = Writing(chat, "", tokens, temperature, seed, enough, must_end)
        return (self._timed(lambda: self.model.generate(writing, NO_HURRY)) or "").strip()

    def weigh(self, name: str, options: Sequence[str], **values: object) -> list[float] | None:
        """Each option's probability. The prompt lists them by letter, so no name is parsed."""
        letters = ascii_uppercase[: len(options)]
        listed = "\n".join(f"{a}. {option}" for a, option in zip(letters, options, strict=True))
        return self._choose(name, letters, options=listed, **values)

    def pick(self, name: str, options: Sequence[str], **values: object) -> str | None:
        chances = [1.0] if len(options) == 1 else self.weigh(name, options, **values)
        return options[int(np.argmax(chances))] if chances else None

    def agrees(self, name: str, **values: object) -> float | None:
        """The chance of a yes."""
        chances = self._choose(name, ("yes", "no"), **values)
        return chances[0] if chances else None

    def reply_among(self, name: str, choices: Sequence[str], **values: object) -> str:
        """The likeliest, or the last if the model fails."""
        chances = self._choose(name, choices, **values)
        return choices[int(np.argmax(chances))] if chances else choices[-1]

    def rate(self, name: str, scale: range, **values: object) -> int | None:
        chances = self._choose(name, list(map(str, scale)), **values)
        return scale[int(np.argmax(chances))] if chances else None

    def fail(self, what: str) -> None:
        self.tally.failures[what] += 1

    def _choose(self, name: str, choices: Sequence[str], /, **values: object) -> list[float] | None:
        chat = as_chat(self.script.render(name, **values))
        return self._timed(lambda: self.model.choose([chat], list(choices), NO_HURRY)[0])

    def _timed(self, request: Callable[[], Result]) -> Result | None:
        started = time.perf_counter()
        self.tally.requests += 1
        try:
            return request()
        except RequestError as error:
            self.tally.failed_requests += 1
            self.fail(str(error)[:120])
            return None
        finally:
            self.tally.model_seconds += time.perf_counter() - started

"""The language model. Importing this loads no library: torch lives in the model's process."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

NO_HURRY = 10.0**6
"""The seconds to give a call that has no time limit. JSON and sockets cannot take infinity."""

Message = dict[str, str]
Prompt = str | list[Message]
"""One user turn, or a whole chat."""


class Writing(NamedTuple):
    """A request for text."""

    prompt: Prompt
    start: str
    """The beginning of the reply."""
    max_tokens: int
    temperature: float
    seed: int
    enough: str = ""
    """A regular expression. Once the text holds a match, the model need write no more."""
    must_end: bool = False
    """Whether a reply that reaches `max_tokens` without being enough is a `CutOffError`."""


def as_chat(prompt: Prompt) -> list[Message]:
    return [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt


def without_system(chat: list[Message]) -> list[Message]:
    """With a system message folded into the first user turn."""
    if chat[0]["role"] != "system":
        return chat
    system, first, *rest = chat
    return [{**first, "content": f"{system['content']}\n\n{first['content']}"}, *rest]


class ModelError(RuntimeError):
    """The model gave no usable result. The message says why."""


class RequestError(ModelError):
    """The model works, but this request got no result."""


class CutOffError(RequestError):
    def __init__(self, tokens: int) -> None:
        super().__init__(f"a reply was cut off at {tokens} tokens")


class Chooser(Protocol):
    def choose(
        self, prompts: Sequence[Prompt], choices: Sequence[str], seconds: float
    ) -> list[list[float]]:
        """Each choice's probability, for as many of the first prompts as time allows (1+)."""


class LanguageModel(Chooser, Protocol):
    def generate(self, writing: Writing, seconds: float) -> str:
        """The reply after its start, cut short when time runs out."""


class Backend(Protocol):
    """A model elsewhere, whose calls can be given up on."""

    def wait(self, deadline: float) -> dict[str, Any]: ...

    def call(self, method: str, arguments: Sequence[object], timeout: float) -> Any: ...

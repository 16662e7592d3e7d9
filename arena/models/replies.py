"""Reads an endpoint's replies, and keeps them as they came, with the tokens that they used."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

_THOUGHT = "think|thinking|thought|reasoning"
# A thought in tags; or one whose opening tag was in the prompt; or all before the final channel.
_REASONING = re.compile(
    rf"<({_THOUGHT})>.*?(</\1>|$)\s*|^.*</({_THOUGHT})>\s*|^.*<\|channel\|>final<\|message\|>",
    re.DOTALL | re.IGNORECASE,
)
_ANSWER = re.compile(r"\banswer(?: is\b|\W{0,3}:)", re.IGNORECASE)
# Commands that keep no records never empty this, so it has a limit.
_unrecorded: deque[dict[str, Any]] = deque(maxlen=20_000)


@dataclass(frozen=True)
class Completion:
    text: str
    """Less any reasoning, which is private."""
    has_reasoning: bool
    is_cut_off: bool
    first_token: list[tuple[str, float]]
    """The likeliest first tokens and their log-probabilities, if the server gave them."""


def read_completion(model: str, response: Any) -> Completion:
    """It also keeps the reply for `take_usage`."""
    choice, usage = response.choices[0], getattr(response, "usage", None)
    content, message = choice.message.content or "", choice.message
    if isinstance(content, list):
        content = "".join(part.get("text", "") for part in content if isinstance(part, dict))
    apart = getattr(message, "reasoning_content", None) or getattr(message, "reasoning", None)
    hidden = getattr(getattr(usage, "completion_tokens_details", None), "reasoning_tokens", 0)
    _unrecorded.append(
        {
            "model": model,
            "text": str(content),
            "reasoning": str(apart or ""),
            "finish_reason": choice.finish_reason,
            "prompt_tokens": getattr(usage, "prompt_tokens", 0) or 0,
            "completion_tokens": getattr(usage, "completion_tokens", 0) or 0,
        }
    )
    text, is_cut_off = _REASONING.sub("", str(content)), choice.finish_reason == "length"
    has_reasoning = bool(apart or hidden or text != content or (is_cut_off and not text.strip()))
    tokens = (getattr(choice.logprobs, "content", None) or [])[:1]
    options = [(o.token, o.logprob) for token in tokens for o in token.top_logprobs or ()]
    return Completion(text, has_reasoning, is_cut_off, options)


def take_usage() -> dict[str, Any]:
    """For a record: this process's replies since the last call, and their tokens, if any."""
    replies = list(_unrecorded)
    _unrecorded.clear()
    if not replies:
        return {}
    tokens = {kind: sum(r[f"{kind}_tokens"] for r in replies) for kind in ("prompt", "completion")}
    return {"replies": replies, "tokens": {"requests": len(replies), **tokens}}


def total_tokens(records: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """For a summary. Empty if no endpoint was used."""
    used = [record["tokens"] for record in records if "tokens" in record]
    return {"tokens": {kind: sum(own[kind] for own in used) for kind in used[0]}} if used else {}


def describe_tokens(tokens: dict[str, int]) -> str:
    return "{requests:,} requests used {prompt:,} prompt and {completion:,} reply tokens".format(
        **tokens
    )


def choice_in(text: str, choices: Sequence[str]) -> str | None:
    """The one after "Answer:", or alone on the last line, or at the start, or else the only one."""
    # Neither a scale ("1-5", "/5") nor the article "a" is a choice.
    text = re.sub(r"\d ?(-|to) ?\d|(/|out of )\d|\b[AI](?= [a-z])", " ", text)

    def words_of(part: str) -> list[str]:
        return [word if len(word) == 1 else word.lower() for word in re.findall(r"\w+", part)]

    words, last_line = words_of(text), words_of(text.strip().rpartition("\n")[2])
    *before, after = _ANSWER.split(text)
    places = [words_of(after) if before else [], last_line if len(last_line) == 1 else [], words]
    for place in places:
        if place and place[0] in choices:
            return place[0]
    named = {word for word in words if word in choices}
    return named.pop() if len(named) == 1 else None

"""A model behind an OpenAI-compatible endpoint, named URL#MODEL or URL#MODEL#KEY_VARIABLE."""

from __future__ import annotations

import math
import os
import re
import time
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from agents.model import (
    CutOffError,
    Message,
    ModelError,
    Prompt,
    RequestError,
    Writing,
    as_chat,
    without_system,
)
from arena import InputError, extra
from arena.models.replies import Completion, choice_in, read_completion, take_usage

_RETRIES = 4
_TIMEOUT = 600.0
# These numbers are all chosen.
# A choice is read from its first token. Failing that, the model may explain itself first.
_CHOICE_TOKENS, _EXPLAINED_CHOICE_TOKENS = 8, 2048
# The first token counts if the choices have this chance together.
_LEAST_CHANCE = 0.05
# The weight of a choice that a reply did not name, beside 1 for the one that it did.
_UNSAID = 0.02
# The tokens for reasoning, beyond those for the reply. A server may force them down.
_ROOMS, _LEAST_ROOM = (8192, 32768), 256
_PROBABILITIES = {"logprobs", "top_logprobs"}
_OPTIONAL = {
    "temperature",
    "top_p",
    "seed",
    "frequency_penalty",
    "presence_penalty",
} | _PROBABILITIES
_OPENAI = "https://api.openai.com/v1"


def is_endpoint(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


@cache
def endpoint(name: str) -> Endpoint:
    url, model, variable = (*name.split("#", 2), "", "")[:3]
    if variable and not re.fullmatch(r"[A-Z][A-Z0-9_]*", variable):
        raise InputError(
            "After the second # give the name of a variable, such as MY_KEY, not a key."
        )
    if variable and not os.environ.get(variable):
        raise InputError(f"{variable} is not set. Put the endpoint's key in it.")
    # OpenAI's key goes only where it is meant for.
    home = os.environ.get("OPENAI_BASE_URL") or _OPENAI
    if not variable and urlsplit(url)[:2] == urlsplit(home)[:2]:
        variable = "OPENAI_API_KEY"
    return Endpoint(url, model, os.environ.get(variable, "") if variable else "")


class Endpoint:
    """A `LanguageModel`. It also stands in for a `ModelProcess`, so that moves are timed alike."""

    def __init__(
        self, url: str, model: str, key: str, provider: Mapping[str, Any] | None = None
    ) -> None:
        """`provider` may give `params`, a `system_prompt` and `merge_system`."""
        if re.search(r"[@?]", url):
            raise InputError(
                "An endpoint's URL goes into the records, so it may hold no password or query. "
                "Put the key in a variable, and give URL#MODEL#VARIABLE."
            )
        if not model:
            raise InputError(f"Name the model after the endpoint's URL: {url}#MODEL")
        self._openai = extra("openai", "openai")
        self._url, self._model, self._key = url, model, key.strip()
        self._provider = provider or {}
        self._client = self._openai.OpenAI(
            base_url=url, api_key=self._key or "none", max_retries=_RETRIES, timeout=_TIMEOUT
        )
        self._params = dict(self._provider.get("params") or {})
        limits = [self._params.pop(name, 0) for name in ("max_tokens", "max_completion_tokens")]
        self._own_limit = next(filter(None, limits), 0)
        # OpenAI has renamed this, and most other servers have not.
        self._limit_name = "max_completion_tokens" if url.startswith(_OPENAI) else "max_tokens"
        self._room, self._most_room = 0, _ROOMS[-1]
        self._refused: set[str] = set()
        self._has_answered = False

    def check(self) -> None:
        try:
            self._choose("Is a dog an animal? Answer yes or no.", ("yes", "no"))
        except CutOffError as error:
            raise ModelError(f"{error}, before it said yes or no.") from error
        except RequestError:
            pass  # It answers, and may do better with a game's own prompts.
        take_usage()  # It belongs to no record.

    def choose(
        self, prompts: Sequence[Prompt], choices: Sequence[str], seconds: float
    ) -> list[list[float]]:
        deadline, results = time.monotonic() + seconds, []
        for prompt in prompts:
            results.append(self._choose(prompt, choices))
            if time.monotonic() > deadline:
                break
        return results

    def generate(self, writing: Writing, seconds: float) -> str:
        *earlier, last = as_chat(writing.prompt)
        if start := writing.start:
            # The protocol cannot begin a reply for the model, so the model is asked to.
            last = {**last, "content": f"{last['content']}\nBegin your reply with: {start}"}
        options = {"temperature": writing.temperature, "seed": writing.seed % 2**31}
        limit = self._own_limit or writing.max_tokens + len(start) // 2
        reply = self._complete([*earlier, last], limit, options | self._params)
        is_enough = writing.enough and re.search(writing.enough, reply.text)
        if reply.is_cut_off and writing.must_end and not is_enough:
            raise CutOffError(limit)
        text = reply.text.lstrip()
        return text[len(start) :] if text.lower().startswith(start.lower()) else " " + reply.text

    def wait(self, deadline: float) -> dict[str, Any]:
        return {}

    def call(self, method: str, arguments: Sequence[object], timeout: float) -> Any:
        patient = self._client
        self._client = patient.with_options(timeout=timeout / 3, max_retries=2)
        try:
            return getattr(self, method)(*arguments)
        finally:
            self._client = patient

    def _choose(self, prompt: Prompt, choices: Sequence[str]) -> list[float]:
        options = self._params | {"temperature": 0, "logprobs": True, "top_logprobs": 20}
        reply = self._complete(prompt, _CHOICE_TOKENS, options)
        weights = {choice.lower(): 0.0 for choice in choices}
        # The first token of a thought is no answer, even if it is "No".
        for token, log_chance in [] if reply.has_reasoning else reply.first_token:
            if (word := token.strip().lower()) in weights:
                weights[word] += math.exp(log_chance)
        if sum(weights.values()) < _LEAST_CHANCE:
            if reply.is_cut_off:
                reply = self._complete(prompt, _EXPLAINED_CHOICE_TOKENS, options)
            if reply.is_cut_off:
                raise CutOffError(_EXPLAINED_CHOICE_TOKENS)
            if not (said := choice_in(reply.text, choices)):
                raise RequestError(f"{self._model} did not choose one of {', '.join(choices)}")
            weights = {choice: 1.0 if choice == said else _UNSAID for choice in choices}
        return [weight / sum(weights.values()) for weight in weights.values()]

    def _chat(self, prompt: Prompt) -> list[Message]:
        chat = as_chat(prompt)
        if prefix := self._provider.get("system_prompt"):
            own = [message["content"] for message in chat if message["role"] == "system"]
            chat = [
                {"role": "system", "content": "\n\n".join([str(prefix), *own])},
                *chat[len(own) :],
            ]
        return without_system(chat) if self._provider.get("merge_system") else chat

    def _complete(self, prompt: Prompt, max_tokens: int, options: dict[str, Any]) -> Completion:
        """A model that is seen to reason gets room for that, now and from then on."""
        reply = self._request(prompt, max_tokens, options)
        while reply.has_reasoning and reply.is_cut_off:
            rooms = [room for room in _ROOMS if self._room < room <= self._most_room]
            if not rooms:
                raise CutOffError(max_tokens + self._room)
            self._room = rooms[0]
            reply = self._request(prompt, max_tokens, options)
        return reply

    def _request(self, prompt: Prompt, max_tokens: int, options: dict[str, Any]) -> Completion:
        body = {name: value for name, value in options.items() if name not in self._refused}
        body[self._limit_name] = max_tokens + self._room
        try:
            response = self._client.chat.completions.create(
                model=self._model, messages=self._chat(prompt), extra_body=body
            )
        except self._openai.APIConnectionError:
            problem = "cannot be reached, or timed out. Check the URL, and that the server runs"
        except self._openai.APIStatusError as error:
            said = error.message.replace(self._key, "[key]") if self._key else error.message
            if error.status_code in (400, 403, 422) and self._adapts_to(said, body):
                return self._request(prompt, max_tokens, options)
            if error.status_code in (400, 413, 422) and self._has_answered:
                raise RequestError(f"{self._model} refused a request: {said[:200]}") from None
            problem = self._problem(error.status_code, " ".join(said.split())[:200])
        except (self._openai.OpenAIError, ValueError):
            problem = "sent a reply that is not JSON. Check the URL, which usually ends in /v1"
        else:
            if getattr(response, "choices", None) and response.choices[0].message:
                self._has_answered = True
                return read_completion(self._model, response)
            problem = "sent no chat completion. Check the URL, which usually ends in /v1"
        raise ModelError(f"The endpoint {self._url} {problem}.")

    def _adapts_to(self, refusal: str, body: dict[str, Any]) -> bool:
        """Whether the refusal names something that later requests can do without."""
        words = set(re.findall(r"\w+", refusal.lower().replace("log probabilities", "logprobs")))
        if self._limit_name == "max_tokens" and "max_completion_tokens" in words:
            self._limit_name = "max_completion_tokens"
            return True
        if named := words & body.keys() & _OPTIONAL:
            self._refused |= named | (_PROBABILITIES if named & _PROBABILITIES else set())
            return True
        if self._room and words & {self._limit_name, "context"}:
            self._room = self._most_room = self._room // 2 if self._room > _LEAST_ROOM else 0
            return True
        return False

    def _problem(self, status: int, said: str) -> str:
        if status in (401, 403):
            return (
                "refused the key. Check it" if self._key else "needs a key. Give URL#MODEL#VARIABLE"
            )
        if status == 429:
            return (
                f"is limiting requests, or the quota is spent ({said}). Wait, then run the same "
                "command to resume"
            )
        return f"failed ({said}). Check the model's name and the /v1"

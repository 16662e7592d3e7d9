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

from agents.model import Message, ModelError, Prompt, RequestError, Writing, as_chat, without_system
from arena import InputError, extra

_RETRIES = 4
_TIMEOUT = 120.0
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
    is_its_home = urlsplit(url)[:2] == urlsplit(os.environ.get("OPENAI_BASE_URL") or _OPENAI)[:2]
    return Endpoint(url, model, os.environ.get(variable or "OPENAI_API_KEY" * is_its_home, ""))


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
        self._has_probabilities, self._has_answered = True, False

    def check(self) -> None:
        self._complete("Say yes.", 4, {})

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
        prompt, start, max_tokens, temperature, seed, _ = writing
        *earlier, last = as_chat(prompt)
        # The protocol cannot begin a reply for the model, so the model is asked to.
        request = f"\nBegin your reply with: {start}" * bool(start)
        chat = [*earlier, {**last, "content": last["content"] + request}]
        options = {"temperature": temperature, "seed": seed % 2**31}
        text = _text(self._complete(chat, max_tokens + len(start) // 2, options))
        begins = text.lstrip().lower().startswith(start.lower())
        return str(text.lstrip()[len(start) :] if begins else " " + text)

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
        wanted = {"logprobs": True, "top_logprobs": 20} if self._has_probabilities else {}
        reply = self._complete(prompt, 8, {"temperature": 0, **wanted})
        weights = {choice.lower(): 0.0 for choice in choices}
        for token in (getattr(reply.logprobs, "content", None) or [])[:1]:
            for option in token.top_logprobs or ():
                if (word := option.token.strip().lower()) in weights:
                    weights[word] += math.exp(option.logprob)
        if sum(weights.values()) < 0.05:
            if not (said := _named(_text(reply), choices)):
                raise RequestError(f"{self._model} did not choose one of {', '.join(choices)}")
            weights = {choice: 1.0 if choice == said else 0.02 for choice in choices}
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

    def _complete(self, prompt: Prompt, max_tokens: int, options: dict[str, Any]) -> Any:
        # OpenAI has renamed this, and most other servers have not.
        limit = "max_completion_tokens" if self._url.startswith(_OPENAI) else "max_tokens"
        body = {limit: max_tokens, **options}
        body |= {} if "logprobs" in options else self._provider.get("params") or {}
        try:
            response = self._client.chat.completions.create(
                model=self._model, messages=self._chat(prompt), extra_body=body
            )
        except self._openai.APIConnectionError:
            problem = "cannot be reached, or timed out. Check the URL, and that the server runs"
        except (self._openai.AuthenticationError, self._openai.PermissionDeniedError):
            problem = (
                "refused the key. Check it" if self._key else "needs a key. Give URL#MODEL#VARIABLE"
            )
        except self._openai.APIStatusError as error:
            if "logprobs" in options and error.status_code in (400, 422):
                self._has_probabilities = False
                return self._complete(prompt, max_tokens, {"temperature": 0})
            said = error.message.replace(self._key, "[key]") if self._key else error.message
            if error.status_code in (400, 413, 422) and self._has_answered:
                raise RequestError(f"{self._model} refused a request: {said[:200]}") from None
            problem = f"failed ({' '.join(said.split())[:200]}). Check the model's name and the /v1"
        except (self._openai.OpenAIError, ValueError):
            problem = "sent a reply that is not JSON. Check the URL, which usually ends in /v1"
        else:
            if getattr(response, "choices", None) and response.choices[0].message:
                self._has_answered = True
                return response.choices[0]
            problem = "sent no chat completion. Check the URL, which usually ends in /v1"
        raise ModelError(f"The endpoint {self._url} {problem}.")


def _text(reply: Any) -> str:
    """Less any reasoning, which is private."""
    return re.sub(r"(?s)<think>.*?(</think>|$)\s*", "", str(reply.message.content or ""))


def _named(text: str, choices: Sequence[str]) -> str | None:
    """The choice that a reply opens with, or else the only one that it names."""
    # Neither a scale ("1-5", "/5") nor the article "a" is a choice.
    text = re.sub(r"\d ?(-|to) ?\d|(/|out of )\d|\b[AI](?= [a-z])", " ", text)
    words = [word if len(word) == 1 else word.lower() for word in re.findall(r"\w+", text)]
    named = {word for word in words if word in choices}
    return words[0] if named & set(words[:1]) else named.pop() if len(named) == 1 else None

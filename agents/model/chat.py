"""Turns prompts into tokens, in the one way that play and training share."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date
from typing import Any

import jinja2

from agents.model import Prompt, as_chat, without_system

# The templates of Llama 3.2 and SmolLM3 ask for today's date. They get Llama 3.1's fixed one.
_CLOCK, _TODAY = re.compile(r"""strftime_now\((["'])(.*?)\1\)"""), date(2024, 7, 26)


def encode_chats(tokenizer: Any, prompts: Sequence[Prompt], start: str = "") -> list[list[int]]:
    chats = list(map(as_chat, prompts))
    if any(chat[0]["role"] == "system" for chat in chats) and _refuses_system(tokenizer):
        chats = list(map(without_system, chats))
    template = tokenizer.get_chat_template()
    texts = tokenizer.apply_chat_template(
        chats,
        tokenize=False,
        add_generation_prompt=True,
        chat_template=_CLOCK.sub(lambda call: repr(_TODAY.strftime(call[2])), template),
        # A model that thinks aloud does not begin with yes or no. Templates differ in the name.
        enable_thinking=False,
        thinking=False,
    )
    # Some templates have no switch, and open the thought themselves.
    texts = [text + "\n</think>\n\n" if text.endswith("<think>\n") else text for text in texts]
    # The template has already put in the BOS token.
    return list(tokenizer([text + start for text in texts], add_special_tokens=False)["input_ids"])


def _refuses_system(tokenizer: Any) -> bool:
    """As Gemma 2's template does."""
    chat = [{"role": "system", "content": "a"}, {"role": "user", "content": "b"}]
    try:
        tokenizer.apply_chat_template(chat, tokenize=False)
    except jinja2.TemplateError:
        return True
    return False

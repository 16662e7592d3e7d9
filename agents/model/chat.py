"""Turns prompts into tokens, in the one way that play and training share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jinja2

from agents.model import Prompt, as_chat, without_system


def encode_chats(tokenizer: Any, prompts: Sequence[Prompt], start: str = "") -> list[list[int]]:
    chats = list(map(as_chat, prompts))
    if any(chat[0]["role"] == "system" for chat in chats) and _refuses_system(tokenizer):
        chats = list(map(without_system, chats))
    texts = tokenizer.apply_chat_template(
        chats,
        tokenize=False,
        add_generation_prompt=True,
        date_string="26 Jul 2024",  # Llama 3.2's template would insert today's.
        enable_thinking=False,  # A model that thinks aloud does not begin with yes or no.
    )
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

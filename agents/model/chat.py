"""Turns prompts into tokens, in the one way that play and training share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from agents.model import Prompt, as_chat


def encode_chats(tokenizer: Any, prompts: Sequence[Prompt], start: str = "") -> list[list[int]]:
    chats = list(map(as_chat, prompts))
    # Llama 3.2's template would insert today's date.
    texts = tokenizer.apply_chat_template(
        chats, tokenize=False, add_generation_prompt=True, date_string="26 Jul 2024"
    )
    # The template has already put in the BOS token.
    return list(tokenizer([text + start for text in texts], add_special_tokens=False)["input_ids"])

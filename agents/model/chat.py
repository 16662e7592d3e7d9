"""Turns prompts into tokens, in the one way that play and training share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any


def encode_chats(tokenizer: Any, prompts: Sequence[str], start: str = "") -> list[list[int]]:
    chats = [[{"role": "user", "content": prompt}] for prompt in prompts]
    # Llama 3.2's template would insert today's date.
    texts = tokenizer.apply_chat_template(
        chats, tokenize=False, add_generation_prompt=True, date_string="26 Jul 2024"
    )
    # The template has already put in the BOS token.
    return list(tokenizer([text + start for text in texts], add_special_tokens=False)["input_ids"])

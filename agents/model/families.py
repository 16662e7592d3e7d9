"""What a family of models needs that its config does not say. Most need nothing."""

from __future__ import annotations

from typing import NamedTuple


class Family(NamedTuple):
    attention: str = "sdpa"
    overflows_float16: bool = False
    """If so it computes in float32 on a T4, which has no bfloat16."""
    ties_embeddings: bool = False
    """Unless its config says otherwise."""


# By the config's model_type. These are tested; any other is tried with the defaults.
FAMILIES = {
    "llama": Family(),
    "mistral": Family(),
    "phi3": Family(),
    "qwen2": Family(),
    "qwen3": Family(),
    "smollm3": Family(ties_embeddings=True),
    "gemma": Family(overflows_float16=True, ties_embeddings=True),
    # The sdpa kernel skips Gemma 2's soft-capping of attention scores.
    "gemma2": Family("eager", overflows_float16=True, ties_embeddings=True),
    "gemma3": Family(overflows_float16=True, ties_embeddings=True),
    "gemma3_text": Family(overflows_float16=True, ties_embeddings=True),
}


def family_of(model_type: str) -> Family:
    return FAMILIES.get(model_type, Family())

"""Which number format and attention kernel a model family needs on a given card."""

from __future__ import annotations

from dataclasses import dataclass

T4 = (7, 5)


@dataclass(frozen=True)
class Precision:
    dtype: str
    attention: str


def choose_precision(model_type: str, capability: tuple[int, int] | None) -> Precision:
    """`capability` is the card's CUDA compute capability, or None on a CPU."""
    # The sdpa kernel skips Gemma 2's soft-capping of attention scores.
    attention = "eager" if model_type == "gemma2" else "sdpa"
    if capability is None:
        return Precision("float32", attention)
    # Not torch.cuda.is_bf16_supported(): it counts emulation, so a T4 passes.
    if capability >= (8, 0):
        return Precision("bfloat16", attention)
    # Gemma's activations overflow float16.
    return Precision("float32" if model_type.startswith("gemma") else "float16", attention)

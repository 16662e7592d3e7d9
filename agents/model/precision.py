"""Which number format and attention kernel a model family needs on a given card."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from agents.model.families import family_of

T4 = (7, 5)
# Narrower layers spend their time outside the matrix products. Chosen.
_WIDE = 512


@dataclass(frozen=True)
class Precision:
    dtype: str
    attention: str


def choose_precision(
    model_type: str, capability: tuple[int, int] | None, plain_width: int = 0
) -> Precision:
    """`capability` is the card's CUDA compute capability, or None on a CPU.

    `plain_width` is the hidden size of a model that is not quantized.
    """
    attention, overflows_float16, _ = family_of(model_type)
    if capability is None:
        # bfloat16 is four times as fast on a CPU that has it, and twenty times as slow elsewhere.
        is_faster = plain_width >= _WIDE and _cpu_has_bfloat16()
        return Precision("bfloat16" if is_faster else "float32", attention)
    # Not torch.cuda.is_bf16_supported(): it counts emulation, so a T4 passes.
    if capability >= (8, 0):
        return Precision("bfloat16", attention)
    return Precision("float32" if overflows_float16 else "float16", attention)


def _cpu_has_bfloat16() -> bool:
    return bool(re.search(rb"\b(avx512|amx)_bf16\b", Path("/proc/cpuinfo").read_bytes()))

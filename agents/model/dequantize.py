"""Reads bitsandbytes' 4-bit checkpoints with torch alone.

No bitsandbytes release runs 4-bit weights on the sandbox's torch without a GPU.
"""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file

from agents.model.files import weight_files

_STATE = ".quant_state.bitsandbytes__nf4"


def read_dequantized(folder: Path) -> dict[str, torch.Tensor]:
    """The checkpoint as a float32 state dict."""
    tensors = {name: t for path in weight_files(folder) for name, t in load_file(path).items()}
    for name in [key.removesuffix(_STATE) for key in tensors if key.endswith(_STATE)]:
        state: dict[str, Any] = json.loads(bytes(tensors.pop(name + _STATE).tolist()))
        scales = tensors.pop(f"{name}.absmax")
        if "nested_offset" in state:
            levels = tensors.pop(f"{name}.nested_quant_map")[scales.int()]
            outer = tensors.pop(f"{name}.nested_absmax")
            scales = _scaled(levels, outer, state["nested_blocksize"]) + state["nested_offset"]
        byte = torch.arange(256)
        pairs = tensors.pop(f"{name}.quant_map")[torch.stack([byte >> 4, byte & 15], dim=1)]
        levels = pairs[tensors[name].flatten().int()].flatten()[: math.prod(state["shape"])]
        tensors[name] = _scaled(levels, scales, state["blocksize"]).reshape(state["shape"])
    return {name: tensor.float() for name, tensor in tensors.items()}


def _scaled(levels: torch.Tensor, scales: torch.Tensor, block: int) -> torch.Tensor:
    return levels.mul_(scales.repeat_interleave(block)[: len(levels)])

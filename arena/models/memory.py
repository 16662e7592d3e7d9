"""Estimates from a model's shape alone whether it fits, before any weight is downloaded."""

from __future__ import annotations

import subprocess
from typing import Any, Literal, NamedTuple

import psutil

from agents.model.card import check_card
from agents.model.families import family_of
from agents.model.files import LARGEST_TO_UNPACK, find_model, read_json
from agents.model.precision import T4, choose_precision
from agents.settings import has_gpu
from arena import InputError
from arena.models.presets import PRESETS

RANK, ROW_TOKENS = 16, 512
# Four bits, and a float32 scale for each block of 64.
_PACKED_BYTES = 0.5 + 4 / 64
# The libraries, or the CUDA context, and the allocator's slack. Chosen; `twentyq gpu-check`
# measures the real peak.
_OVERHEAD = 1e9
# Of Gemma 3's vision tower.
_VISION_WEIGHTS = 0.42e9
_SMALL = "HuggingFaceTB/SmolLM2-360M-Instruct"

Work = Literal["play", "training"]


class Machine(NamedTuple):
    name: str
    memory: float
    capability: tuple[int, int] | None


KAGGLE = Machine("a T4", 15e9, T4)


def this_machine() -> Machine:
    if not has_gpu():
        return Machine("this machine's RAM", psutil.virtual_memory().total, None)
    check_card()
    query = ["nvidia-smi", "--query-gpu=name,memory.total,compute_cap", "--format=csv,noheader"]
    name, size, capability = subprocess.check_output(query, text=True).splitlines()[0].split(", ")
    major, minor = map(int, capability.split("."))
    # Cards that share the machine's memory report none of their own.
    memory = int(size.split()[0]) << 20 if size[0].isdigit() else psutil.virtual_memory().total
    return Machine(f"the {name}", memory, (major, minor))


def check_fit(model: str, work: Work, machine: Machine, rank: int = RANK) -> float | None:
    """The estimate in bytes. If that is too much, the error says what would fit.

    None if the model's config gives its sizes under unusual names.
    """
    known = {preset.hub_name: preset.config for preset in PRESETS.values()}
    config = known.get(model) or read_json(find_model(model, weights=False) / "config.json")
    try:
        needed = estimate(config, work, machine.capability, rank)
    except KeyError:
        return None
    if needed > machine.memory:
        fitting = [
            name
            for name, preset in PRESETS.items()
            if estimate(preset.config, work, machine.capability) <= machine.memory
        ]
        raise InputError(
            f"{model} needs about {needed / 1e9:.1f} GB for {work}, and {machine.name} has "
            f"{machine.memory / 1e9:.1f} GB. These would fit: {', '.join([*fitting, _SMALL])}."
        )
    return needed


def estimate(
    config: dict[str, Any], work: Work, capability: tuple[int, int] | None, rank: int = RANK
) -> float:
    """Peak bytes on a card of this capability, or on a CPU."""
    # Gemma 3's config.json leaves out what equals the defaults.
    defaults = PRESETS["gemma-3-4b"].config["text_config"] if "text_config" in config else {}
    text = defaults | config.get("text_config", config)
    hidden, inner, layers = (
        text[f] for f in ("hidden_size", "intermediate_size", "num_hidden_layers")
    )
    heads = text["num_attention_heads"]
    head = text.get("head_dim") or hidden // heads
    queries, keys = heads * head, text.get("num_key_value_heads", heads) * head
    linear = layers * hidden * (2 * queries + 2 * keys + 3 * inner)
    is_tied = text.get("tie_word_embeddings", family_of(config["model_type"]).ties_embeddings)
    other = text["vocab_size"] * hidden * (1 if is_tied else 2)
    if "vision_config" in config:
        other += _VISION_WEIGHTS

    is_quantized = "quantization_config" in config
    precision = choose_precision(config["model_type"], capability, 0 if is_quantized else hidden)
    size = 4 if precision.dtype == "float32" else 2
    is_large = linear * _PACKED_BYTES + 2 * other > LARGEST_TO_UNPACK
    is_packed = capability is not None or (is_quantized and is_large)
    weights = linear * (_PACKED_BYTES if is_packed else size) + other * size
    if work == "play":
        tokens = 2048
        caches = 3 * tokens * layers * 2 * keys * size
        scores = 3 * heads * tokens**2 * 4 if precision.attention == "eager" else 0
        return float(_OVERHEAD + weights + caches + scores + 4 * tokens * inner * size)
    # Each adapter weight has a gradient and two moments, all float32.
    adapter = 16 * rank * layers * (7 * hidden + 2 * queries + 2 * keys + 3 * inner)
    layer = ROW_TOKENS * (16 * hidden + 6 * inner + 2 * heads * ROW_TOKENS) * 4
    # A GPU keeps only each layer's input, and recomputes the rest.
    kept = layers * (ROW_TOKENS * hidden * size if capability else layer)
    logits = 4 * ROW_TOKENS * text["vocab_size"] * 4
    return float(_OVERHEAD + weights + adapter + layer + kept + logits)

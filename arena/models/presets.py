"""Short names for the models that suit a T4, with their shapes for planning offline."""

from __future__ import annotations

from typing import Any, NamedTuple

_SIZES = (
    "hidden_size",
    "intermediate_size",
    "num_hidden_layers",
    "num_attention_heads",
    "num_key_value_heads",
    "head_dim",
    "vocab_size",
)


class Preset(NamedTuple):
    hub_name: str
    config: dict[str, Any]
    """The entries of its config.json that decide memory and time."""


def _config(model_type: str, *sizes: int, tied: bool = True) -> dict[str, Any]:
    shape = dict(zip(_SIZES, sizes, strict=True))
    return {"model_type": model_type, "tie_word_embeddings": tied, **shape}


PRESETS = {
    "llama-3.1-8b": Preset(
        "meta-llama/Llama-3.1-8B-Instruct",
        _config("llama", 4096, 14336, 32, 32, 8, 128, 128256, tied=False),
    ),
    "llama-3.2-3b": Preset(
        "meta-llama/Llama-3.2-3B-Instruct", _config("llama", 3072, 8192, 28, 24, 8, 128, 128256)
    ),
    "smollm3-3b": Preset(
        "HuggingFaceTB/SmolLM3-3B", _config("smollm3", 2048, 11008, 36, 16, 4, 128, 128256)
    ),
    "gemma-2-2b": Preset(
        "google/gemma-2-2b-it", _config("gemma2", 2304, 9216, 26, 8, 4, 256, 256000)
    ),
    "gemma-2-9b": Preset(
        "google/gemma-2-9b-it", _config("gemma2", 3584, 14336, 42, 16, 8, 256, 256000)
    ),
    "gemma-3-4b": Preset(
        "google/gemma-3-4b-it",
        {
            "model_type": "gemma3",
            "text_config": _config("gemma3_text", 2560, 10240, 34, 8, 4, 256, 262208),
            "vision_config": {
                "hidden_size": 1152,
                "intermediate_size": 4304,
                "num_hidden_layers": 27,
                "num_attention_heads": 16,
                "image_size": 896,
                "patch_size": 14,
                "vision_use_head": False,
            },
        },
    ),
}


def hub_name(model: str) -> str:
    """A preset's hub name. Any other name stays as it is."""
    return PRESETS[model.lower()].hub_name if model.lower() in PRESETS else model

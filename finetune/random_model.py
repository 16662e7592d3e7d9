"""Writes a model of a given shape with random weights, so that a check needs no download."""

from __future__ import annotations

import json
from itertools import groupby
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import save_file
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers

from keywords.base import load_knowledge

_TEMPLATE = (
    "{% for m in messages %}<turn>{{ m.role }} {{ m.content }}<end>{% endfor %}"
    "{% if add_generation_prompt %}<turn>assistant {% endif %}"
)
_TOY = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "head_dim": 16}
_TOY |= {"num_attention_heads": 4, "num_key_value_heads": 2, "vocab_size": 32000}


def at_toy_size(config: dict[str, Any]) -> dict[str, Any]:
    return {
        key: at_toy_size(value) if isinstance(value, dict) else _TOY.get(key, value)
        for key, value in config.items()
    }


def write_random_model(shape: dict[str, Any], folder: Path) -> None:
    """In bfloat16, as the hub's are, and a layer at a time."""
    config = transformers.AutoConfig.for_model(**shape)
    config.save_pretrained(folder)
    with torch.device("meta"):
        network = transformers.AutoModelForCausalLM.from_config(config)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    # Gemma's norms add 1 to their weights.
    unit_norm = float(not config.model_type.startswith("gemma"))
    torch.manual_seed(0)

    def random(meta: torch.Tensor) -> torch.Tensor:
        weight = torch.full(meta.shape, unit_norm, dtype=torch.bfloat16, device=device)
        return (weight.normal_(std=0.02) if weight.ndim > 1 else weight).cpu()

    homes: dict[str, str] = {}
    shards = groupby(network.named_parameters(), lambda entry: entry[0].split(".")[:4][:-1])
    for number, (_, entries) in enumerate(shards):
        shard = {name: random(weight) for name, weight in entries}
        save_file(shard, folder / f"model-{number}.safetensors", metadata={"format": "pt"})
        homes |= dict.fromkeys(shard, f"model-{number}.safetensors")
    index = {"metadata": {}, "weight_map": homes}
    (folder / "model.safetensors.index.json").write_text(json.dumps(index), encoding="utf-8")
    _write_tokenizer(folder)


def _write_tokenizer(folder: Path) -> None:
    """From the knowledge base's word pieces, so that prompts are about as long as real ones."""
    pieces = ["<unk>", "<turn>", "<end>", *load_knowledge().lines("pieces")]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="<unk>"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.decoder = decoders.WordPiece()
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, bos_token="<turn>", eos_token="<end>", chat_template=_TEMPLATE
    ).save_pretrained(folder)

"""Folds a LoRA adapter into its model, so that an archive needs no peft."""

from __future__ import annotations

from pathlib import Path

import transformers

from agents.model import ModelError
from agents.model.adapters import check_adapter, find_adapter
from agents.model.files import copy_description, find_model, read_json
from agents.model.loading import with_adapter

# Saving copies a whole shard in memory, and by default the model is one shard.
_SHARD = "1GB"


def merge(model: str, adapter: str, out: Path) -> Path:
    source = find_model(model)
    if "quantization_config" in read_json(source / "config.json"):
        raise ModelError(f"{model} is already quantized. To merge an adapter, give the original.")
    check_adapter(find_adapter(adapter), source)
    transformers.logging.disable_progress_bar()
    network = transformers.AutoModelForCausalLM.from_pretrained(source, dtype="auto")
    merged = with_adapter(network, adapter).merge_and_unload()
    merged.save_pretrained(out, max_shard_size=_SHARD)
    copy_description(source, out)
    return out

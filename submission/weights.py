"""Writes a model's 4-bit copy, a tensor at a time, so that 8B needs no GPU and little memory."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
import transformers
from bitsandbytes.functional import quantize_4bit
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from agents.model import ModelError
from agents.model.families import FAMILIES
from agents.model.files import copy_description, read_json, weight_files
from agents.model.loading import four_bit_settings, linear_layers, load_model
from agents.model.precision import T4, choose_precision
from agents.model.references import check_references, write_references

_SHARD_BYTES = 10**9
# transformers has saved each of these at times.
_PRIVATE_KEYS = re.compile(r"_?name_or_path|token|use_auth_token|cache_dir|\w+_file")


def write_model(source: Path, folder: Path) -> None:
    """Writes the weights, the model's own small files and reference logits."""
    folder.mkdir()
    copy_description(source, folder)
    config = _with_old_names(read_json(source / "config.json"))
    dtype = choose_precision(config["model_type"], T4).dtype
    config.setdefault("quantization_config", four_bit_settings(dtype))
    _write_json(folder / "config.json", config)
    _write_json(folder / "tokenizer_config.json", _tokenizer_config(source))
    _write_shards(_quantized(source, getattr(torch, dtype)), folder)
    # Through bitsandbytes itself, so that the references also check the dequantizing loader.
    model = load_model(str(folder), keep_packed=True, capability=T4)
    write_references(model, folder)
    try:
        check_references(model, folder)
    except Exception as error:  # Whatever an unknown architecture makes of a tree of tokens.
        raise ModelError(
            f"twentyq cannot run this {config['model_type']} model: read in batches, it does not "
            f"give the logits of a plain pass ({type(error).__name__}). Choose another, such as "
            f"one of these families: {', '.join(FAMILIES)}."
        ) from error


def _quantized(source: Path, dtype: torch.dtype) -> Iterator[dict[str, torch.Tensor]]:
    """Tensors in groups that must share a shard."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    with torch.device("meta"):
        config = transformers.AutoConfig.from_pretrained(source)
        linear = linear_layers(transformers.AutoModelForCausalLM.from_config(config))
    for path in weight_files(source):
        try:
            file: Any = safe_open(path, "pt")
        except SafetensorError as error:
            raise ModelError(
                f"{path} is cut short or not weights ({error}). Download it again."
            ) from error
        groups: dict[str, list[str]] = {}
        for name in sorted(file.keys()):
            groups.setdefault(re.sub(r"(?<=\.weight)\..*", "", name), []).append(name)
        for name, parts in groups.items():
            if len(parts) > 1 or not re.fullmatch(rf"{linear}\.weight", name):
                yield {part: file.get_tensor(part) for part in parts}
                continue
            packed, state = quantize_4bit(file.get_tensor(name).to(device, dtype), quant_type="nf4")
            extras = {f"{name}.{key}": t for key, t in state.as_dict(packed=True).items()}
            yield {key: t.cpu().clone() for key, t in {name: packed, **extras}.items()}


def _write_shards(groups: Iterator[dict[str, torch.Tensor]], folder: Path) -> None:
    homes: dict[str, str] = {}
    shard: dict[str, torch.Tensor] = {}

    def flush() -> None:
        name = f"model-{len(set(homes.values())) + 1:05}.safetensors"
        save_file(shard, folder / name, metadata={"format": "pt"})
        homes.update(dict.fromkeys(shard, name))
        shard.clear()

    for group in groups:
        if sum(tensor.nbytes for tensor in shard.values()) > _SHARD_BYTES:
            flush()
        shard.update(group)
    flush()
    _write_json(folder / "model.safetensors.index.json", {"metadata": {}, "weight_map": homes})


def _with_old_names(config: dict[str, Any]) -> dict[str, Any]:
    """transformers 4 silently ignores the rope settings in a config saved by transformers 5."""
    if "rope_theta" in (rope := dict(config.get("rope_parameters") or {})):
        del config["rope_parameters"]
        config["rope_theta"] = rope.pop("rope_theta")
        if "partial_rotary_factor" in rope:
            config["partial_rotary_factor"] = rope.pop("partial_rotary_factor")
        config["rope_scaling"] = None if rope.get("rope_type", "default") == "default" else rope
    return config


def _tokenizer_config(source: Path) -> dict[str, Any]:
    """As it is, but readable by transformers 4.46 even if transformers 5 saved it."""
    config = read_json(source / "tokenizer_config.json")
    if (source / "chat_template.jinja").is_file():
        config["chat_template"] = (source / "chat_template.jinja").read_text(encoding="utf-8")
    if config.get("tokenizer_class") == "TokenizersBackend":
        config["tokenizer_class"] = "PreTrainedTokenizerFast"
    if isinstance(config.get("extra_special_tokens"), list):
        config["additional_special_tokens"] = config.pop("extra_special_tokens")
    return config


def _write_json(path: Path, content: dict[str, Any]) -> None:
    public = {key: value for key, value in content.items() if not _PRIVATE_KEYS.fullmatch(key)}
    path.write_text(json.dumps(public, indent=2) + "\n", encoding="utf-8")

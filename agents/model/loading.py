"""Loads a chat model for this machine, on transformers 4.46 or later."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch
import transformers

from agents.model import ModelError
from agents.model.adapters import base_of, find_adapter
from agents.model.dequantize import read_dequantized
from agents.model.files import LARGEST_TO_UNPACK, REFERENCES, find_model, weight_files
from agents.model.inference import LocalModel
from agents.model.precision import T4, choose_precision

_DTYPE = "torch_dtype" if transformers.__version__.startswith("4.") else "dtype"


def four_bit_settings(dtype: str) -> dict[str, Any]:
    """The arguments of a `BitsAndBytesConfig`, as config.json holds them."""
    return {
        "quant_method": "bitsandbytes",
        "load_in_4bit": True,
        "bnb_4bit_quant_type": "nf4",
        "bnb_4bit_compute_dtype": dtype,
        "llm_int8_skip_modules": ["lm_head", "model.vision_tower"],
    }


def linear_layers(network: Any) -> str:
    """A pattern for the names of the layers that are quantized, and that LoRA adapts."""
    layers = network.get_decoder().named_modules()
    names = {name.split(".")[-1] for name, layer in layers if isinstance(layer, torch.nn.Linear)}
    return rf"(?!.*vision_tower).*\.({'|'.join(sorted(names))})"


def load_tokenizer(folder: Path) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    if not tokenizer.chat_template:
        raise ModelError(f"{folder} has no chat template. Use its Instruct (or -it) version.")
    return tokenizer


def load_model(
    name: str,
    adapter: str = "",
    *,
    keep_packed: bool = False,
    capability: tuple[int, int] | None = None,
) -> LocalModel:
    """A GPU runs 4-bit weights. A CPU unpacks them, unless they are large or `keep_packed`.

    `capability` makes a card follow another's rules.
    """
    folder = find_model(name)
    tokenizer = load_tokenizer(folder)
    # An archive plays as on Kaggle. bfloat16 would also use up most of its references' tolerance.
    capability = T4 if (folder / REFERENCES).is_file() else capability
    network = _load_network(folder, keep_packed, capability)
    if adapter:
        with_adapter(network, adapter)  # peft puts its layers into the network itself.
    return LocalModel(network.eval(), tokenizer)


def with_adapter(network: Any, adapter: str) -> Any:
    from peft import PeftModel

    folder = find_adapter(adapter)
    try:
        return PeftModel.from_pretrained(network, folder)
    except (RuntimeError, ValueError) as error:
        base = base_of(folder)
        raise ModelError(f"{adapter} does not fit this model. It was trained on {base}.") from error


def _load_network(folder: Path, keep_packed: bool, capability: tuple[int, int] | None) -> Any:
    config = transformers.AutoConfig.from_pretrained(folder)
    on_gpu = torch.cuda.is_available()
    capability = (capability or torch.cuda.get_device_capability()) if on_gpu else None
    is_quantized = bool(getattr(config, "quantization_config", None))
    plain_width = 0 if is_quantized else config.get_text_config().hidden_size
    precision = choose_precision(config.model_type, capability, plain_width)
    if type(config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
        raise ModelError(f"{folder} is a {config.model_type} model. Choose a causal chat model.")
    architecture = transformers.MODEL_FOR_CAUSAL_LM_MAPPING[type(config)]
    options = {
        "config": config,
        "attn_implementation": precision.attention,
        "device_map": {"": torch.cuda.current_device() if on_gpu else "cpu"},
        _DTYPE: getattr(torch, precision.dtype),
    }
    if is_quantized:
        config.quantization_config["bnb_4bit_compute_dtype"] = precision.dtype
        large = sum(path.stat().st_size for path in weight_files(folder)) > LARGEST_TO_UNPACK
        if not (on_gpu or keep_packed or (large and find_spec("bitsandbytes"))):
            del config.quantization_config
            del options["device_map"]
            return architecture.from_pretrained(
                None, state_dict=read_dequantized(folder), **options
            )
    elif on_gpu:
        options["quantization_config"] = transformers.BitsAndBytesConfig.from_dict(
            four_bit_settings(precision.dtype)
        )
    network = architecture.from_pretrained(folder, **options)
    # From a 4-bit checkpoint transformers 5 keeps the other weights as stored: bfloat16, on a T4.
    for weight in network.parameters():
        if weight.is_floating_point():
            weight.data = weight.data.to(options[_DTYPE])
    for layer in network.modules():
        # On some CPUs bitsandbytes would repack for bfloat16, which moves the logits.
        if hasattr(layer, "support_avx512bf16_for_cpu"):
            layer.support_avx512bf16_for_cpu = False
    return network

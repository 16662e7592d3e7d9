"""The software that an archive is built for: what it can load, and what must be vendored."""

from __future__ import annotations

import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena import InputError
from arena.cache import cache_file
from arena.hashes import sha256


@dataclass(frozen=True)
class Target:
    name: str
    model_types: tuple[str, ...]
    wheels: dict[str, str]
    """File names and their SHA-256."""

    def check(self, model: str, config: dict[str, Any]) -> None:
        """Refuses a model that would not load."""
        model_type = config.get("model_type")
        if model_type not in CURRENT.model_types:
            raise InputError(
                f"{model} is a {model_type} model. Choose a Llama or Gemma chat model."
            )
        if model_type not in self.model_types:
            raise InputError(
                f"The sandbox's libraries cannot load {model} ({model_type}). Choose Llama 3 or "
                "Gemma 2, or build for today's libraries with --target current."
            )
        quantization = config.get("quantization_config")
        if quantization and not (
            quantization.get("load_in_4bit") and quantization.get("bnb_4bit_quant_type") == "nf4"
        ):
            raise InputError(
                f"{model} is quantized ({quantization.get('quant_method')}), but not as "
                "bitsandbytes NF4, which is all that the archive loads. Give the unquantized model."
            )

    def vendor(self, folder: Path) -> None:
        for name, digest in self.wheels.items():
            with zipfile.ZipFile(_download(name, digest)) as wheel:
                wheel.extractall(folder)


# The sandbox's transformers 4.41.2 loads neither Llama 3.1 nor Gemma 2. bitsandbytes is never
# vendored: it must match the machine's torch and CUDA.
SANDBOX = Target(
    "sandbox",
    ("llama", "gemma", "gemma2"),
    {
        "huggingface_hub-0.26.5-py3-none-any.whl": (
            "fb7386090bbe892072e64b85f7c4479fd2d65eea5f2543327c970d5169e83924"
        ),
        "tokenizers-0.20.3-cp310-cp310-manylinux_2_17_x86_64.manylinux2014_x86_64.whl": (
            "1fd9fee817f655a8f50049f685e224828abfadd436b8ff67979fc1d054b435f1"
        ),
        "transformers-4.46.3-py3-none-any.whl": (
            "a12ef6f52841fd190a3e5602145b542d03507222f2c64ebb7ee92e8788093aef"
        ),
    },
)
CURRENT = Target("current", (*SANDBOX.model_types, "gemma3", "gemma3_text"), {})
TARGETS = {target.name: target for target in (SANDBOX, CURRENT)}


def _download(name: str, digest: str) -> Path:
    path = cache_file(f"wheels/{name}")

    def is_whole() -> bool:
        return path.is_file() and sha256(path) == digest

    if not is_whole():
        path.unlink(missing_ok=True)
        requirement = "==".join(name.split("-")[:2])
        options = (
            "--no-deps --only-binary=:all: --python-version=3.10 --platform=manylinux2014_x86_64"
        )
        command = [sys.executable, "-m", "pip", "download", *options.split(), requirement]
        result = subprocess.run([*command, "--dest", path.parent], capture_output=True, text=True)
        if not is_whole():
            lines = result.stderr.strip().splitlines()
            cause = lines[-1] if result.returncode and lines else "its checksum differs"
            raise InputError(
                f"Cannot download {name} to vendor it ({cause}). Turn the internet on, or copy "
                f"that file into {path.parent}."
            )
    return path

"""The software that an archive is built for: what it can load, and what must be vendored."""

from __future__ import annotations

import re
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from arena import InputError
from arena.models.cache import cache_file
from arena.runs.hashes import sha256

_LIST_OF_MODELS = "transformers/models/auto/modeling_auto.py"
# The vendored tokenizers, compiled for later Pythons: the SHA-256 of each one's wheel.
_TOKENIZERS = "tokenizers-0.20.3-{0}-{0}-manylinux_2_17_x86_64.manylinux2014_x86_64.whl"
_TOKENIZERS_FOR = {
    "cp311": "453c7769d22231960ee0e883d1005c93c68015025a5e4ae56275406d94a3c907",
    "cp312": "f2b7cb962564785a83dafbba0144ecb7f579f1d57d8c406cdaa7f32fe32f18ad",
    "cp313": "07d7851a72717321022f3774e84aa9d595a041d643fafa2e87fbc9b18711dac0",
}


@dataclass(frozen=True)
class Target:
    name: str
    wheels: dict[str, str]
    """File names and their SHA-256."""

    def check(self, model: str, config: dict[str, Any]) -> None:
        """Refuses a model that would not load."""
        model_type = config.get("model_type")
        if model_type not in _causal_models(_installed_list()):
            raise InputError(
                f"{model} is a {model_type} model, which transformers does not know as a causal "
                "language model. Choose a chat model such as Llama, Gemma, Qwen or SmolLM3."
            )
        if self.wheels and model_type not in _causal_models(self._vendored_list()):
            raise InputError(
                f"The sandbox's libraries cannot load {model} ({model_type}). Choose Llama 3, "
                "Gemma 2, Qwen 2.5, Mistral or Phi-3, or build for today's libraries with "
                "--target current."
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

    def _vendored_list(self) -> str:
        name = next(name for name in self.wheels if name.startswith("transformers"))
        with zipfile.ZipFile(_download(name, self.wheels[name])) as wheel:
            return wheel.read(_LIST_OF_MODELS).decode()


# The sandbox's transformers 4.41.2 loads neither Llama 3.1 nor Gemma 2. bitsandbytes is never
# vendored: it must match the machine's torch and CUDA.
SANDBOX = Target(
    "sandbox",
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
CURRENT = Target("current", {})
TARGETS = {target.name: target for target in (SANDBOX, CURRENT)}


def fit_vendored(vendor: Path, python: str) -> bool:
    """Adds the compiled module that this interpreter needs to use them. False if there is none."""
    code = "import sys, platform; print(f'cp3{sys.version_info[1]}', platform.machine())"
    tag, machine = subprocess.check_output([python, "-c", code], text=True).split()
    if machine != "x86_64" or tag not in _TOKENIZERS_FOR:
        return False
    try:
        path = _download(_TOKENIZERS.format(tag), _TOKENIZERS_FOR[tag])
    except InputError:
        return False
    with zipfile.ZipFile(path) as wheel:
        wheel.extractall(vendor, [name for name in wheel.namelist() if name.endswith(".so")])
    return True


def _installed_list() -> str:
    return Path(str(distribution("transformers").locate_file(_LIST_OF_MODELS))).read_text("utf-8")


def _causal_models(source: str) -> list[str]:
    """Read from transformers' source, since a vendored copy cannot be imported here."""
    listing = source.partition("\nMODEL_FOR_CAUSAL_LM_MAPPING_NAMES")[2].partition("\n)\n")[0]
    return re.findall(r'"([\w-]+)",\s*"', listing)


def _download(name: str, digest: str) -> Path:
    path = cache_file(f"wheels/{name}")

    def is_whole() -> bool:
        return path.is_file() and sha256(path) == digest

    if not is_whole():
        path.unlink(missing_ok=True)
        requirement = "==".join(name.split("-")[:2])
        minor = match[1] if (match := re.search(r"-cp3(\d+)-", name)) else "10"
        options = "--no-deps --only-binary=:all: --platform=manylinux2014_x86_64"
        options += f" --python-version=3.{minor}"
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

"""The model's process: python -m agents.model.server FOLDER MODEL ADAPTER (see process.py)."""

from __future__ import annotations

import json
import os
import socket
import sys
import time
import traceback
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from agents import ROOT
from agents.model import LanguageModel, ModelError
from agents.model.card import check_card
from agents.model.process import STATUS, VENDORED_VARIABLE, exit_with_owner, socket_path


def serve(folder: Path, name: str, adapter: str) -> None:
    exit_with_owner()
    listener = socket.socket(socket.AF_UNIX)
    try:
        with socket_path(folder) as path:
            listener.bind(path)
        listener.listen()
        model, status = _load(name, adapter)
    except Exception as error:
        _publish(folder, {"error": _explain(error)})
        raise
    _publish(folder, status)
    while True:
        connection, _ = listener.accept()
        with suppress(ConnectionError), connection, connection.makefile("rwb") as stream:
            if not (line := stream.readline()):
                continue
            try:
                method, arguments = json.loads(line)
                reply = {"result": getattr(model, method)(*arguments)}
            except Exception as error:
                traceback.print_exc()
                # After running out of memory, or a CUDA error, only a new process is sound.
                reply = {"error": _explain(error), "broken": not isinstance(error, ModelError)}
            stream.write(json.dumps(reply).encode() + b"\n")


def _load(name: str, adapter: str) -> tuple[LanguageModel, dict[str, Any]]:
    started = time.monotonic()
    # Or transformers 4 imports TensorFlow and JAX, which are slow to load and claim the card.
    os.environ.update(USE_TORCH="1", USE_TF="0", USE_FLAX="0")
    is_vendored = _use_vendored_libraries()
    if not Path(name).is_dir():
        check_card()
    import torch
    import transformers

    from agents.model.loading import load_model
    from agents.model.references import check_references

    model = load_model(name, adapter)
    return model, {
        "logit_gap": check_references(model, Path(name)),
        "device": torch.cuda.get_device_name() if torch.cuda.is_available() else "CPU",
        "dtype": str(model.network.dtype).removeprefix("torch."),
        "torch": torch.__version__,
        "transformers": transformers.__version__,
        "is_vendored": is_vendored,
        "load_seconds": time.monotonic() - started,
    }


def _use_vendored_libraries() -> bool:
    """They are for the sandbox's Python and bitsandbytes, so a newer installation keeps its own."""

    def release(version: str) -> list[int]:
        return [int(part) for part in version.split(".")[:2]]

    for vendored in metadata.distributions(name="transformers", path=[str(ROOT / "vendor")]):
        is_newer = release(vendored.version) > release(metadata.version("transformers"))
        if is_newer or os.environ.get(VENDORED_VARIABLE):
            sys.path.insert(0, str(ROOT / "vendor"))
            return True
    return False


def _explain(error: Exception) -> str:
    return str(error) if isinstance(error, ModelError) else f"{type(error).__name__}: {error}"


def _publish(folder: Path, status: dict[str, Any]) -> None:
    (folder / "draft").write_text(json.dumps(status), encoding="utf-8")
    (folder / "draft").replace(folder / STATUS)


if __name__ == "__main__":
    serve(Path(sys.argv[1]), sys.argv[2], sys.argv[3])

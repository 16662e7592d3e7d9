"""Names the known causes of failure, from a submission's files, logs and moves."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from agents.rules import MAX_GUESS, MAX_QUESTION, MOVE_SECONDS
from arena.referee.episode import Turn
from keywords.matching import key_of

_IN_LOGS = {
    r"U\+FEFF": "main.py starts with a byte-order mark, which Kaggle's loader refuses. Save it as "
    "UTF-8 without one.",
    r"(Syntax|Indentation)Error(?!.*U\+FEFF)": "A file is not valid Python for this interpreter. "
    "Look for placeholder text or notebook commands left in it.",
    r"name '__file__' is not defined": "Kaggle's loader does not define __file__. Use "
    "sys._getframe().f_code.co_filename.",
    r"lux_ai_s\d/agents\.py": "kaggle_environments has its own `agents` module, which was imported "
    "instead. Insert main.py's folder at sys.path[0], and ship agents/__init__.py.",
    r"rope_scaling": "This transformers is too old for Llama 3.1. Vendor 4.43 or later, and load "
    "it in a child process: the referee has already imported the old one.",
    r"KeyError\W+gemma|model type `gemma": "This transformers is too old for that Gemma. An "
    "upgrade takes effect only in a child process: the referee has already imported the old one.",
    r"undefined symbol": "A compiled library (vLLM, say) was built for another torch than the one "
    "that the referee has loaded.",
    r"(?i)gptq|\bawq\b": "GPTQ and AWQ models need libraries that the sandbox lacks. Use "
    "bitsandbytes NF4.",
    r"llama[_-]cpp": "llama-cpp-python is missing, or was not built for the sandbox's CUDA.",
    r"(?i)out ?of ?memory|MemoryError|memory runs out": "Memory ran out. Quantize the model, bound "
    "the prompt's length, and load one copy only.",
    r"(?i)sequence length is longer|maximum (context |sequence )?length": "A prompt outgrew the "
    "model's context. Bound the history and the partner's question.",
    r"(?i)offline ?mode|LocalEntryNotFound|couldn't connect|GatedRepo|name resolution": (
        "The agent tried to download something, and the sandbox has no network. Pack the model."
    ),
    r"No matching distribution|apt(-get)? install|pigz": "The agent installs software as it runs, "
    "and the sandbox has no network. Vendor it into the archive.",
    r"/kaggle/(working|input)": "The agent uses a notebook's path. Only its own files, in "
    "/kaggle_simulations/agent, exist in the sandbox.",
    r"/kaggle_simulations/agent": "The agent builds its Kaggle path in a way that twentyq cannot "
    "redirect. Try validate --unpack-to /kaggle_simulations/agent.",
    r"attempted relative import|'__name__' not in globals": "main.py has a relative import, but "
    "Kaggle's loader does not run it as part of a package. Write `from helpers import ...`, "
    "without the dot.",
    r"cutlassF: no kernel|(?i:(bfloat16|bf16).{0,60}(support|capability|sm_?80))"
    r"|(?i:(support|implemented).{0,30}(bfloat16|bf16))": "A T4 has no bfloat16 kernels. Load the "
    "model in float16, or in float32 for Gemma.",
    r"(?i)(needs?|requires?|install|No module named|metadata).{0,60}bitsandbytes": (
        "bitsandbytes or accelerate is missing or too old for this Python. The sandbox has both; "
        "here, install them, or give --python an environment that has them."
    ),
    r"No module named": "A module is neither in the archive nor installed. main.py's folder is on "
    "sys.path only while main.py itself runs, unless main.py inserts it.",
}
_NO_CALLABLE = re.compile(r"if callable\(v\)\]\[-1\]\n(.*\^+.*\n)?IndexError")
_WEIGHTS = (".safetensors", ".bin", ".pt", ".pth", ".ckpt", ".gguf", ".h5", ".onnx", ".msgpack")


def causes_in_log(log: str) -> list[str]:
    if _NO_CALLABLE.search(log):
        return ["main.py defines no function, so Kaggle's loader has no agent to call."]
    return [cause for pattern, cause in _IN_LOGS.items() if re.search(pattern, log)]


def causes_in_files(folder: Path) -> Iterator[str]:
    for path in sorted(folder.rglob("config.json")):
        with suppress(OSError, ValueError, TypeError):
            if "model_type" not in json.loads(path.read_bytes()):
                continue
            weights = [file for file in path.parent.iterdir() if file.suffix in _WEIGHTS]
            # A Git LFS pointer, left where the weights should be, is about 130 bytes.
            if not any(file.stat().st_size > 1000 for file in weights):
                yield (
                    f"{path.relative_to(folder)} has no weights beside it. A gated model's weights "
                    "download only once its licence is accepted."
                )


def risks_in_play(turns: list[Turn]) -> Iterator[str]:
    """What Kaggle's validation lets pass, but loses games on the ladder."""
    if slow := [turn.seconds for turn in turns if turn.seconds > MOVE_SECONDS and turn.round > 1]:
        yield f"Moves after round 1 took up to {max(slow):.0f} s, which drains the overage."
    for turn in turns:
        text = str(turn.reply.action)
        limit = {"ask": MAX_QUESTION, "guess": MAX_GUESS}.get(turn.kind)
        is_chatty = "\n" in text or len(text.split()) > (6 if turn.kind == "guess" else 150)
        if limit and (len(text) > limit or is_chatty):
            yield f"The guesser's output is chatty or gets cut off: {text[:60]!r}."
            break
    guesses = [key_of(turn.text) for turn in turns if turn.seat == 0 and turn.kind == "guess"]
    if len(set(guesses)) < len(guesses):
        yield "The guesser repeats guesses."
    answers = [turn.text for turn in turns if turn.seat == 1]
    if len(answers) >= 15 and len(set(answers)) == 1:
        yield f'The answerer always said "{answers[0]}", which no partner can win with.'

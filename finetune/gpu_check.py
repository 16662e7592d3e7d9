"""Measures loading, a worst-case move and a training step, under a T4's rules and memory."""

from __future__ import annotations

import gc
import tempfile
import time
from collections.abc import Callable
from itertools import count, islice
from pathlib import Path
from typing import Any

import torch

from agents.counsel import answer_prompt
from agents.model import NO_HURRY, ModelError, Writing
from agents.model.inference import MAX_PROMPT_TOKENS, LocalModel
from agents.model.loading import load_model
from agents.rules import ROUNDS
from arena.models.memory import KAGGLE, RANK, ROW_TOKENS, estimate
from arena.models.presets import PRESETS
from finetune.lessons import Lesson
from finetune.packing import Packer
from finetune.random_model import at_toy_size, write_random_model
from finetune.training import ROWS_A_STEP, Job, train
from keywords.base import load_knowledge
from prompts import Prompts

# Outside what torch's allocator counts.
_CUDA_CONTEXT = 0.4e9
_STEPS = 3


def check(preset: str, toy: bool = False) -> dict[str, Any]:
    """Each stage's seconds and peak bytes, as far as it got, and the problem that stopped it."""
    shape = at_toy_size(PRESETS[preset].config) if toy else PRESETS[preset].config
    on_gpu = torch.cuda.is_available()
    if on_gpu:
        total = torch.cuda.get_device_properties(0).total_memory
        torch.cuda.set_per_process_memory_fraction(min(1, (KAGGLE.memory - _CUDA_CONTEXT) / total))
    capability = KAGGLE.capability if on_gpu else None
    result: dict[str, Any] = {
        "preset": preset,
        "device": torch.cuda.get_device_name() if on_gpu else "CPU",
        "estimates": {work: estimate(shape, work, capability) for work in ("play", "training")},
        "problem": None,
    }

    def stage(name: str, work: Callable[[], Any]) -> Any:
        gc.collect()
        if on_gpu:
            torch.cuda.empty_cache()
            torch.cuda.reset_peak_memory_stats()
        started = time.perf_counter()
        value = work()
        peak = torch.cuda.max_memory_reserved() + _CUDA_CONTEXT if on_gpu else None
        result[name] = {"seconds": time.perf_counter() - started, "peak": peak}
        return value

    with tempfile.TemporaryDirectory(prefix="twentyq") as scratch:
        folder = Path(scratch, "model")
        write_random_model(shape, folder)
        try:
            model = stage("load", lambda: load_model(str(folder), capability=capability))
            result["dtype"] = str(model.network.dtype).removeprefix("torch.")
            stage("move", lambda: _worst_move(model))
            model = LocalModel(model.network, model.tokenizer)  # Without the cached prefixes.
            seconds = stage("step", lambda: _last_training_step(model, scratch))
            result["step"]["seconds"] = seconds
        except torch.cuda.OutOfMemoryError:
            result["problem"] = f"It ran out of its {KAGGLE.memory / 1e9:.0f} GB."
        except ModelError as error:
            result["problem"] = str(error)
    return result


def _worst_move(model: LocalModel) -> None:
    """Each kind of request that a move makes, then the longest prompt allowed.

    The model raises if any of its logits is not finite.
    """
    prompts, knowledge = Prompts(), load_knowledge()
    rounds = [(question, True) for question in knowledge.questions[:ROUNDS]]
    leaders = knowledge.lines("heads")[:12]
    proposing = prompts.render("propose", rounds=rounds, prefix="", leaders=leaders)
    model.generate(Writing(proposing, "", 64, 1, 0), NO_HURRY)
    pairs = [answer_prompt(prompts, word, question) for question, _ in rounds for word in leaders]
    model.choose(pairs, ("yes", "no"), NO_HURRY)
    model.generate(Writing(prompts.render("separate", leaders=leaders), "", 20, 1, 0), NO_HURRY)
    model.choose(["word " * (MAX_PROMPT_TOKENS - 16)], ("yes", "no"), NO_HURRY)


def _last_training_step(model: LocalModel, folder: str) -> float:
    """On full rows that are nearly all completion, which have the most logits."""
    lessons = (Lesson("", str(number), "word " * (ROW_TOKENS - 16)) for number in count())
    rows = list(islice(Packer(model.tokenizer).rows(lessons), _STEPS * ROWS_A_STEP))
    ends: list[float] = []
    job = Job("", folder, rows, RANK, None, 0, keeps_checkpoints=False)
    train(job, lambda step, loss: ends.append(time.perf_counter()), model.network)
    return ends[-1] - ends[-2]

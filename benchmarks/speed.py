"""Times twentyq beside the usual alternatives: python benchmarks/speed.py"""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar

import torch

from agents import ROOT
from agents.counsel import answer_prompt
from agents.model.files import find_model
from agents.model.loading import load_model
from agents.settings import CPU_STAND_IN, MODEL_VARIABLE
from arena.episode import Keyword
from arena.games import GAME, DirectGame, kaggle
from arena.partners import Answering
from arena.players import Resuming
from arena.referee import play_episode
from arena.seats import ProcessSeat
from keywords.base import load_knowledge
from prompts import Prompts
from submission.pack import pack
from submission.weights import write_model

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
Result = TypeVar("Result")


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def compare(name: str, ours: float, theirs: float, baseline: str) -> None:
    print(f"{name}: {ours:.2f} s; {baseline}: {theirs:.2f} s; {theirs / ours:.1f}x faster")


def first_move() -> None:
    observation = {"turnType": "ask", "questions": [], "answers": [], "guesses": []}
    with tempfile.TemporaryDirectory() as scratch:
        environment = {**os.environ, MODEL_VARIABLE: str(CPU_STAND_IN["model"]), "TMPDIR": scratch}
        with closing(ProcessSeat(ROOT / "main.py", environment, like_kaggle=True)) as seat:
            seat.wait_until_ready()
            seconds, reply = timed(lambda: seat.act(observation, {}, 60))
    print(f"First move, while the model loads: {seconds:.2f} s; fallback: {reply.fallback}")


def judging() -> None:
    model, templates = load_model(MODEL), Prompts()
    words = "anvil tulip otter kayak muffin scarf laptop pebble".split()
    prompts = [
        answer_prompt(templates, w, q) for q in load_knowledge().questions[3:11] for w in words
    ]

    def generate_each() -> None:
        for row in model.encode(prompts):
            tokens = torch.tensor([row], device=model.network.device)
            model.network.generate(tokens, max_new_tokens=1, do_sample=False)

    ours, _ = timed(lambda: model.choose(prompts, ["yes", "no"], 600))
    compare("Judging 64 pairs", ours, timed(generate_each)[0], "one-token generate for each")


def referee() -> None:
    def trivial(observation: Any) -> str:
        return "no"

    seat = Answering(lambda view: False)
    seats = [Resuming(seat, ["no"] * 4000, has_state=False), seat] * 2
    make = kaggle().make
    theirs, _ = timed(lambda: [make(GAME).run([trivial] * 4) for _ in range(50)])
    ours, _ = timed(
        lambda: [play_episode(seats, Keyword("cup"), referee=DirectGame) for _ in range(50)]
    )
    compare("50 episodes of trivial agents", ours, theirs, "env.run")


def packing() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "model")
        write_model(find_model(str(CPU_STAND_IN["model"])), folder)
        files = {path.name: path for path in folder.iterdir()}
        size = sum(path.stat().st_size for path in files.values())
        command = ["tar", "-I", "pigz --fast", "-cf", f"{scratch}/theirs.tgz", "-C", folder, "."]
        theirs, _ = timed(lambda: subprocess.run(command, check=True))
        ours, _ = timed(lambda: pack(files, Path(scratch, "ours.tgz")))
        compare(
            f"Packing {size / 1e9:.1f} GB of 4-bit weights", ours, theirs, "tar with pigz --fast"
        )


if __name__ == "__main__":
    first_move()
    referee()
    judging()
    if shutil.which("pigz"):
        packing()
    else:
        print("Packing: not run, since pigz is not installed.")

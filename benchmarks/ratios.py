"""twentyq beside the usual alternatives, in one run."""

from __future__ import annotations

import shutil
import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, TypeVar

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import DynamicCache

from agents.counsel import answer_prompt
from agents.model import NO_HURRY
from agents.model.files import find_model, weight_files
from agents.model.inference import LocalModel
from agents.model.loading import load_model
from agents.player import Player
from agents.settings import CPU_STAND_IN, NO_MODEL, load_settings
from arena.referee.environment import GAME, DirectGame, Limits, rules
from arena.referee.episode import Keyword
from arena.referee.playing import choose_keyword, play_episode
from arena.seats.answerers import Answering, simulated
from arena.seats.in_process import OwnSeat, Resuming
from keywords.base import load_knowledge
from prompts import Prompts
from submission.pack import pack

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
_UNLISTED = ("tuning peg oil", "falconry glove hook", "sundial polish")
Result = TypeVar("Result")


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def compare(name: str, ours: float, theirs: float, baseline: str) -> None:
    print(f"{name}: {ours:.3g} s; {baseline}: {theirs:.3g} s; {theirs / ours:.1f}x", flush=True)


def judging() -> None:
    model, templates = load_model(MODEL), Prompts()
    words = "anvil tulip otter kayak muffin scarf laptop pebble".split()
    questions = load_knowledge().questions[3:11]
    prompts = [answer_prompt(templates, word, question) for question in questions for word in words]

    def generate(prompt: str) -> bool:
        tokens = torch.tensor(model.encode([prompt]), device=model.network.device)
        reply = model.network.generate(tokens, max_new_tokens=1, do_sample=False)
        return bool(model.tokenizer.decode(reply[0, -1]).lower() == "yes")

    generate("Warm up.")
    ours, chances = timed(lambda: model.choose(prompts, ["yes", "no"], NO_HURRY))
    theirs, answers = timed(lambda: list(map(generate, prompts)))
    compare("Judging 64 pairs", ours, theirs, "a one-token generate for each")
    gaps = [
        abs(y - 0.5) for (y, _), said in zip(chances, answers, strict=True) if (y > 0.5) != said
    ]
    print(f"  {64 - len(gaps)} agree; the others are within {max(gaps, default=0):.2f} of even")


class _NoReuse(LocalModel):
    """Reads whole prompts, in batches of like length. It writes the tokens that it is given."""

    script: list[int]

    def _read_all(self, rows: list[list[int]]) -> torch.Tensor:
        order = torch.tensor(list(map(len, rows))).argsort()
        states = []
        for batch in order.split(max(1, 1024 // max(map(len, rows)))):
            # Padding on the right needs no mask.
            tokens = pad_sequence([torch.tensor(rows[i]) for i in batch], batch_first=True)
            hidden = self._decoder(tokens.to(self.network.device), use_cache=False)[0]
            states.append(hidden[range(len(batch)), [len(rows[i]) - 1 for i in batch]])
        return torch.cat(states)[order.argsort()]

    def _read(self, rows: list[list[int]]) -> tuple[torch.Tensor, DynamicCache]:
        cache = DynamicCache()
        return self._forward(rows, cache), cache

    def _sample(self, *arguments: Any) -> int:
        super()._sample(*arguments)
        return self.script.pop(0)


class _Twice(LocalModel):
    """Gives each of a game's requests to both models, whole, and keeps their times.

    Both write the same tokens: in 16 bits their texts would otherwise part, and differ in length.
    """

    def __init__(self, model: LocalModel) -> None:
        super().__init__(model.network, model.tokenizer)
        self._baseline = _NoReuse(model.network, model.tokenizer)
        self.seconds = {"choose": [0.0, 0.0], "generate": [0.0, 0.0]}

    def wait(self, deadline: float) -> dict[str, Any]:
        return {}

    def call(self, method: str, arguments: Any, timeout: float) -> Any:
        self._baseline.script, results = [], []
        for number, model in enumerate((self, self._baseline)):
            seconds, result = timed(partial(getattr(model, method), *arguments[:-1], NO_HURRY))
            self.seconds[method][number] += seconds
            results.append(result)
        return results[0]

    def _sample(self, *arguments: Any) -> int:
        self._baseline.script.append(token := super()._sample(*arguments))
        return token


def game() -> None:
    both = _Twice(load_model(MODEL))
    both.next_logits("Warm up.")
    seat = OwnSeat(Player(load_settings({"model": MODEL, "spelling": "never"}), backend=both))
    for keyword in _UNLISTED:
        before = np.sum(list(both.seconds.values()), axis=0)
        episode = play_episode([seat, seat], Keyword(keyword), Limits(NO_HURRY), referee=DirectGame)
        ours, theirs = np.sum(list(both.seconds.values()), axis=0) - before
        compare(f"Model time in {episode.turns[-1].round} rounds", ours, theirs, "no prefix reuse")
    for method, (ours, theirs) in both.seconds.items():
        compare(f"  In all, {method}", ours, theirs, "no prefix reuse")


def packing() -> None:
    if not shutil.which("pigz"):
        print("Packing: not run, since pigz is not installed.")
        return
    files = {
        path.name: path.resolve() for path in weight_files(find_model(str(CPU_STAND_IN["model"])))
    }
    size = sum(path.stat().st_size for path in files.values())
    with tempfile.TemporaryDirectory() as scratch:
        command = ["tar", "-I", "pigz --fast", "-Pcf", f"{scratch}/theirs.tgz", *files.values()]
        theirs, _ = timed(lambda: subprocess.run(command, check=True))
        Path(scratch, "theirs.tgz").unlink()  # So that each has the same free memory and disk.
        tracemalloc.start()
        ours, _ = timed(lambda: pack(files, Path(scratch, "ours.tgz")))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        subprocess.run(["tar", "-tzf", f"{scratch}/ours.tgz"], check=True, capture_output=True)
    compare(f"Packing {size / 1e9:.1f} GB in {peak / 1e6:.0f} MB", ours, theirs, "tar, pigz --fast")


def moves() -> None:
    def trivial(observation: Any) -> str:
        return "no"

    seat = Answering(lambda view: False)
    seats = [Resuming(seat, ["no"] * 4000, has_state=False), seat] * 2
    from kaggle_environments import make

    rules()
    theirs, runs = timed(lambda: [make(GAME).run([trivial] * 4) for _ in range(50)])
    ours, _ = timed(lambda: [play_episode(seats, Keyword("cup"), referee=DirectGame) for _ in runs])
    compare("50 episodes of trivial agents", ours, theirs, "env.run")
    step = theirs / sum(len(run) - 1 for run in runs)

    settings = replace(load_settings(), model=NO_MODEL)
    own, times = OwnSeat(Player(settings)), dict[str, list[float]]()
    for seed in range(41):
        players = [own, simulated("field", str(seed))]
        turns = play_episode(players, choose_keyword(None, seed), referee=DirectGame).turns
        # Strangers' questions, which are the slow ones to answer.
        asker = Resuming(own, [f"Would a sailor like it on day {seed}?"], has_state=False)
        asked = play_episode([asker, own], choose_keyword(None, seed), referee=DirectGame, steps=2)
        for turn in [t for t in turns if t.seat == 0] + asked.turns[1:] if seed else ():
            times.setdefault(turn.kind, []).append(turn.seconds)
    for kind, seconds in times.items():
        mean = fmean(seconds)
        print(f"A knowledge-only {kind}: {mean * 1e3:.1f} ms, {mean / step:.1f} steps of env.run")

"""Plays with bad partners while the model is harmed: python benchmarks/faults.py [EPISODES]

It fails on any forfeit of ours, lost record or process left behind.
"""

from __future__ import annotations

import json
import logging
import os
import resource
import signal
import sys
import tempfile
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any

import psutil

from agents.model.process import ModelProcess, read_status
from agents.player import Player
from agents.settings import load_settings
from arena.models.presets import PRESETS
from arena.referee.environment import DirectGame, Limits
from arena.referee.episode import Reply
from arena.referee.playing import choose_keyword, play_episode
from arena.runs.records import read_records, recording
from arena.seats.in_process import OwnSeat
from finetune.random_model import at_toy_size, write_random_model

# Hangs are waited out, so the limits are short. Ours keep 60 s of overage in reserve.
_LIMITS = Limits(move=3, overage=80)
_LOAD_SECONDS = 40
_EPISODES_A_FAULT = 50
_PIECES = ["is it", *"a ' \" letter not or 🧩 \0 \ud800 <|im_end|> \n ?".split(" ")]


class BadPartner:
    def __init__(self, draw: Random) -> None:
        self._draw, self._kind = draw, draw.choice(["stuck", "garbled", "overlong"])
        self._stuck_on = draw.choice(["yes", "no"])

    def act(self, observation: dict[str, Any], config: dict[str, Any], seconds: float) -> Reply:
        if self._kind == "stuck":
            return Reply(self._stuck_on)
        text = " ".join(self._draw.choices(_PIECES, k=5 if self._kind == "garbled" else 2000))
        # Without a yes or a no it would forfeit itself, and end the test early.
        return Reply(f"{text} {self._draw.choice(['yes', 'no'])}")


def harm(process: ModelProcess, how: str, done: Counter[str]) -> None:
    if pid := process.pid:
        with suppress(ProcessLookupError):
            if how == "starved":
                resource.prlimit(pid, resource.RLIMIT_AS, (1, 1))
            else:
                os.kill(pid, signal.SIGKILL if how == "killed" else signal.SIGSTOP)
            done[how if read_status(process.folder) else f"{how} while loading"] += 1


def main(episodes: int) -> bool:
    logging.getLogger("twentyq").disabled = True
    faults, processes = Counter[str](), list[ModelProcess]()
    with tempfile.TemporaryDirectory() as scratch:
        model, out = Path(scratch, "model"), Path(scratch, "run")
        write_random_model(at_toy_size(PRESETS["llama-3.2-3b"].config), model)
        settings = load_settings({"model": str(model), "thinking_time": 0})
        with recording(out, {"kind": "faults"}) as append:
            for number in range(episodes):
                draw = Random(number)
                if number % _EPISODES_A_FAULT == 0:
                    # As in a new game on Kaggle, the seat has all its restarts again.
                    process = ModelProcess(str(model), "", Path(scratch), _LOAD_SECONDS)
                    processes.append(process)
                    own = OwnSeat(Player(settings, backend=process))
                    how = draw.choice(["killed", "hung", "starved"])
                    threading.Timer(draw.uniform(0, 15), harm, [process, how, faults]).start()
                seats = draw.sample([own, BadPartner(draw)], 2)
                episode = play_episode(
                    seats, choose_keyword(None, number), _LIMITS, referee=DirectGame
                )
                calls = sum(turn.reply.model_calls for turn in episode.turns)
                slowest = max(turn.seconds for turn in episode.turns)
                counts = {"forfeits": len(episode.forfeits), "fallbacks": episode.fallbacks}
                append(
                    {"id": str(number), "score": 0, **counts, "calls": calls, "slowest": slowest}
                )
        for process in processes:
            process.close()
        records = list(read_records(out))
    totals = {
        key: sum(record[key] for record in records) for key in ("forfeits", "fallbacks", "calls")
    }
    totals |= {
        "lost": episodes - len(records),
        "left": len(psutil.Process().children(recursive=True)),
    }
    slowest = max(record["slowest"] for record in records)
    print(json.dumps({"episodes": episodes, "faults": faults, **totals, "slowest_move": slowest}))
    return bool(totals["forfeits"] or totals["lost"] or totals["left"])


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 2000))

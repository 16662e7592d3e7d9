"""Trains on two cards, with a process for each, through accelerate."""

from __future__ import annotations

import json
import os
import socket
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

from agents import ROOT
from agents.model import ModelError
from agents.model.process import exit_with_owner
from finetune.packing import Row
from finetune.training import ROWS_A_STEP, Job, OnStep, train

_MARK = "twentyq "


def train_on_two(job: Job, on_step: OnStep) -> None:
    path, log = Path(job.folder, "job.json"), Path(job.folder, "launch.log")
    path.write_text(json.dumps(asdict(job)), encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = f"--multi_gpu --num_processes {ROWS_A_STEP} --main_process_port {port} --module"
    command = [sys.executable, "-m", "accelerate.commands.launch", *options.split()]
    paths = [str(ROOT), *filter(None, [os.environ.get("PYTHONPATH")])]
    problem = f"Training failed. Its output is in {log}."
    with (
        open(log, "wb") as errors,
        subprocess.Popen(
            [*command, "finetune.launch", path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
        ) as launcher,
    ):
        for line in launcher.stdout or ():
            match json.loads(line.removeprefix(_MARK)) if line.startswith(_MARK) else None:
                case [step, loss]:
                    on_step(step, loss)
                case str(message):
                    problem = message
    if launcher.returncode:
        raise ModelError(problem)


def _work(path: Path) -> None:
    def report(news: object) -> None:
        os.write(1, f"{_MARK}{json.dumps(news)}\n".encode())

    exit_with_owner()
    job = json.loads(path.read_bytes())
    try:
        train(Job(**job | {"rows": [Row(**row) for row in job["rows"]]}), lambda *n: report(n))
    except ModelError as error:
        report(str(error))
        raise


if __name__ == "__main__":
    _work(Path(sys.argv[1]))

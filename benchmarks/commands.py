"""Each command as a user runs it, at the usual size and at ten times that."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from random import Random

import numpy as np
from ratios import timed

from agents import ROOT
from agents.guesser.bayesian import BeliefGuesser
from agents.rules import GuesserView, Round
from agents.settings import CPU_STAND_IN, MODEL_VARIABLE, load_settings
from arena.records import read_records, read_setup, recording
from arena.seats import ProcessSeat
from keywords.base import KnowledgeBase, load_knowledge

_COMMANDS = """--help
eval --limit many
play --model none --seed 1
eval --model none --workers 2 --keywords many.txt --limit 250 --out usual
eval --model none --workers 2 --keywords many.txt --out tenfold
eval --model none --answers --out answers
compare usual tenfold
report usual --out usual.html
report huge --out huge.html
league --model none --workers 2 --out league
build --model none
validate submission.tar.gz
knowledge show kettle"""


def first_move() -> None:
    asking = {"turnType": "ask", "questions": [], "answers": [], "guesses": []}
    answering = asking | {"turnType": "answer", "keyword": "kettle"}
    for name, model, observations in (
        ("First move, while the model loads", CPU_STAND_IN["model"], [asking]),
        (
            "First answer about meaning, once the knowledge base is loaded",
            "none",
            [
                answering | {"questions": [q]}
                for q in ("Is it Agent Alpha?", "Is it good on a boat?")
            ],
        ),
    ):
        with tempfile.TemporaryDirectory() as scratch:
            environment = {**os.environ, MODEL_VARIABLE: str(model), "TMPDIR": scratch}
            with closing(ProcessSeat(ROOT / "main.py", environment, like_kaggle=True)) as seat:
                seat.wait_until_ready()
                for observation in observations:
                    seconds, reply = timed(lambda seen=observation: seat.act(seen, {}, 60))
        print(f"{name}: {seconds:.3f} s; fallback: {reply.fallback}")


def each_command() -> None:
    knowledge = load_knowledge()
    written = knowledge.words.texts[(knowledge.meanings > 0) & (knowledge.meanings < 30_000)]
    with tempfile.TemporaryDirectory() as scratch:
        words = Random(1).sample(sorted(set(written.tolist())), 2500)
        Path(scratch, "many.txt").write_text("\n".join(words), encoding="utf-8")
        for line in _COMMANDS.splitlines():
            if line.startswith("report huge"):
                _repeat(Path(scratch, "tenfold"), Path(scratch, "huge"), 4)
            command = [sys.executable, "-m", "twentyq", *line.split()]
            seconds, result = timed(
                lambda c=command: subprocess.run(c, cwd=scratch, capture_output=True)
            )
            print(f"twentyq {line}: {seconds:.2f} s, status {result.returncode}", flush=True)
        _open_in_a_browser(Path(scratch, "huge.html"))


def tenfold_vocabulary() -> None:
    usual = load_knowledge()
    # Nine more spellings of every word but the stems.
    copies = np.delete(np.arange(len(usual.words)), usual.stems)
    rows = np.concatenate([np.arange(len(usual.words)), *[copies] * 9])
    suffixes = np.repeat(
        [b"", *(b"%d" % n for n in range(9))], [len(usual.words), *[len(copies)] * 9]
    )
    columns = {name: np.char.add(usual.arrays[name][rows], suffixes) for name in ("texts", "keys")}
    columns |= {
        name: usual.arrays[name][rows] for name in ("meanings", "categories", "log_weights")
    }
    order = columns["texts"].argsort(kind="stable")
    arrays = {name: column[order] for name, column in columns.items()}
    arrays["stems"] = arrays["texts"].searchsorted(usual.arrays["texts"][usual.stems])
    for knowledge in (usual, KnowledgeBase(usual.arrays | arrays)):
        guesser, view, seconds = BeliefGuesser(knowledge, load_settings()), GuesserView(), []
        for number in range(20):
            asking, move = timed(lambda g=guesser, v=view: g.ask(v))
            view = GuesserView((*view.rounds, Round(move.text, number % 3 == 0)), view.guesses)
            guessing, move = timed(lambda g=guesser, v=view: g.guess(v))
            view = GuesserView(view.rounds, (*view.guesses, move.text))
            seconds += [asking, guessing]
        print(f"A move among {len(knowledge.words):,} spellings: {np.median(seconds) * 1e3:.0f} ms")


def _repeat(run: Path, out: Path, times: int) -> None:
    with recording(out, read_setup(run)) as append:
        for copy in range(times):
            for record in read_records(run):
                append(record | {"id": f"{record['id']} {copy}"})


def _open_in_a_browser(page: Path) -> None:
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        print("Opening the report: not run, since chromium is not installed.")
        return
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium).new_page()
        opening, _ = timed(lambda: tab.goto(page.as_uri()))
        games = tab.inner_text("#count").split()[-1]
        searching, _ = timed(lambda: tab.fill("#search", "kettle"))
    size = page.stat().st_size / 1e6
    print(
        f"A report of {games} games, {size:.1f} MB: "
        f"opens in {opening:.2f} s, searched in {searching:.2f} s"
    )

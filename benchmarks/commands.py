"""Each command as a user runs it, at the usual size and at ten times that.

Those that need a model get a toy one, or an endpoint that answers at once, so that the time is
twentyq's and not the model's.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

from huggingface_hub.constants import HF_HOME
from ratios import timed

from agents import ROOT
from arena.files.text import csv_lines
from arena.models.presets import PRESETS
from arena.referee.playing import RECORDED
from arena.runs.records import read_records, read_setup, recording
from finetune.random_model import at_toy_size, write_random_model
from keywords.base import load_knowledge

# Each with its usual size, if it has one. Later ones read what earlier ones wrote.
_WITHOUT_A_MODEL = {
    "--help": None,
    "eval --limit many": None,
    "settings": None,
    "play --model none --seed 1": None,
    "eval --model none --workers 2 --keywords {n}.txt --out games{n}": 250,
    "eval --model none --workers 2 --answers {n}.csv --out answers{n}": 500,
    "compare games{n} games{n}": 250,
    "calibrate --partner games{n} --out profile{n}.json": 250,
    "report copies{n} --out {n}.html": 1000,
    "replay episodes{n} --workers 2 --out replays{n}": 25,
    "league --model none --workers 2 --games {n} --out league{n}": 100,
    "build --model none": None,
    "validate submission.tar.gz": None,
    "knowledge show kettle": None,
    "knowledge check": None,
    "knowledge coverage {n}.txt": 250,
    "eval --model none --limit 1 --set keywords={n}.list --out own{n}": 10_000,
    "eval --model none --workers 2 --keywords 250.txt --set guesser=guesser.py": None,
}
_WITH_A_MODEL = {
    "calibrate --model toy": None,
    "finetune --model toy --steps {n} --out adapter{n}": 100,
    "build --model toy --adapter adapter100 --target current": None,
    "validate submission.tar.gz": None,
    "gpu-check llama-3.1-8b --toy": None,
    "knowledge label own{n} --model toy --all --limit {n}": 2,
}
_GAMES = {
    "games deduce --model belief --judge $MODEL --limit {n}": 10,
    "games spy --model $MODEL --limit {n}": 4,
    "games describe --model $MODEL --limit {n}": 4,
    "games undercover --model $MODEL --evolve --limit {n}": 3,
    "games tasks --model $MODEL --limit {n}": 8,
    "games roleplay --model $MODEL --limit {n}": 1,
}
# The second build differs from the first by one listed word.
_KNOWLEDGE = {"knowledge build mine": None, "knowledge build ./mine": None}


def without_a_model() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        _write_keywords_and_answers(scratch)
        shutil.copy(ROOT / "examples" / "guesser.py", scratch)
        for line in _time_each(_WITHOUT_A_MODEL, scratch):
            if line.startswith("compare"):
                _write_from_the_games(scratch)
        _open_in_a_browser(scratch / "10000.html")


def with_a_model() -> None:
    with tempfile.TemporaryDirectory() as name:
        write_random_model(at_toy_size(PRESETS["llama-3.2-3b"].config), Path(name, "toy"))
        list(_time_each(_WITH_A_MODEL, Path(name)))


def games() -> None:
    """A toy model never ends its reply, and a reply that is cut off has failed."""
    sys.path.append(str(ROOT / "tests"))
    from fake_endpoint import FakeEndpoint

    with tempfile.TemporaryDirectory() as name, FakeEndpoint() as server:
        server.reply = lambda request: f"It has mark {len(server.requests)}. Final answer: 1"
        server.top_logprobs = {"no": -0.5, "yes": -1.0, "A": -0.5, "B": -1.0, "3": -1.0}
        model = f"{server.url}#instant"
        list(_time_each({k.replace("$MODEL", model): n for k, n in _GAMES.items()}, Path(name)))


def building_knowledge() -> None:
    with tempfile.TemporaryDirectory() as name:
        (words := Path(name, "mine", "words.txt")).parent.mkdir()
        words.write_text("boom vang", encoding="utf-8")
        for _ in _time_each(_KNOWLEDGE, Path(name)):
            words.write_text("boom vang, flux capacitor", encoding="utf-8")


def _time_each(commands: dict[str, int | None], scratch: Path) -> Iterator[str]:
    """Yields each line once it has run. It starts with an empty cache, but for downloads."""
    environment = os.environ | {"XDG_CACHE_HOME": str(scratch / "cache"), "HF_HOME": HF_HOME}
    for line, usual in commands.items():
        for size in (usual, 10 * usual) if usual else (None,):
            arguments = line.format(n=size)
            command = [sys.executable, "-m", "twentyq", *arguments.split()]
            seconds, result = timed(
                lambda c=command: subprocess.run(
                    c, cwd=scratch, env=environment, capture_output=True, text=True
                )
            )
            if result.returncode != (2 if "many" in line else 0):
                sys.exit(f"twentyq {arguments} failed:\n{result.stdout}{result.stderr}")
            print(f"twentyq {arguments}: {seconds:.2f} s", flush=True)
        yield line


def _write_keywords_and_answers(scratch: Path) -> None:
    knowledge, draw = load_knowledge(), Random(1)
    is_written = (knowledge.meanings > 0) & (knowledge.meanings < len(knowledge.vectors))
    words = draw.sample(sorted(set(knowledge.words.texts[is_written].tolist())), 5000)
    for size in (250, 2500):
        (scratch / f"{size}.txt").write_text("\n".join(words[:size]), encoding="utf-8")
    for size in (10_000, 100_000):
        pairs = (f"{draw.choice(words)} {draw.choice(words).split()[-1]}" for _ in range(size))
        (scratch / f"{size}.list").write_text("\n".join(pairs), encoding="utf-8")
    for size in (500, 5000):
        rows = [
            [word, f"Does it go well with {draw.choice(words)}?", "no"] for word in words[:size]
        ]
        text = csv_lines([["keyword", "question", "answer"], *rows], ",")
        (scratch / f"{size}.csv").write_text(text, encoding="utf-8")


def _write_from_the_games(scratch: Path) -> None:
    """Larger runs, and episodes as Kaggle gives them."""
    games = list(read_records(run := scratch / "games2500"))
    for size in (1000, 10000):
        with recording(scratch / f"copies{size}", read_setup(run)) as append:
            for number in range(size):
                append(games[number % len(games)] | {"id": str(number)})
    for size in (25, 250):
        (folder := scratch / f"episodes{size}").mkdir()
        for number, game in enumerate(games[:size]):
            seen = {key: game[key] for key in ("keyword", "category", *RECORDED.values())}
            seat = {"observation": seen, "status": "DONE", "reward": game["score"]}
            episode = json.dumps({"steps": [[seat] * 4] * 61})
            (folder / f"{number}.json").write_text(episode, encoding="utf-8")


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

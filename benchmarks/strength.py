"""Measures the agent without a model: python benchmarks/strength.py [THINGS [PLACES]]"""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from arena.records import read_records
from arena.runs import SETS
from arena.simulated import SIMULATED


def measure(keywords: Path, *options: str) -> None:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "twentyq", "eval", "--model", "none", "--workers", "2"]
        command += ["--json", "--out", out, "--keywords", str(keywords), *options]
        result = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
        # Each round's times are those of its question, its answer and its guess.
        times = [
            s for r in read_records(Path(out)) for i, s in enumerate(r["seconds"]) if i % 3 != 1
        ]
    solved = "{:.1%} ({:.1%}–{:.1%})".format(result["solved"], *result["solved_interval"])
    reward = "{:.2f} ({:.2f}–{:.2f})".format(result["mean_reward"], *result["mean_reward_interval"])
    cells = keywords.stem, " ".join(options), result["games"], solved, reward, result["fallbacks"]
    print(
        "|",
        *(f"{cell} |" for cell in cells),
        f"{statistics.mean(times) * 1000:.1f} ms |",
        flush=True,
    )


if __name__ == "__main__":
    things, *places = [*map(Path, sys.argv[1:])] or [SETS / "things.txt"]
    print("| Keywords | Options | Games | Solved | Mean reward | Fallbacks | A guesser's move |")
    for partner in SIMULATED:
        measure(things, "--partner", partner)
    for partner in ("exact", "mixed"):
        measure(things, "--partner", partner, "--set", "handshake=never")
    measure(things, "--guesser", "bisection")
    for others in (*places, SETS / "people.txt"):
        measure(others, "--partner", "exact")

import json
import subprocess
import sys
import time
from math import pi
from random import Random

import pytest
from helpers import run_twentyq

from agents.spelling import parse
from arena.analysis.ratings import Ladder
from arena.runs.records import read_records


def league(out, *arguments):
    result = run_twentyq("league", "--model", "none", "--json", "--out", out, *arguments)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def moves(folder):
    return {r["id"]: [t["questions"] for t in r.get("teams", [r])] for r in read_records(folder)}


def test_ratings_find_the_order_of_skill_and_pair_near_equals():
    ladder, draw, names = Ladder(), Random(0), [str(n) for n in range(12)]
    spreads = []
    for _ in range(60):
        for seats in ladder.pair(names, 8, draw):
            assert len(set(seats)) == 4
            a, b, c, d = map(int, seats)
            ladder.add(
                seats, [5, 5, -1, -1] if a + b - c - d > draw.gauss(0, 2) else [-1, -1, 5, 5]
            )
            spreads.append(max(a, b, c, d) - min(a, b, c, d))
    order = [int(row["agent"]) for row in ladder.table()]
    assert all(abs(name - (11 - place)) <= 2 for place, name in enumerate(order))
    assert sum(spreads[-100:]) / 100 < 6, "four of twelve at random would span 7.8"


def test_a_tie_between_equals_changes_no_rating_and_a_forfeit_costs_only_its_author():
    ladder = Ladder()
    ladder.add("abcd", [-1, -1, -1, -1])
    assert [row["rating"] for row in ladder.table()] == pytest.approx([600] * 4, abs=1)
    ladder.add("abcd", [1, None, 1, 1])
    assert [(row["agent"], row["forfeited"]) for row in ladder.table() if row["rating"] < 600] == [
        ("b", 1)
    ]


@pytest.mark.slow
def test_a_league_validates_resumes_and_ignores_the_number_of_workers(tmp_path):
    (broken := tmp_path / "broken.py").write_text("def agent(obs, cfg):\n    return 1 / 0\n")
    agents = ["twentyq", "stuck", broken]
    whole = league(tmp_path / "whole", *agents, "--games", 8, "--workers", 2)
    assert "ZeroDivisionError" in whole["failed_validation"]["broken.py"]
    assert {row["agent"] for row in whole["ratings"]} == {"twentyq", "stuck", "bisection", "exact"}
    league(tmp_path / "parts", *agents, "--games", 3)
    assert league(tmp_path / "parts", *agents, "--games", 8)["ratings"] == whole["ratings"]
    assert moves(tmp_path / "parts") == moves(tmp_path / "whole")


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_plays_each_game_once(tmp_path):
    from distributed import LocalCluster

    options = ["--model", "none", "--partner", "exact", "--limit", "24"]
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        address = cluster.scheduler_address
        start = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny"]
        start += ["--host", "127.0.0.1", "--nthreads", "1", "--no-dashboard"]
        workers = [subprocess.Popen(start, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            cluster.wait_for_workers(2, 120)
            command = [sys.executable, "-m", "twentyq", "eval", *options, "--cluster", address]
            with subprocess.Popen([*command, "--out", tmp_path / "far"]) as run:
                while run.poll() is None and len(list(read_records(tmp_path / "far"))) < 4:
                    time.sleep(0.02)
                workers[0].kill()
                assert len(list(read_records(tmp_path / "far"))) < 24
            assert run.returncode == 0
            assert league(tmp_path / "league", "--games", 2, "--cluster", address)["games"] == 2
        finally:
            for worker in workers:
                with worker:
                    worker.kill()
    run_twentyq("eval", *options, "--out", tmp_path / "near")
    assert len(list(read_records(tmp_path / "far"))) == 24
    assert moves(tmp_path / "far") == moves(tmp_path / "near")


def test_a_win_moves_ratings_as_trueskill_does():
    ladder = Ladder()
    ladder.add("abcd", [5, 5, -1, -1])
    # TrueSkill's update for equal teams, less its small margin for draws.
    variance = 300**2 + 3**2
    total = 4 * (variance + 150**2)
    gain, sigma = (2 / pi / total) ** 0.5 * variance, variance * (1 - 2 / pi * variance / total)
    best = ladder.table()[0]
    assert best["rating"] - 600 == pytest.approx(gain, rel=0.01)
    assert best["sigma"] == pytest.approx(sigma**0.5, rel=0.002)


@pytest.mark.slow
def test_a_settings_file_is_an_entrant(tmp_path):
    (mine := tmp_path / "mine.toml").write_text('spelling = "never"')
    result = league(tmp_path / "run", mine, "--games", 1)
    assert "mine.toml" in {row["agent"] for row in result["ratings"]}
    asked = moves(tmp_path / "run")["validation of mine.toml"][0]
    assert not any(map(parse, asked))
    mine.write_text('spelling = "auto"')
    again = run_twentyq("league", mine, "--model", "none", "--out", tmp_path / "run")
    assert "other settings" in again.stderr

import csv
import json
import os
import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest
from helpers import ends_soon, run_twentyq

from arena import InputError
from arena.analysis.comparison import compare
from arena.referee.episode import Keyword
from arena.runs.records import read_records, recording


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def evaluate(options, status=0, **more):
    result = run_twentyq("eval", "--json", "--model", "none", *options.split(), **more)
    assert result.returncode == status, result.stderr
    return json.loads(result.stdout)


def games(folder):
    """Without the times."""
    return sorted(({**r, "seconds": None} for r in read_records(folder)), key=lambda r: r["id"])


@pytest.mark.slow
def test_accented_keywords_can_be_won(tmp_path):
    (tmp_path / "words.txt").write_text("café\npiñata\nrubik’s cube", encoding="utf-8")
    assert evaluate("--keywords words.txt --partner exact")["solved"] == 1
    assert Keyword("寿司").unaccented() == Keyword("寿司")


def test_a_run_that_produced_nothing_leaves_its_folder_free(tmp_path):
    with recording(tmp_path, {"kind": "games", "seed": 1}):
        pass
    with recording(tmp_path, {"kind": "games", "seed": 2}):
        (tmp_path / "sheet.csv").touch()
    with (
        pytest.raises(InputError, match="seed: 2 → 3"),
        recording(tmp_path, {"kind": "games", "seed": 3}),
    ):
        pass


def test_someone_elses_run_json_is_not_overwritten(tmp_path):
    (tmp_path / "run.json").write_text("{}")
    with pytest.raises(InputError, match="no valid run"), recording(tmp_path, {"kind": "games"}):
        pass
    assert (tmp_path / "run.json").read_text() == "{}"


@pytest.mark.slow
def test_a_run_that_was_cut_short_does_not_pass_for_whole(tmp_path):
    evaluate("--limit 3 --out run")
    assert compare(tmp_path / "run", tmp_path / "run")["unfinished"] == []
    records = tmp_path / "run" / "records.jsonl"
    records.write_bytes(records.read_bytes()[:-9])
    warning = "run is unfinished: it has 2 of 3 results."
    assert warning in run_twentyq("compare", "run", "run").stdout
    assert warning in run_twentyq("report", "run").stdout
    assert warning in (tmp_path / "report.html").read_text()


@pytest.mark.slow
def test_results_do_not_depend_on_the_workers(tmp_path):
    one = evaluate("--partner mixed --limit 12 --out one")
    two = evaluate("--partner mixed --limit 12 --out two --workers 2")
    assert one | {"out": ""} == two | {"out": ""}
    assert games(tmp_path / "one") == games(tmp_path / "two")
    assert (one["games"], one["fallbacks"], one["forfeits"]) == (12, 0, 0)
    for game in games(tmp_path / "one"):
        assert game["score"] in (0, 21 - len(game["guesses"]))


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes_and_loses_nothing(tmp_path, stop):
    options = "--guesser twentyq --limit 24 --workers 2 --out run"
    command = [sys.executable, "-m", "twentyq", "eval", "--model", "none", *options.split()]
    records = tmp_path / "run" / "records.jsonl"
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    # A job in the background would inherit a SIGINT that is ignored.
    interruptible = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, env=environment, preexec_fn=interruptible
    ) as run:
        while not (records.exists() and records.stat().st_size):
            assert run.poll() is None
            time.sleep(0.02)
        workers = psutil.Process(run.pid).children()
        run.send_signal(stop)
        assert b"Traceback" not in run.stderr.read()
    assert all(ends_soon(worker.pid) for worker in workers)
    kept = records.read_bytes()
    assert 0 < kept.count(b"\n") < 24
    records.write_bytes(kept + b'{"id": "cut off')
    assert evaluate(options)["games"] == 24
    assert records.read_bytes().startswith(kept)
    assert len({game["id"] for game in games(records.parent)}) == len(games(records.parent)) == 24


@pytest.mark.slow
def test_compare_pairs_the_games_and_other_settings_are_refused(tmp_path):
    ours = evaluate("--limit 20")
    baseline = evaluate("--limit 25 --guesser bisection --out baseline")
    assert ours["out"].startswith("runs/twentyq-field-")
    assert baseline["solved"] > 0.2
    result = json.loads(run_twentyq("compare", "baseline", ours["out"], "--json").stdout)
    assert (result["games"], result["unpaired"]) == (20, 5)
    assert result["mean_reward"]["b"] == ours["mean_reward"]
    gains = sum(game["b"] - game["a"] for game in result["changed"])
    assert result["mean_reward"]["difference"] == pytest.approx(gains / 20)
    assert "B is better" in run_twentyq("compare", "baseline", ours["out"]).stdout

    before = games(tmp_path / "baseline")
    refused = run_twentyq("eval", "--model", "none", "--out", "baseline")
    assert "other settings (guesser: bisection → twentyq)" in refused.stderr
    assert games(tmp_path / "baseline") == before


@pytest.mark.slow
def test_a_sheet_is_filled_round_by_round(tmp_path):
    (tmp_path / "words.txt").write_text("cup\n=hat")
    (tmp_path / "agent.py").write_text(
        "import random\n"
        "def agent(obs):\n"
        "    if obs.turnType == 'ask': return f'Is it {random.random()}?'\n"
        "    return 'x' if obs.answers != ['yes', 'yes'] else 'cup' \n"
    )
    options = "--keywords words.txt --guesser agent.py --partner sheet --out run"
    sheet = tmp_path / "run" / "sheet.csv"
    for ended, waiting, delimiter in ((0, 2, ","), (0, 2, ";"), (1, 1, ";")):
        summary = evaluate(options, status=3)
        assert (summary["games"], summary["unanswered"], summary["solved"]) == (
            ended,
            waiting,
            None,
        )
        with open(sheet, encoding="utf-8-sig", newline="") as file:
            rows = [[*row[:2], row[2] or "Yes"] for row in csv.reader(file, delimiter=delimiter)]
        with open(sheet, "w", newline="") as file:
            csv.writer(file, delimiter=";").writerows(rows)
    assert [row[0] for row in rows[1:]] == ["'=hat", "cup", "'=hat", "cup", "'=hat"]
    assert [game["score"] for game in games(tmp_path / "run")] == [19]


def test_kaggle_agents_forfeit_or_win_as_the_referee_says(tmp_path):
    (tmp_path / "words.txt").write_text("cup\nhat")
    (tmp_path / "asks.py").write_text("def agent(obs): return 1 / 0 if obs.step else 'Cup?'")
    summary = evaluate("--keywords words.txt --guesser asks.py")
    assert (summary["mean_reward"], summary["forfeits"]) == (10, 1)
    assert "ZeroDivisionError" in summary["first_mishap"]


@pytest.mark.slow
def test_a_person_can_answer(tmp_path):
    (tmp_path / "words.txt").write_text("qqq")
    evaluate("--keywords words.txt --partner person --out run", input="eh\ny\n" + "No\n" * 19)
    assert games(tmp_path / "run")[0]["answers"] == ["yes"] + ["no"] * 19


@pytest.mark.slow
def test_answerers_are_scored(tmp_path):
    (tmp_path / "yes.py").write_text("def agent(obs): return 'Yes!'")
    constant = evaluate("--answers --answerer yes.py")
    assert (constant["accuracy_on_yes"], constant["accuracy_on_no"]) == (1, 0)
    assert (constant["accuracy"], constant["answers"]) == (pytest.approx(0.5, abs=0.03), 600)
    assert evaluate("--answers")["accuracy_interval"][0] > 0.89


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("eval --guesser bisekt", "Choose from twentyq, prompted, bisection"),
        ("eval --partner broken.py", "not valid Python"),
        ("eval --keywords nowhere.txt", "Cannot read nowhere.txt"),
        ("eval --answers broken.py", "needs a header row"),
        ("compare . .", "no valid run.json"),
    ],
)
def test_bad_input_gets_one_line_before_any_model_loads(tmp_path, arguments, message):
    (tmp_path / "broken.py").write_text("def (")
    result = run_twentyq(*arguments.split())
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr

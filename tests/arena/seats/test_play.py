import json
import os
import subprocess
import sys
import time

import pytest
from helpers import SMALL_MODEL, ends_soon, run_twentyq, write_archive


@pytest.mark.slow
def test_play_shows_both_kinds_of_partner_with_a_real_model(tmp_path):
    options = f"--keyword giraffe --seed 1 --model {SMALL_MODEL} --set thinking_time=0.3"
    options += " --set weights.answerer=0.6 --set weights.guesser=0.3"
    result = run_twentyq("play", *options.split(), "--out", "game.json", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert "in alphabetical order?" in result.stdout
    assert "Guess: giraffe" in result.stdout
    assert "Fallbacks: 0" in result.stdout
    turns = json.loads((tmp_path / "game.json").read_text())["turns"]
    assert [turn["text"] for turn in turns[2:4]] == ["yes", "no"]
    used = {turn["kind"] for turn in turns if turn["reply"]["model_calls"]}
    assert used >= {"guess", "answer"}


def test_play_seats_a_file_a_folder_and_an_archive(tmp_path):
    def agent(word):
        main = "from agents import WORD\ndef agent(obs): print('noise'); return WORD"
        return {"main.py": main, "agents.py": f"WORD = {word!r}"}

    for folder, word in (("one", "\x1b[2J[red]no"), ("two", "yes")):
        (tmp_path / folder).mkdir()
        for name, text in agent(word).items():
            (tmp_path / folder / name).write_text(text)
    write_archive(tmp_path / "three.tar.gz", agent("third"))
    seats = "--guesser1 one/main.py --answerer1 two --guesser2 three.tar.gz --answerer2 one"
    result = run_twentyq("play", *seats.split(), cwd=tmp_path)
    assert "Neither team found" in result.stdout
    assert r"Guess: \x1b[2J[red]no" in result.stdout
    assert "Guess: third" in result.stdout
    assert "noise" not in result.stdout


def test_killing_the_runner_leaves_no_seat_behind(tmp_path):
    source = "import os\ndef agent(obs):\n    os.mkdir(f'pid{os.getpid()}')\n    while True: pass"
    (tmp_path / "main.py").write_text(source)
    command = [sys.executable, "-m", "twentyq", "play", "--model", "none", "--guesser1", "."]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as runner:
        while not (found := list(tmp_path.glob("pid*"))):
            assert runner.poll() is None
            time.sleep(0.1)
        runner.kill()
    assert ends_soon(int(found[0].name.removeprefix("pid")))


@pytest.mark.slow
def test_a_simulated_partner_takes_an_answerers_seat_only():
    arguments = ["play", "--model", "none", "--keyword", "kettle", "--seed", 1]
    played = run_twentyq(*arguments, "--answerer1", "stuck", "--answerer2", "alpha-no")
    assert "Team 2 wins" in played.stdout
    assert '"field" only answers' in run_twentyq(*arguments, "--guesser1", "field").stderr


def test_play_explains_a_byte_order_mark_and_needs_no_torch(tmp_path):
    (tmp_path / "main.py").write_text("def agent(obs, cfg): return 'no'", encoding="utf-8-sig")
    timing_imports = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    result = run_twentyq("play", "--model", "none", "--guesser1", tmp_path, env=timing_imports)
    assert "starts with a byte-order mark" in result.stdout
    assert " numpy" in result.stderr
    assert " torch" not in result.stderr

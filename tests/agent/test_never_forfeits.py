"""main.py, with a real model process that is killed, hung, starved or broken."""

import math
import os
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing

import psutil
import pytest
from helpers import ends_soon, load_main, observation

from agents import ROOT, player
from agents.model import ModelError
from agents.model.process import ModelProcess, read_status
from arena.seats.process import read_report
from keywords.matching import is_match

QUESTION = observation("answer", ["Is it an animal?"], keyword="zebra")
HURRIED = {**QUESTION, "remainingOverageTime": 0}, {"actTimeout": 2}


@pytest.fixture
def seat(monkeypatch, capsys):
    """A function from a model's name to main.py's agent, which also returns each move's report."""
    names = []

    def start(model):
        monkeypatch.setenv("TWENTYQ_MODEL", str(model))
        agent = load_main()

        def move(*arguments):
            return agent(*arguments), read_report(capsys.readouterr().out)

        if model != "none":
            move.process = player._started_process(str(model), "", None)
            names.append(move.process)
        return move

    yield start
    for process in names:
        process.close()
    player._started_process.cache_clear()


def test_a_hang_and_a_kill_each_cost_one_move(seat, tiny_model, caplog):
    move = seat(tiny_model("llama3.1"))
    assert move(QUESTION)[1]["model_calls"] == 1

    hung = move.process.pid
    os.kill(hung, signal.SIGSTOP)
    answer, report = move(*HURRIED)
    assert answer == "yes"
    assert "no reply" in report["fallback"]
    assert ends_soon(hung)
    assert move(QUESTION)[1] == {"model_calls": 1, "fallback": None, "leaders": ()}

    doomed = move.process.pid
    os.kill(doomed, signal.SIGSTOP)
    threading.Timer(0.5, os.kill, [doomed, signal.SIGKILL]).start()
    answer, report = move(QUESTION)
    assert answer == "yes"
    assert "died" in report["fallback"]
    assert move(QUESTION)[1]["model_calls"] == 1
    assert caplog.text.count("Playing a fallback move") == 2


def test_a_move_does_not_wait_for_a_model_that_it_does_not_need(seat, tiny_model):
    move = seat(tiny_model("llama3.1"))
    os.kill(move.process.pid, signal.SIGSTOP)
    assert move(observation("ask"))[1]["fallback"] is None
    spelling = observation("answer", ["Is it Agent Alpha?"], keyword="zebra")
    assert move(spelling) == ("yes", {"model_calls": 0, "fallback": None, "leaders": ()})
    assert "still loading" in move(*HURRIED)[1]["fallback"]
    assert read_status(move.process.folder) == {}


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_running_out_of_memory_replaces_the_process(seat, tiny_model):
    move = seat(tiny_model("gemma2"))
    move(QUESTION)
    starved = psutil.Process(move.process.pid)
    starved.rlimit(psutil.RLIMIT_AS, (1 << 20, 1 << 20))
    long_question = observation("answer", ["Is it " + "7 " * 370], keyword="zebra")
    answer, report = move(long_question)
    assert answer in ("yes", "no")
    assert report["fallback"]
    assert ends_soon(starved.pid)


def test_nan_weights_are_never_consulted(seat, tiny_model, tmp_path):
    from safetensors.torch import load_file, save_file

    folder = shutil.copytree(tiny_model("llama3.1"), tmp_path / "model")
    weights = load_file(tiny_model("llama3.1") / "model.safetensors")
    weights["model.norm.weight"] = weights["model.norm.weight"] * float("nan")
    save_file(weights, folder / "model.safetensors")
    answer, report = seat(folder)(QUESTION)
    assert answer == "yes"
    assert "NaN" in report["fallback"]


@pytest.mark.slow
def test_with_a_missing_model_each_fallback_is_counted(monkeypatch, capsys):
    monkeypatch.setenv("TWENTYQ_MODEL", "/no/such/model")
    agent = load_main()
    assert [agent(QUESTION) for _ in range(3)] == ["yes"] * 3
    assert '"fallbacks": 3' in capsys.readouterr().out


def test_a_process_that_keeps_dying_is_given_up(seat, tiny_model):
    move = seat(tiny_model("llama3.1"))
    for _ in range(4):
        move.process.start()
        os.kill(pid := move.process.pid, signal.SIGKILL)
        assert ends_soon(pid)
    assert "giving it up" in move(QUESTION)[1]["fallback"]


def test_seats_share_a_process_that_ends_with_its_owner(tiny_model, tmp_path):
    model = str(tiny_model("llama3.1"))
    code = (
        "import pathlib, sys; from agents.model.process import ModelProcess\n"
        "p = ModelProcess(sys.argv[1], '', pathlib.Path(sys.argv[2])); p.start()\n"
        "print(p.pid, flush=True); input()"
    )
    command = [sys.executable, "-c", code, model, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as owner:
        pid = int(owner.stdout.readline())
        guest = ModelProcess(model, "", tmp_path)
        guest.start()
        assert guest.pid == pid
        owner.kill()
    assert ends_soon(pid)


def test_any_observation_gets_a_legal_move(seat):
    move, draw = seat("none"), random.Random(0)
    texts = ["", " ", "🧩" * 900, "\x00", "\ud800", '"', "yes", "no", "the", "Is it Agent Alpha?"]
    junk = [None, 7, {}, [None], [[]], *texts]
    for _ in range(300):
        turn = draw.choice(["ask", "guess", "answer"])
        lists = [draw.choices(texts, k=draw.choice([0, 1, 3, 25])) for _ in range(3)]
        seen = observation(turn, *lists, keyword=draw.choice(texts))
        if draw.random() < 0.5:
            seen[draw.choice(list(seen)[1:])] = draw.choice(junk)
        text, _ = move(seen, draw.choice([None, {}, {"actTimeout": None}]))
        if turn == "answer":
            assert text in ("yes", "no")
        else:
            assert 0 < len(text) <= (750 if turn == "ask" else 100)
    assert move(None)[0] == "no"


def test_main_alone_plays_twenty_different_guesses(tmp_path):
    from contextlib import closing

    from arena.seats.process import ProcessSeat

    main = shutil.copy(ROOT / "main.py", tmp_path)
    guesses = []
    with closing(ProcessSeat(main, os.environ)) as alone:
        for _ in range(20):
            reply = alone.act(observation("guess", guesses=guesses), {}, 60)
            assert "No module named 'agents'" in reply.fallback
            assert not any(is_match(reply.action, earlier) for earlier in guesses)
            guesses.append(reply.action)


def test_the_wait_for_a_model_leaves_overage_in_reserve():
    from agents.model.timed import TimedModel

    class Recorder:
        def wait(self, deadline):
            self.deadline = deadline

        def call(self, method, arguments, timeout):
            self.timeout = timeout
            return []

    process, now = Recorder(), time.monotonic()
    TimedModel(process, now, limit=60, overage=300).choose(["?"], ["yes"], 20)
    assert now + 200 < process.deadline < now + 300
    assert process.timeout < 60


def test_a_process_that_hangs_while_loading_is_replaced(tiny_model, tmp_path):
    with closing(
        ModelProcess(str(tiny_model("llama3.1")), "", tmp_path, load_seconds=0.2)
    ) as model:
        model.start()
        os.kill(hung := model.pid, signal.SIGSTOP)
        with pytest.raises(ModelError, match="did not load in"):
            model.wait(math.inf)
        assert ends_soon(hung)
        model.start()
        assert model.pid not in (hung, None)

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, closing

import pytest
from helpers import SMALL_MODEL, ends_soon, kaggle, run_twentyq, write_archive

from arena.referee.environment import Limits
from arena.referee.episode import Keyword, Reply
from arena.referee.playing import play_episode
from arena.seats.process import ProcessSeat


def scripted(ask="Is it red?", guess="moon", answer="no"):
    return lambda obs: {"ask": ask, "guess": guess, "answer": answer}[obs["turnType"]]


class FunctionSeat:
    def __init__(self, function):
        self.function = function

    def act(self, observation, config, seconds):
        return Reply(self.function(observation))


def episode_with(tmp_path, seat, source, limits=Limits()):
    """One agent in a real process, among harmless ones."""
    (main := tmp_path / "main.py").write_text(source)
    seats = [FunctionSeat(scripted()) for _ in range(4)]
    with ExitStack() as stack:
        seats[seat] = stack.enter_context(closing(ProcessSeat(main, os.environ)))
        seats[seat].wait_until_ready()
        return play_episode(seats, Keyword("zebra"), limits)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {0: scripted(guess="The Zebras!")},
        {0: scripted(guess="zebra"), 2: scripted(guess="quagga")},
        {1: scripted(answer="maybe")},
        {3: scripted(answer="No, it has eyes")},
        {2: scripted(ask="")},
        {0: scripted(guess=7)},
        {0: scripted(ask="?" * 900, guess="x" * 200)},
    ],
)
def test_results_are_those_of_env_run(changes, monkeypatch):
    referee = kaggle().envs.llm_20_questions.llm_20_questions
    monkeypatch.setattr(referee, "keyword", "zebra")
    monkeypatch.setattr(referee, "alts", ["quagga"])
    agents = [changes.get(seat, scripted()) for seat in range(4)]
    episode = play_episode([*map(FunctionSeat, agents)], Keyword("zebra", alts=("quagga",)))
    final = kaggle().make("llm_20_questions").run(agents)[-1]
    assert episode.rewards == [state.reward for state in final]
    assert episode.statuses == [state.status for state in final]
    for seat, kind, name in ((0, "ask", "questions"), (3, "answer", "answers")):
        played = [t.text for t in episode.turns if (t.seat, t.kind) == (seat, kind) and t.text]
        assert played == final[seat].observation[name]


def test_each_episode_has_its_own_keyword():
    seats = [FunctionSeat(scripted(guess=guess)) for guess in ("sun", "", "moon", "")]
    assert [play_episode(seats, Keyword(k)).winners for k in ("sun", "moon")] == [[1], [2]]


@pytest.mark.parametrize("team", [1, 2])
def test_asking_the_bare_keyword_is_a_recorded_win(tmp_path, team):
    episode = episode_with(tmp_path, 2 * team - 2, "def agent(obs): return 'Zebra?'")
    assert episode.outcome == f"Team {team} wins in round 1, by asking the bare keyword."
    assert episode.rewards[2 * team - 2] == 20


@pytest.mark.parametrize("seat", [0, 3])
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import sys; sys.exit(3)", "SystemExit"),
        ("import os; os._exit(3)", "exiting (status 3)"),
        ("import os; os.kill(os.getpid(), 11)", "Segmentation fault"),
        ("return None", "returned None"),
        ("return b'yes'", "returned ['bytes']"),
    ],
)
def test_a_failing_agent_forfeits(tmp_path, seat, body, cause):
    episode = episode_with(tmp_path, seat, f"def agent(obs): {body}")
    assert list(episode.forfeits) == [seat]
    assert cause in episode.outcome
    assert episode.rewards == [None if index == seat else 1 for index in range(4)]


@pytest.mark.slow
def test_a_hung_agent_is_stopped_with_its_children(tmp_path):
    source = (
        "import subprocess\n"
        "def agent(obs):\n"
        "    print(subprocess.Popen(['sleep', '600']).pid, flush=True)\n"
        "    while True: pass\n"
    )
    episode = episode_with(tmp_path, 0, source, Limits(move=1, overage=1))
    assert episode.statuses[0] == "TIMEOUT"
    assert ends_soon(int(episode.turns[0].reply.log))


@pytest.mark.slow
def test_slow_moves_drain_the_overage(tmp_path):
    source = "import time\ndef agent(obs): time.sleep(0.6); return 'no'"
    episode = episode_with(tmp_path, 1, source, Limits(move=0.1, overage=1.8))
    assert "ran out of time" in episode.forfeits[1]
    assert 2 <= episode.turns[-1].round <= 4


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

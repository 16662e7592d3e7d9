import os
from contextlib import ExitStack, closing

import pytest
from helpers import ends_soon, kaggle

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

import random

import pytest
from helpers import kaggle

from arena.referee.environment import DirectGame
from arena.referee.episode import Keyword, Reply
from arena.referee.playing import play_episode


class Erratic:
    """Mostly legal, and a function of the observation, so that both referees see the same moves."""

    def __init__(self, seed):
        self.seed = seed

    def move(self, obs):
        draw = random.Random(f"{self.seed}{obs['step']}{obs['questions']}{obs['keyword']}")
        if draw.random() < 0.006:
            return draw.choice([None, "", 5, "maybe", ValueError()])
        options = {"ask": ["Red?", "x" * 800], "answer": ["Yes", "no", "eyes"]}
        return draw.choice(
            options.get(obs["turnType"], ["Zebras", "quagga", *"abcdefghijklmnopqrstuvw"])
        )

    def act(self, obs, config, seconds):
        move = self.move(obs)
        return Reply(error="failed") if isinstance(move, Exception) else Reply(move)


def as_function(seat):
    return lambda obs: seat.move(obs)


@pytest.mark.slow
def test_the_direct_referee_gives_the_results_of_env_run(monkeypatch):
    referee = kaggle().envs.llm_20_questions.llm_20_questions
    monkeypatch.setattr(referee, "keyword", "zebra")
    monkeypatch.setattr(referee, "alts", ["quagga"])
    endings = set()
    for game in range(60):
        seats = [Erratic(f"{game}:{seat}") for seat in range(4)]
        agents = list(map(as_function, seats))
        final = kaggle().make("llm_20_questions").run(agents)[-1]
        episode = play_episode(seats, Keyword("zebra", alts=("quagga",)), referee=DirectGame)
        assert episode.rewards == [state.reward for state in final]
        assert episode.statuses == [state.status for state in final]
        asked = [t.text for t in episode.turns if (t.seat, t.kind) == (2, "ask") and t.text]
        assert asked == final[2].observation.questions
        endings.add((bool(episode.forfeits), len(episode.winners)))
    assert endings >= {(True, 0), (False, 1)}

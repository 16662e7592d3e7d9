"""Seeded games with each simulated partner. Each floor is within three games of the score."""

from functools import cache

import pytest

from agents.player import Player
from arena.analysis.scores import summarize_games
from arena.files.keyword_files import read_keywords
from arena.referee.environment import DirectGame
from arena.referee.playing import play_episode
from arena.runs.jobs import team_record, with_category
from arena.runs.run import SETS
from arena.seats.answerers import Answering, simulated
from arena.seats.in_process import Bisection, OwnSeat
from arena.seats.openings import RememberingOpenings
from arena.seats.simulated import SIMULATED

# Partner: (games, solved, mean reward).
FLOORS = {
    "field": (20, 0.6, 6.3),
    "speller": (20, 1.0, 11.3),
    "alpha-model": (20, 1.0, 11.3),
    "alpha-no": (20, 1.0, 11.3),
    "alpha-yes": (20, 1.0, 11.3),
    "leans-yes": (40, 0.52, 3.8),
    "leans-no": (40, 0.52, 3.7),
    "yes-friend": (40, 0.27, 1.3),
    "mixed": (20, 0.5, 5.5),
    "exact": (20, 1.0, 11.3),
    "shaky": (20, 0.85, 8.4),
    "plain": (20, 0.3, 2.3),
}


@pytest.fixture(scope="module")
def guesser(settings):
    return RememberingOpenings(OwnSeat(Player(settings)))


@cache
def keywords():
    return read_keywords(SETS / "things.txt")[::6]


def strength(guesser, partner_for, games):
    episodes = (
        play_episode([guesser, partner_for(k.text)], with_category(k), referee=DirectGame)
        for k in keywords()[:games]
    )
    summary = summarize_games(team_record(episode, 0) for episode in episodes)
    assert (summary["fallbacks"], summary["forfeits"]) == (0, 0)
    return summary["solved"], summary["mean_reward"]


def test_every_partner_that_can_be_beaten_has_a_floor():
    assert SIMULATED.keys() - FLOORS.keys() == {"stuck", "false-friend"}


@pytest.mark.slow
@pytest.mark.parametrize("partner", FLOORS)
def test_strength_with(guesser, partner):
    games, least_solved, least_reward = FLOORS[partner]
    solved, reward = strength(guesser, lambda seed: simulated(partner, seed), games)
    assert solved >= least_solved
    assert reward >= least_reward


@pytest.mark.slow
def test_a_partner_that_reads_only_order_is_beaten_as_often_as_by_bisection_and_sooner(guesser):
    def order_only(view):
        if "precede" in view.question:
            return view.keyword.lower() < view.question.split('"')[1]
        return "Agent Alpha" in view.question

    (solved, reward), (their_solved, their_reward) = (
        strength(seat, lambda seed: Answering(order_only), 20) for seat in (guesser, Bisection())
    )
    assert solved >= their_solved > 0.8
    assert reward > their_reward + 2

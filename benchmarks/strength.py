"""Measures the guesser without a model: python benchmarks/strength.py [THINGS [PLACES]]

The games are those of `twentyq eval --model none`, without their reviews.
"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

from agents.player import Player
from agents.rules import GuesserView
from agents.settings import load_settings
from arena.analysis.scores import summarize_games
from arena.files.keyword_files import read_keywords
from arena.referee.environment import DirectGame
from arena.referee.episode import Reply
from arena.referee.playing import play_episode
from arena.runs.jobs import game_id, team_record, with_category
from arena.runs.run import SETS
from arena.seats.answerers import simulated
from arena.seats.in_process import Bisection, OwnSeat
from arena.seats.process import Seat
from arena.seats.simulated import SIMULATED


class Remembering:
    """Partners that answer alike lead to the same games, whose moves need be found only once."""

    def __init__(self, guesser: Seat) -> None:
        self._guesser, self._moves = guesser, dict[GuesserView, Reply]()

    def act(self, observation: dict[str, Any], config: dict[str, Any], seconds: float) -> Reply:
        if (view := GuesserView.of(observation)) not in self._moves:
            self._moves[view] = self._guesser.act(observation, config, seconds)
        return self._moves[view]


def cells(guesser: Seat, partner: str, keywords: Path) -> list[str]:
    games = []
    for keyword in read_keywords(keywords):
        seats = [guesser, simulated(partner, f"0:{game_id(keyword)}")]
        games.append(
            team_record(play_episode(seats, with_category(keyword), referee=DirectGame), 0)
        )
    result = summarize_games(games)
    if result["fallbacks"] or result["forfeits"]:
        sys.exit(f"A move fell back or forfeited with {partner}: {result}")
    return [
        "{:.1%} ({:.1%}–{:.1%})".format(result["solved"], *result["solved_interval"]),
        "{:.2f} ({:.2f}–{:.2f})".format(result["mean_reward"], *result["mean_reward_interval"]),
    ]


if __name__ == "__main__":
    things, *places = [*map(Path, sys.argv[1:])] or [SETS / "things.txt"]
    guessers = [
        Remembering(OwnSeat(Player(load_settings({"model": "none"})))),
        Remembering(Bisection()),
    ]
    rows = [(things, partner) for partner in SIMULATED]
    rows += [(others, "alpha-model") for others in (*places, SETS / "people.txt")]
    print("| Keywords | Partner | Solved | Mean reward | Bisection: solved | Mean reward |")
    for keywords, partner in rows:
        figures = [cell for guesser in guessers for cell in cells(guesser, partner, keywords)]
        print("|", " | ".join([keywords.stem, partner, *figures]), "|", flush=True)

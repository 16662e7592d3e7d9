"""Plays with a real model as the partner: python benchmarks/real_partner.py MODEL KEYWORDS GAMES

The model gets each question as it was asked, in a prompt that was not used to measure a profile or
to choose a wording.
KEY=VALUE after these sets a setting, such as profile=my.json.
"""

from __future__ import annotations

import sys
from dataclasses import replace
from pathlib import Path

from agents.model import NO_HURRY
from agents.player import Player
from agents.rules import AnswererView
from arena.analysis.scores import summarize_games
from arena.files.keyword_files import read_keywords
from arena.referee.environment import DirectGame, Limits
from arena.referee.playing import play_episode
from arena.runs.jobs import game_id, team_record, with_category
from arena.runs.run import sample
from arena.seats.answerers import Answering
from arena.seats.in_process import OwnSeat
from twentyq.settings import downloaded, open_model, resolve

PROMPT = (
    "Let's play 20 Questions. I am the guesser, and your keyword is '{keyword}'. Say yes or no.\n"
    "My question: {question}"
)

if __name__ == "__main__":
    name, keywords, count, *assignments = sys.argv[1:]
    settings = resolve(None, assignments, name, local=True)
    model = open_model(downloaded(settings, print, announce=False, calibrated=False))

    def says_yes(view: AnswererView) -> bool:
        prompt = PROMPT.format(keyword=view.keyword, question=view.question)
        return model.choose([prompt], ("yes", "no"), NO_HURRY)[0][0] > 0.5

    seats = [OwnSeat(Player(replace(settings, model="none"))), Answering(says_yes)]
    chosen = sample({game_id(k): k for k in read_keywords(Path(keywords))}, 0, int(count))
    games = []
    for keyword in map(with_category, chosen.values()):
        episode = play_episode(seats, keyword, Limits(overage=NO_HURRY), referee=DirectGame)
        games.append(team_record(episode, 0))
        print(len(games), keyword.text, games[-1]["score"], flush=True)
    print(summarize_games(games))

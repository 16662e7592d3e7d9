"""What a model adds to the guesser: python benchmarks/model_as_guesser.py MODEL RUN GAMES PACE

It replays the games of an evaluation. In rounds 12 and 20 of those that were still open, it takes
the keyword's rank and the guess, with the model and without. PACE is the judgements a second to
plan for, whatever this machine's is. KEY=VALUE after these sets a setting: weights.guesser=0.5.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from agents.counsel import Counsel
from agents.guesser.advice import Adviser
from agents.guesser.belief import Belief
from agents.guesser.candidates import Candidates
from agents.model import NO_HURRY, LanguageModel, Prompt, Writing
from agents.rules import GuesserView, Round
from arena.analysis.scores import paired
from arena.models.cache import CachedModel
from arena.runs.hashes import fingerprint
from arena.runs.records import read_games
from arena.runs.run import sample
from keywords.base import load_knowledge
from keywords.matching import is_match
from prompts import Prompts
from twentyq.settings import downloaded, open_model, resolve

ROUNDS = (12, 20)
LAST_RANK = 1024


@dataclass(frozen=True)
class Unhurried:
    model: LanguageModel

    def choose(self, prompts: Sequence[Prompt], choices: Sequence[str], seconds: float) -> list:
        return self.model.choose(prompts, choices, NO_HURRY)

    def generate(self, writing: Writing, seconds: float) -> str:
        return self.model.generate(writing, NO_HURRY)


def rank(candidates: Candidates, keyword: str) -> int:
    leaders = enumerate(candidates.leaders(LAST_RANK), 1)
    return next((place for place, (text, _) in leaders if is_match(text, keyword)), LAST_RANK)


if __name__ == "__main__":
    name, run, count, pace, *assignments = sys.argv[1:]
    settings = downloaded(resolve(None, assignments, name, local=True), print, announce=False)
    model = CachedModel(f"{fingerprint(settings.model, '')} unhurried", open_model(settings))
    counsel = Counsel(Unhurried(model), Prompts(settings.prompts), settings, float(pace))
    belief = Belief(load_knowledge(settings.knowledge), settings)
    games = {game["keyword"]: game for game in read_games(Path(run))}
    ranks: dict[int, list[tuple[int, int]]] = {number: [] for number in ROUNDS}
    for keyword, game in sample(games, 0, int(count)).items():
        answers = (answer == "yes" for answer in game["answers"])
        rounds = tuple(map(Round, game["questions"], answers))
        for number in (number for number in ROUNDS if number <= len(rounds)):
            view = GuesserView(rounds[:number], tuple(game["guesses"][: number - 1]))
            both = belief.shortlist(view), Adviser(belief).advised(view, counsel)
            ranks[number].append((rank(both[0], keyword), rank(both[1], keyword)))
            print(keyword, number, *ranks[number][-1], flush=True)
    for number, pairs in ranks.items():
        bits = ([math.log2(place) for place in side] for side in zip(*pairs, strict=True))
        wins = ([place == 1 for place in side] for side in zip(*pairs, strict=True))
        print(f"Round {number}, {len(pairs)} games, at a weight of {settings.weight('guesser')}")
        print(paired("log2 of the rank", *bits, math.log2(LAST_RANK)), paired("won", *wins, 1))

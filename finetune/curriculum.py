"""Draws lessons from the knowledge base, without end and the same for the same seed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from random import Random

import numpy as np

from agents.guesser.bayesian import BeliefGuesser
from agents.rules import GuesserView, Round
from agents.settings import Settings
from arena.models.examples import Example, read_games, read_sketches
from finetune.lessons import Lesson, answering, from_dialogue, is_held_out
from keywords.base import load_knowledge
from prompts import Prompts

# These are all chosen. The lessons are about so many of the likeliest keywords.
_KEYWORDS = 4000
# A keyword gets as many yeses as noes of each sort, up to this number.
_PER_SIDE = 3
# A cell whose chance of a yes is between these is not taught.
_CLEAR_YES, _CLEAR_NO = 0.8, 0.1


class Curriculum:
    """Of the keywords for training, or else of those that are held out."""

    def __init__(self, settings: Settings, seed: int, held_out: bool = False) -> None:
        self._settings, self._prompts = settings, Prompts(settings.prompts)
        self._knowledge = knowledge = load_knowledge(settings.knowledge)
        self._seed, self._held_out = seed, held_out
        # One name for each meaning, so that no synonym falls on the other side of the split.
        words = [
            word
            for word in knowledge.likeliest_labelled(settings.keyword_mix, _KEYWORDS)
            if is_held_out(str(knowledge.words.texts[word])) == held_out
        ]
        self._keywords: list[str] = knowledge.words.texts[words].tolist()
        self._table = knowledge.answers(knowledge.meanings[words])

    def answers(self) -> Iterator[list[Lesson]]:
        """Sketches, the bank's wordings and games in turn, each with as many yeses as noes."""
        draw = Random(f"{self._seed}:answers")
        sketches = [
            [example for example in group if is_held_out(example.keyword) == self._held_out]
            for group in read_sketches()
        ]
        draw.shuffle(sketches)
        games = [game for game in read_games() if is_held_out(game[0].keyword) == self._held_out]
        draw.shuffle(games)
        wordings = self._knowledge.lines("wordings")
        for number, sketch in enumerate(cycle(sketches)):
            if sketch:
                yeses, noes = ([e.keyword for e in sketch if e.yes == yes] for yes in (True, False))
                yield self._balanced(sketch[0].question, yeses, noes, draw)
            yield self._from_game(games[number % len(games)], draw)
            if number % 2:
                index = draw.randrange(len(wordings))
                chances = self._table[:, self._knowledge.arrays["wording_questions"][index]]
                sides = [
                    [self._keywords[row] for row in np.flatnonzero(side)]
                    for side in (chances > _CLEAR_YES, chances < _CLEAR_NO)
                ]
                yeses, noes = sides[:: self._knowledge.arrays["wording_signs"][index]]
                yield self._balanced(wordings[index], yeses, noes, draw)

    def dialogues(self) -> Iterator[list[Lesson]]:
        """From games about meaning that the belief plays against the table."""
        draw = Random(f"{self._seed}:dialogues")
        guesser = BeliefGuesser(self._knowledge, replace(self._settings, spelling="never"))
        columns = guesser.belief.partners.columns
        while True:
            row, view = draw.randrange(len(self._keywords)), GuesserView()
            for _ in range(draw.randint(6, 13)):
                question = guesser.ask(view).text
                yes = bool(self._table[row, columns[question]] > 0.5)
                view = GuesserView((*view.rounds, Round(question, yes)))
            leaders = [text for text, _ in guesser.leaders(view, 12)]
            question = guesser.ask(view).text
            yield list(from_dialogue(self._prompts, self._keywords[row], view, question, leaders))

    def _from_game(self, game: list[Example], draw: Random) -> list[Lesson]:
        sides = [[example for example in game if example.yes == yes] for yes in (True, False)]
        count = min(_PER_SIDE, *map(len, sides))
        return [answering(self._prompts, *e) for side in sides for e in draw.sample(side, count)]

    def _balanced(
        self, question: str, yeses: list[str], noes: list[str], draw: Random
    ) -> list[Lesson]:
        count = min(_PER_SIDE, len(yeses), len(noes))
        return [
            answering(self._prompts, keyword, question, yes)
            for side, yes in ((yeses, True), (noes, False))
            for keyword in draw.sample(side, count)
        ]

"""The questions that a model is profiled on. They are as hard as those of a game."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from agents.guesser.bayesian import BeliefGuesser
from agents.guesser.forms import ABOUT_THE_KEYWORD, Form, Rates
from agents.guesser.profile import Profile
from agents.guesser.splits import Split, worded
from agents.rules import GuesserView, Round
from agents.settings import Settings
from agents.spelling import LastWordIn, OneOf, Precedes, StartsWith
from arena import Track, untracked
from keywords.base import load_knowledge
from keywords.words import Array, largest

# These numbers are all chosen.
_KEYWORDS = 4000
_CLEAR_YES, _CLEAR_NO = 0.8, 0.1
# Games to play for each question that is wanted.
_GAMES = 1.5
# Past this round, a game with a language model is mostly lists.
_ROUNDS_OF_MEANING = 12
# Lists are drawn from so many words like the keyword, as a game's leaders are.
_NEIGHBOURS, _LIST_NEIGHBOURS = 300, 100
_LIST_LENGTHS = (5, 20, 40)
_LETTERS_IN_A_SET = 5
# So that which questions are measured does not depend on any earlier measurement.
_BLANK = Profile(dict.fromkeys(ABOUT_THE_KEYWORD, Rates(0.9, 0.25)))


class Trial(NamedTuple):
    keyword: str
    question: str
    truth: bool

    @property
    def id(self) -> str:
        return f"{self.keyword}\t{self.question}"


class Trials:
    """They come in pairs, a yes and a no, and asking for more pairs only adds to them."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.knowledge = knowledge = load_knowledge(settings.knowledge)
        words = knowledge.likeliest_labelled(settings.keyword_mix, _KEYWORDS)
        self._keywords: list[str] = knowledge.words.texts[words].tolist()
        self._table = knowledge.answers(knowledge.meanings[words])
        self._norms = np.square(self._table).sum(axis=1)

    def most_asked(self, count: int, track: Track = untracked) -> Counter[int]:
        """The bank's columns, and how often a guesser asks each before it knows their rates."""
        settings = replace(self._settings, spelling="never")
        guesser = BeliefGuesser(self.knowledge, settings, _BLANK)
        columns = guesser.belief.partners.columns
        asked = Counter[int]()
        for game in track("Finding the most-asked questions", range(round(_GAMES * count))):
            draw, view = Random(game), GuesserView()
            chances = self._table[draw.randrange(len(self._keywords))]
            for _ in range(_ROUNDS_OF_MEANING):
                question = guesser.ask(view).text
                asked[columns[question]] += 1
                yes = bool(draw.random() < chances[columns[question]])
                view = GuesserView((*view.rounds, Round(question, yes)))
        return Counter(dict(asked.most_common(count)))

    def of_meaning(self, column: int, wording: str, pairs: int) -> list[Trial]:
        """Every wording of a question gets the same keywords.

        A game asks a question when about half its candidates fit. So each no is drawn from the
        noes nearest to a yes, as many of them as there are yeses.
        """
        draw = Random(self.knowledge.questions[column])
        yeses = np.flatnonzero(self._table[:, column] > _CLEAR_YES).tolist()
        noes = np.flatnonzero(self._table[:, column] < _CLEAR_NO)
        draw.shuffle(yeses)
        trials = []
        for yes in yeses[:pairs] if len(noes) else ():
            no = draw.choice(noes[largest(self._nearness(yes)[noes], len(yeses))].tolist())
            trials.append(Trial(self._keywords[yes], wording, True))
            trials.append(Trial(self._keywords[no], wording, False))
        return trials

    def of_spelling(self, form: Form, pairs: int) -> list[Trial]:
        """Each pair is one question, put about two keywords that are alike in meaning."""
        trials: list[Trial] = []
        draw = Random(form.value)
        while len(trials) < 2 * pairs:
            words = self._alike(draw.randrange(len(self._keywords)), form)
            draw.shuffle(words)
            length = _LIST_LENGTHS[len(trials) // 2 % len(_LIST_LENGTHS)]
            predicate = _question(form, words, length)
            draw.shuffle(words)
            example = {predicate.holds(word): word for word in words}
            if len(example) == 2:
                question = worded(predicate, has_rules=False)
                trials += [Trial(example[yes], question, yes) for yes in (True, False)]
        return trials

    def _alike(self, row: int, form: Form) -> list[str]:
        """A game asks a list once it knows the initial, which makes a model agree more readily."""
        if form != Form.LIST:
            return [self._keywords[other] for other in largest(self._nearness(row), _NEIGHBOURS)]
        nearest = (self._keywords[other] for other in largest(self._nearness(row), _KEYWORDS))
        return [word for word in nearest if word[0] == self._keywords[row][0]][:_LIST_NEIGHBOURS]

    def _nearness(self, row: int) -> Array:
        """Of each keyword to this one, by their answers. Rounded, to be the same on any CPU."""
        nearness: Array = np.round(2 * self._table @ self._table[row] - self._norms, 1)
        return nearness


def _question(form: Form, words: list[str], length: int) -> Split:
    if form == Form.ORDER:
        return Precedes(words[0])
    if form == Form.LIST:
        return OneOf(tuple(words[:length]))
    if form == Form.LAST_WORD:
        commonest = Counter(word.split()[-1] for word in words).most_common(length)
        return LastWordIn(tuple(word for word, _ in commonest))
    initials = list(dict.fromkeys(word[0] for word in words))
    if form == Form.LETTER:
        return StartsWith((initials[0],))
    return StartsWith(tuple(sorted(initials[:_LETTERS_IN_A_SET])))

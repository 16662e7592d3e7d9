"""Looks back on a game: the keyword's rank each round, bad answers, and why it was lost."""

from __future__ import annotations

import math

from agents import spelling
from agents.answerer import chance_of_yes
from agents.counsel import Counsel
from agents.guesser.belief import Belief
from agents.rules import ROUNDS, AnswererView, GuesserView, Round
from agents.settings import Settings
from arena.runs.records import Record
from keywords.base import load_knowledge
from keywords.facts import name_key
from keywords.matching import plain

# These numbers are all chosen.
# Short of this, a disagreement is a matter of opinion.
_SURE = 0.85
# Answers that together pushed the keyword's rank down by this factor cost the game.
_COSTLY = 8
# A keyword that ends among so many leaders was lost among its neighbours.
_NEIGHBOURS = 20
# With fewer questions about meaning than this, a keyword's labels hardly mattered.
_FEW = 3
_SPELLING, _MEANING = "a false spelling answer", "a disputed meaning"


class Reviewer:
    def __init__(self, settings: Settings) -> None:
        self._knowledge = load_knowledge(settings.knowledge)
        self._belief = Belief(self._knowledge, settings)

    def review(self, game: Record, counsel: Counsel | None = None) -> Record:
        """The game, with the fields that docs/reports.md lists under "The review"."""
        names = [plain(name).lower() for name in (game["keyword"], *game["alts"])]
        pairs = zip(game["questions"], game["answers"], strict=False)
        rounds = tuple(Round(q, a == "yes") for q, a in pairs if a in ("yes", "no"))
        unread = [n for n, (q, _) in enumerate(rounds, 1) if not self._belief.reads(q)]
        ranks = []  # From before the first answer.
        for count in range(len(rounds) + 1):
            read = tuple(played for n, played in enumerate(rounds[:count], 1) if n not in unread)
            guesses = tuple(game["guesses"][: max(count - 1, 0)])
            ranks.append(self._belief.rank(GuesserView(read, guesses), names))
        doubts = {}
        for number, (question, yes) in enumerate(rounds, 1):
            # Declining the handshake is not a mistake.
            if not isinstance(spelling.parse(question), spelling.Handshake):
                view = AnswererView(game["keyword"], game["category"], question)
                doubts[number] = abs(yes - chance_of_yes(view, self._knowledge, counsel))
        wrong = [number for number, doubt in doubts.items() if doubt > _SURE]
        return game | {
            "ranks": ranks[1:],
            "disputed": [number for number, doubt in doubts.items() if doubt > 0.5],
            "unread": unread,
            "cause": None if game["score"] else self._cause(game, names, rounds, ranks, wrong),
        }

    def _cause(
        self,
        game: Record,
        names: list[str],
        rounds: tuple[Round, ...],
        ranks: list[int | None],
        wrong: list[int],
    ) -> str:
        if game["forfeit"]:
            return "a forfeit"
        if any(self._is_near(guess, name) for guess in game["guesses"] for name in names):
            return "a near miss in wording"
        words = [word for word in map(self._knowledge.find, names) if word is not None]
        if not words:
            return "not in the vocabulary"
        blamed, cost = _worst_answers(rounds, ranks, wrong)
        is_full = len(rounds) == ROUNDS
        is_labelled = min(self._knowledge.meanings[words]) < self._knowledge.labelled
        by_meaning = sum(spelling.parse(question) is None for question, _ in rounds) >= _FEW
        if blamed == _SPELLING and cost >= _COSTLY:
            return _SPELLING
        if is_full and by_meaning and not is_labelled:
            return "an unlabelled keyword"
        if is_full and cost < _COSTLY and (ranks[-1] or math.inf) <= _NEIGHBOURS:
            return "neighbours not separated"
        return blamed or ("out of rounds" if is_full else "the other team was faster")

    def _is_near(self, guess: str, name: str) -> bool:
        """Whether a person would accept it: another name, or "spoon" for "wooden spoon"."""
        own, other = self._knowledge.find(name), self._knowledge.find(guess)
        meanings = self._knowledge.meanings
        if own is not None and other is not None and meanings[own] == meanings[other]:
            return True
        short, long = sorted((list(map(name_key, text.split())) for text in (guess, name)), key=len)
        return bool(short) and long[-len(short) :] == short


def _worst_answers(
    rounds: tuple[Round, ...], ranks: list[int | None], wrong: list[int]
) -> tuple[str | None, float]:
    """The kind of wrong answer that pushed the rank down most, and by what factor."""
    costs: dict[str, float] = {}
    for number in wrong:
        kind = _SPELLING if spelling.parse(rounds[number - 1].question) else _MEANING
        before, after = ranks[number - 1 : number + 1]
        costs[kind] = costs.get(kind, 1) * (max(after / before, 1) if before and after else 1)
    return max(costs.items(), key=lambda pair: pair[1], default=(None, 1))

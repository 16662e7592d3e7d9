"""Looks back on a game: the keyword's rank each round, bad answers, and why it was lost."""

from __future__ import annotations

from agents import spelling
from agents.answerer import chance_of_yes
from agents.counsel import Counsel
from agents.guesser.belief import Belief
from agents.rules import ROUNDS, AnswererView, GuesserView, Round
from agents.settings import Settings
from arena.records import Record
from keywords.base import load_knowledge
from keywords.matching import plain

# Short of this, a disagreement is a matter of opinion.
_SURE = 0.85
# From this round, the game was lost to time unless an answer was false beyond doubt.
_LATE, _CERTAIN = 18, 0.999


class Reviewer:
    def __init__(self, settings: Settings) -> None:
        self._knowledge = load_knowledge(settings.knowledge)
        self._belief = Belief(self._knowledge, settings)

    def review(self, game: Record, counsel: Counsel | None = None) -> Record:
        """The game, with `ranks`, the rounds whose answers are `disputed`, and a loss's `cause`."""
        names = [plain(name).lower() for name in (game["keyword"], *game["alts"])]
        pairs = zip(game["questions"], game["answers"], strict=False)
        rounds = tuple(Round(q, a == "yes") for q, a in pairs if a in ("yes", "no"))
        ranks = [
            self._belief.rank(GuesserView(rounds[: n + 1], tuple(game["guesses"][:n])), names)
            for n in range(len(rounds))
        ]
        doubts = {}
        for number, (question, yes) in enumerate(rounds, 1):
            # Declining the handshake is not a mistake.
            if not isinstance(spelling.parse(question), spelling.Handshake):
                view = AnswererView(game["keyword"], game["category"], question)
                doubts[number] = abs(yes - chance_of_yes(view, self._knowledge, counsel))
        if game["score"]:
            cause = None
        elif game["forfeit"]:
            cause = "a forfeit"
        elif all(self._knowledge.find(name) is None for name in names):
            cause = "not in the vocabulary"
        elif any(doubt > (_SURE if n < _LATE else _CERTAIN) for n, doubt in doubts.items()):
            cause = "a wrong answer"
        else:
            cause = "out of rounds" if len(rounds) == ROUNDS else "the other team was faster"
        disputed = [number for number, doubt in doubts.items() if doubt > 0.5]
        return game | {"ranks": ranks, "disputed": disputed, "cause": cause}

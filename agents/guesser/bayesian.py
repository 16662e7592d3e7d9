"""The guesser that plays from one belief."""

from __future__ import annotations

from agents.counsel import Counsel
from agents.guesser import Move
from agents.guesser.advice import Adviser
from agents.guesser.belief import Belief, Candidates
from agents.guesser.questions import best_question
from agents.rules import GuesserView
from agents.settings import Settings
from agents.spelling import Handshake
from keywords.base import KnowledgeBase

_SHOWN = 4


class BeliefGuesser:
    def __init__(self, knowledge: KnowledgeBase, settings: Settings) -> None:
        self._knowledge = knowledge
        self._may_spell = settings.spelling != "never"
        self._handshake = settings.handshake if self._may_spell else "never"
        self._belief = Belief(knowledge, settings.keyword_mix)
        self._adviser = Adviser(self._belief)

    def ask(self, view: GuesserView, counsel: Counsel | None = None) -> Move:
        # Some partners accept the handshake only in the first round.
        may_offer = not view.rounds and self._handshake != "never"
        if may_offer and self._handshake == "always":
            return Move(Handshake.wording)
        candidates = self._candidates(view, counsel)
        question = best_question(
            view, candidates, self._belief, self._knowledge, self._may_spell, may_offer
        )
        return Move(question)

    def guess(self, view: GuesserView, counsel: Counsel | None = None) -> Move:
        leaders = self._candidates(view, counsel).leaders(_SHOWN)
        return Move(leaders[0][0], tuple(leaders))

    def _candidates(self, view: GuesserView, counsel: Counsel | None) -> Candidates:
        candidates = self._belief.shortlist(view)
        return self._adviser.advised(candidates, view, counsel) if counsel else candidates

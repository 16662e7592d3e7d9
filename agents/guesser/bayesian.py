"""The guesser that plays from one belief."""

from __future__ import annotations

from agents.counsel import Counsel
from agents.guesser import Move
from agents.guesser.advice import Adviser
from agents.guesser.belief import Belief
from agents.guesser.candidates import Candidates
from agents.guesser.profile import Profile
from agents.guesser.questions import Appraiser
from agents.guesser.splits import spelling_questions
from agents.rules import GuesserView
from agents.settings import Settings
from agents.spelling import Handshake
from keywords.base import KnowledgeBase

_SHOWN = 4


class BeliefGuesser:
    def __init__(
        self, knowledge: KnowledgeBase, settings: Settings, profile: Profile | None = None
    ) -> None:
        """`profile` takes the place of the one that the settings name."""
        self._knowledge = knowledge
        self._may_spell = settings.spelling != "never"
        self._handshake = settings.handshake if self._may_spell else "never"
        self.belief = Belief(knowledge, settings, profile)
        self._adviser = Adviser(self.belief)

    def ask(self, view: GuesserView, counsel: Counsel | None = None) -> Move:
        # Some partners accept the handshake only in the first round.
        may_offer = not view.rounds and self._handshake != "never"
        if may_offer and self._handshake == "always":
            return Move(Handshake.wording)
        candidates = self._candidates(view, counsel)
        appraiser = Appraiser(view, self._may_spell)
        of_meaning = appraiser.best_of_the_bank(candidates, self._knowledge)
        spelt = spelling_questions(candidates) if self._may_spell else []
        if may_offer:
            spelt.append(Handshake.wording)
        truths = {question: self.belief.truth(candidates, question) for question in spelt}
        best = max([of_meaning, *appraiser.options(candidates, truths)])
        if counsel and best is of_meaning:
            own = self._adviser.own_questions(candidates, view, counsel)
            best = max([best, *appraiser.options(candidates, own)])
        return Move(best.question)

    def guess(self, view: GuesserView, counsel: Counsel | None = None) -> Move:
        leaders = self._candidates(view, counsel).leaders(_SHOWN)
        return Move(leaders[0][0], tuple(leaders))

    def leaders(self, view: GuesserView, count: int) -> list[str]:
        return [text for text, _ in self._candidates(view, None).leaders(count)]

    def _candidates(self, view: GuesserView, counsel: Counsel | None) -> Candidates:
        candidates = self.belief.shortlist(view)
        return self._adviser.advised(candidates, view, counsel) if counsel else candidates

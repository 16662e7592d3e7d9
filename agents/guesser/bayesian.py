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
from agents.rules import ROUNDS, GuesserView
from agents.settings import Settings
from agents.spelling import Handshake
from keywords.base import KnowledgeBase

_SHOWN = 4


class BeliefGuesser:
    def __init__(
        self, knowledge: KnowledgeBase, settings: Settings, profile: Profile | None = None
    ) -> None:
        """`profile` takes the place of the one that the settings name."""
        self.knowledge, self.settings = knowledge, settings
        self._may_spell = settings.spelling != "never"
        self._handshake = settings.handshake if self._may_spell else "never"
        self.belief = Belief(knowledge, settings, profile)
        self._adviser = Adviser(self.belief)

    def ask(self, view: GuesserView, counsel: Counsel | None = None) -> Move:
        # Some partners accept the handshake only in the first round.
        may_offer = view.rounds_left == ROUNDS and self._handshake != "never"
        if may_offer and self._handshake == "always":
            return Move(Handshake.wording)
        candidates = self._candidates(view, counsel)
        appraiser = Appraiser(view, self._may_spell)
        of_meaning = appraiser.best_of_the_bank(candidates, self.knowledge)
        spelt = spelling_questions(candidates) if self._may_spell else []
        if may_offer:
            spelt.append(Handshake.wording)
        truths = {question: self.belief.truth(candidates, question) for question in spelt}
        best = max([of_meaning, *appraiser.options(candidates, truths)])
        if counsel and counsel.settings.weight("guesser") and best is of_meaning:
            own = self._adviser.own_questions(candidates, view, counsel)
            best = max([best, *appraiser.options(candidates, own)])
        return Move(best.question)

    def guess(self, view: GuesserView, counsel: Counsel | None = None) -> Move:
        leaders = self._candidates(view, counsel).leaders(_SHOWN)
        return Move(leaders[0][0], tuple(leaders))

    def leaders(self, view: GuesserView, count: int) -> list[tuple[str, float]]:
        """The best guesses, each with its chance of winning."""
        return self._candidates(view, None).leaders(count)

    def value(self, view: GuesserView, question: str) -> float:
        """What asking it next is worth, in bits: see questions.py. A repeat is worth nothing."""
        candidates, appraiser = self._candidates(view, None), Appraiser(view, self._may_spell)
        truths = {question: self.belief.next_truth(candidates, question)}
        return next((option.value for option in appraiser.options(candidates, truths)), 0.0)

    def _candidates(self, view: GuesserView, counsel: Counsel | None) -> Candidates:
        if counsel and counsel.settings.weight("guesser"):
            return self._adviser.advised(view, counsel)
        return self.belief.shortlist(view)

"""Undercover's players, from the plainest to the one with metaphors. None is told its role."""

from __future__ import annotations

from dataclasses import dataclass, field

from games.hidden.metaphors import Metaphors
from games.hidden.rules import MAJORITY, MINORITY, View
from games.hidden.speech import Speaker

_MOST_WORDS = 15
# A player changes its view of another only when it is this sure. Chosen.
_SURE = 0.6


@dataclass
class Direct:
    speaker: Speaker

    def speak(self, view: View) -> str:
        return self.speaker.state("state", view, _MOST_WORDS, side=None)

    def vote(self, view: View, options: list[str]) -> str | None:
        return self.speaker.ballot(view, options)

    def chance_of_same_word(self, view: View, other: str) -> float | None:
        said = [statement.text for statement in view.statements if statement.speaker == other]
        values = {"view": view, "notes": self.speaker.notes, "other": other, "said": said}
        return self.speaker.voice.agrees("same_word", **values)


class ChainOfThought(Direct):
    def speak(self, view: View) -> str:
        self.speaker.think("analyse", view)
        return super().speak(view)

    def vote(self, view: View, options: list[str]) -> str | None:
        self.speaker.think("analyse", view)
        return super().vote(view, options)


@dataclass
class FourStage(Direct):
    """Features, identity, strategy, action. Its strategy follows what it believes it is."""

    metaphors: Metaphors | None = None
    shares_my_word: dict[str, bool] = field(default_factory=dict)
    """For those of whom it is sure."""
    side: str | None = None
    _analysed: int = 0

    def speak(self, view: View) -> str:
        self._analyse(view)
        if self.metaphors and self.side == MAJORITY:
            return self.metaphors.make(view, _MOST_WORDS)
        return self.speaker.state("state", view, _MOST_WORDS, side=self.side or "unsure")

    def vote(self, view: View, options: list[str]) -> str | None:
        self._analyse(view)
        groups = {name: self.shares_my_word.get(name) for name in sorted(options)}
        return self.speaker.ballot(view, options, groups=groups, side=self.side)

    def _analyse(self, view: View) -> None:
        new = [s for s in view.statements[self._analysed :] if s.text and s.speaker != view.name]
        self._analysed = len(view.statements)
        if not new:
            return
        self.speaker.think("features", view)
        for _, name, text in new:
            if self.metaphors and self.metaphors.is_metaphor(text):
                self.shares_my_word[name] = self.metaphors.understands(view.word, text)
                continue
            chance = self.chance_of_same_word(view, name)
            self.shares_my_word.pop(name, None)
            if chance is not None and max(chance, 1 - chance) >= _SURE:
                self.shares_my_word[name] = chance > 0.5
        with_me = 1 + sum(self.shares_my_word.values())
        against_me = 1 + len(self.shares_my_word) - with_me
        # Only a group larger than the minority can be known for the majority.
        few = view.rules.minority
        self.side = MAJORITY if with_me > few else MINORITY if against_me > few else None

"""Who is Spy and Undercover, as one set of rules with two settings. No model, file or clock."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple, Protocol

MAJORITY, MINORITY = "majority", "minority"


@dataclass(frozen=True)
class Rules:
    players: int
    minority: int
    rounds: int
    run_offs: bool
    """Without them, a tie removes nobody."""
    winner_at_limit: str | None


SPY = Rules(players=4, minority=1, rounds=7, run_offs=True, winner_at_limit=None)
UNDERCOVER = Rules(players=5, minority=2, rounds=10, run_offs=False, winner_at_limit=MAJORITY)


class Statement(NamedTuple):
    round: int
    speaker: str
    text: str


@dataclass(frozen=True)
class View:
    """All that a seat may know. It has no role, no other word and nobody's ballot."""

    name: str
    word: str
    rules: Rules
    round: int
    others: tuple[str, ...]
    """Those still in the game."""
    statements: tuple[Statement, ...]
    news: tuple[str, ...]
    """The statements and each round's result, as announced."""


class Player(Protocol):
    def speak(self, view: View) -> str:
        """ "" passes."""

    def vote(self, view: View, options: list[str]) -> str | None:
        """Anything but one of the options abstains."""


@dataclass
class Game:
    rules: Rules
    words: dict[str, str]
    """Each side's."""
    sides: dict[str, str]
    """Each player's, in the order of their numbers."""
    draw: Random
    round: int = 0
    winner: str | None = None
    left_in: dict[str, int] = field(default_factory=dict)
    ballots: list[dict[str, str | None]] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    _news: list[str] = field(default_factory=list)
    _tied: list[str] = field(default_factory=list)

    @classmethod
    def deal(cls, rules: Rules, majority_word: str, minority_word: str, draw: Random) -> Game:
        sides = [MINORITY] * rules.minority + [MAJORITY] * (rules.players - rules.minority)
        draw.shuffle(sides)
        named = {f"Player {number}": side for number, side in enumerate(sides, 1)}
        return cls(rules, {MAJORITY: majority_word, MINORITY: minority_word}, named, draw)

    @property
    def alive(self) -> list[str]:
        return [name for name in self.sides if name not in self.left_in]

    def view(self, name: str) -> View:
        others = tuple(other for other in self.alive if other != name)
        public = tuple(self.statements), tuple(self._news)
        return View(name, self.words[self.sides[name]], self.rules, self.round, others, *public)

    def play(self, players: Mapping[str, Player]) -> Iterator[tuple[str, str]]:
        """Plays to the end, and yields who did what, ballots included."""
        while not self.winner and self.round < self.rules.rounds:
            self.round += 1
            candidates = self._tied or self.alive
            for name in self._shuffled(candidates):
                view = self.view(name)
                text = masked(" ".join(players[name].speak(view).split()), view.word)
                self.statements.append(Statement(self.round, name, text))
                self._news.append(f'{name} said: "{text}"' if text else f"{name} passed.")
                yield name, text or "(passes)"
            self.ballots.append(cast := {})
            for name in [voter for voter in self.alive if voter not in self._tied]:
                options = self._shuffled([other for other in candidates if other != name])
                choice = players[name].vote(self.view(name), list(options))
                cast[name] = choice if choice in options else None
                yield name, f"(votes for {cast[name] or 'nobody'})"
            self._news.append(f"Round {self.round}: {self._count(cast, candidates)}")
            yield "Referee", self._news[-1]
        self.winner = self.winner or self.rules.winner_at_limit

    def _count(self, cast: Mapping[str, str | None], candidates: list[str]) -> str:
        votes = Counter(cast.values())
        most = max(votes[name] for name in candidates)
        top = [name for name in candidates if votes[name] == most]
        was_run_off, self._tied = bool(self._tied), []
        if len(top) == 1 or (self.rules.run_offs and self.round == self.rules.rounds):
            self.left_in[top[0]] = self.round
            remaining = Counter(self.sides[name] for name in self.alive)
            if not remaining[MINORITY] or remaining[MAJORITY] <= 1:
                self.winner = MINORITY if remaining[MINORITY] else MAJORITY
            return f"{top[0]} is voted out."
        if self.rules.run_offs and not was_run_off and len(top) < len(self.alive):
            self._tied = top
            return f"{' and '.join(top)} are tied, and speak again."
        return "the vote is tied, and nobody leaves."

    def _shuffled(self, names: list[str]) -> list[str]:
        return self.draw.sample(names, len(names))


def masked(text: str, word: str) -> str:
    """Hides the word in any letter case, spacing or regular plural, with or without its accents."""
    text, word = (unicodedata.normalize("NFC", each) for each in (text, word))
    letters = re.sub(r"(?<=[^s])s$", "", re.sub(r"[\s-]+", "", _unaccented(word)))
    spelt = re.sub(r"y$", "(?:y|ie)", r"[\s_-]*".join(map(re.escape, letters)))
    found = re.finditer(rf"(?<![a-z]){spelt}(?:e?s)?(?![a-z])", _unaccented(text), re.IGNORECASE)
    for match in reversed(list(found)):
        text = f"{text[: match.start()]}***{text[match.end() :]}"
    return text


def _unaccented(text: str) -> str:
    """Of the same length. Only Latin letters change: a Korean syllable has parts too."""
    return "".join(unicodedata.normalize("NFD", c)[0] if c < "\u0250" else c for c in text)

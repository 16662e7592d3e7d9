"""What happened in an episode, as plain data."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass, field

from keywords.matching import plain

SEAT_NAMES = ("team 1's guesser", "team 1's answerer", "team 2's guesser", "team 2's answerer")


@dataclass(frozen=True)
class Keyword:
    text: str
    category: str = "things"
    alts: tuple[str, ...] = ()

    def unaccented(self) -> Keyword:
        """As Kaggle's keywords are. To the referee, "cafe" is not "café"; here both win."""
        names = (self.text, *self.alts)
        # Not a name in another script, of which nothing would be left.
        folded = [plain(name) if len(plain(name)) >= _length(name) else name for name in names]
        text, *alts = dict.fromkeys([*folded, *names])
        return Keyword(text, self.category, tuple(alts))


def _length(name: str) -> int:
    return len(unicodedata.normalize("NFC", name))


@dataclass(frozen=True)
class Reply:
    """What a seat did when it was asked to move."""

    action: object = None
    error: str | None = None
    """Why there is no action."""
    log: str = ""
    # The rest is what twentyq's own agent reports.
    model_calls: int = 0
    fallback: str | None = None
    leaders: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True)
class Turn:
    seat: int
    round: int
    kind: str
    """"ask", "answer" or "guess"."""
    text: str
    """As the referee took it: cut to length, or read as yes or no."""
    seconds: float
    reply: Reply


@dataclass(frozen=True)
class Episode:
    keyword: Keyword
    turns: list[Turn]
    rewards: list[int | None]
    statuses: list[str]
    forfeits: dict[int, str] = field(default_factory=dict)
    """The cause, for each seat that forfeited."""

    @property
    def winners(self) -> list[int]:
        """The teams, counted from 1, that named the keyword."""
        return [] if self.forfeits else [t for t in (1, 2) if (self.rewards[2 * t - 2] or 0) > 0]

    @property
    def fallbacks(self) -> int:
        return sum(turn.reply.fallback is not None for turn in self.turns)

    @property
    def outcome(self) -> str:
        last = self.turns[-1]
        if self.forfeits:
            causes = (f"{SEAT_NAMES[seat]} {cause}" for seat, cause in self.forfeits.items())
            return f"Forfeit in round {last.round}: {'; '.join(causes)}"
        if not self.winners:
            return "Neither team found the keyword."
        who = f"Team {self.winners[0]} wins" if len(self.winners) == 1 else "Both teams win"
        how = ", by asking the bare keyword" if last.kind == "ask" else ""
        return f"{who} in round {last.round}{how}."

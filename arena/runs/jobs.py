"""Jobs that each give a record: play one keyword, answer one question, or review one episode."""

from __future__ import annotations

import time
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Any

from arena.files.sheet import Row
from arena.models.replies import take_usage
from arena.referee.environment import DirectGame, Limits
from arena.referee.episode import Episode, Keyword, Turn
from arena.referee.playing import RECORDED, play_episode
from arena.runs.records import Record
from arena.seats.answerers import UnansweredError
from arena.seats.in_process import Resuming
from arena.seats.lineup import Lineup
from arena.seats.process import Seat
from arena.seats.simulated import drawn
from keywords.base import load_knowledge


def game_id(keyword: Keyword) -> str:
    return keyword.text.lower()


@dataclass(frozen=True)
class PlayKeyword:
    lineup: Lineup
    seed: int
    limits: Limits
    suspended: dict[str, list[str]]
    """The guesser's moves so far, in each game that waits for a sheet."""

    def __call__(self, keyword: Keyword) -> Record:
        """A game that must wait for the sheet gives its moves and no score."""
        name, turns = game_id(keyword), list[Turn]()
        seed = f"{self.seed}:{name}"
        roles = self.lineup.roles
        with ExitStack() as stack:
            guesser, partner = (self.lineup.seat(p, seed, stack) for p in ("guesser", "partner"))
            guesser = Resuming(guesser, self.suspended.get(name, ()), bool(roles["guesser"].main))
            try:
                episode = play_episode(
                    [guesser, partner],
                    with_category(keyword),
                    self.limits,
                    turns.extend,
                    DirectGame,
                )
            except UnansweredError:
                moves = [turn.text for turn in turns if turn.seat == 0]
                return {"id": name, "keyword": keyword.text, "moves": moves}
        played = {"id": name, "seed": seed, "partner": drawn(roles["partner"].name, seed)}
        return played | self.lineup.reviewer.review(team_record(episode, 0)) | take_usage()


@dataclass(frozen=True)
class AnswerRow:
    lineup: Lineup
    seed: int
    limits: Limits
    _stack: ExitStack = field(default_factory=ExitStack)
    _seats: list[Seat] = field(default_factory=list)

    def __call__(self, row: Row) -> Record:
        seed = f"{self.seed}:{row.keyword.lower()}"
        # A Kaggle agent keeps its process until it fails: a model takes too long to load per row.
        if not (self._seats and self.lineup.roles["partner"].main):
            self._seats[:] = [self.lineup.seat("partner", seed, self._stack)]
        keyword = with_category(Keyword(row.keyword, ""))
        seats = [Resuming(self._seats[0], [row.question], has_state=False), self._seats[0]]
        episode = play_episode(seats, keyword, self.limits, referee=DirectGame, steps=2)
        if episode.forfeits:
            self.close()
        given, expected = episode.turns[-1].text, "yes" if row.yes else "no"
        is_void = self.lineup.roles["partner"].is_alone and episode.fallbacks > 0
        return {
            "id": row.id,
            "seed": seed,
            "keyword": row.keyword,
            "question": row.question,
            "expected": expected,
            "answer": given,
            "score": int(given == expected and not is_void),
            **_mishaps(episode, episode.turns),
            **take_usage(),
        }

    def close(self) -> None:
        self._stack.close()
        self._seats.clear()


@dataclass(frozen=True)
class ReviewEpisode:
    lineup: Lineup

    def __call__(self, episode: Record) -> Record:
        counsel = self.lineup.counsel(time.monotonic())
        teams = [self.lineup.reviewer.review(team, counsel) for team in episode["teams"]]
        return episode | {"teams": teams}


def with_category(keyword: Keyword) -> Keyword:
    category = keyword.category or load_knowledge().category_of(keyword.text)
    return replace(keyword.unaccented(), category=category)


def team_record(episode: Episode, team: int) -> Record:
    turns = [turn for turn in episode.turns if turn.seat // 2 == team]
    return {
        "keyword": episode.keyword.text,
        "alts": episode.keyword.alts,
        "category": episode.keyword.category,
        "score": episode.rewards[2 * team] if team + 1 in episode.winners else 0,
        **_mishaps(episode, turns),
        **{key: [t.text for t in turns if t.kind == kind] for kind, key in RECORDED.items()},
        "seconds": [round(turn.seconds, 4) for turn in turns],
    }


def _mishaps(episode: Episode, turns: list[Turn]) -> dict[str, Any]:
    fallbacks = [turn.reply.fallback for turn in turns if turn.reply.fallback]
    seats = [[turn for turn in turns if turn.seat % 2 == role] for role in (0, 1)]
    is_idle = any(own and all(turn.reply.fallback for turn in own) for own in seats)
    return {
        "failed": is_idle or bool(episode.forfeits),
        "forfeit": episode.outcome if episode.forfeits else None,
        "fallbacks": len(fallbacks),
        "fallback": next(iter(fallbacks), None),
    }

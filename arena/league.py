"""Kaggle's ladder, locally: a validation episode each, then 2 v 2 games among near equals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import astuple, dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple

from arena import InputError
from arena.endpoints import is_endpoint
from arena.episode import Keyword
from arena.evaluation import team_record, with_category
from arena.games import DirectGame, Limits
from arena.lineup import Lineup, Role, find_role
from arena.partners import SIMULATED
from arena.ratings import Ladder
from arena.records import Record, read_records, recording
from arena.referee import play_episode
from arena.runs import Run
from arena.scores import Summary
from arena.workers import Map

HOUSE = ("twentyq", "bisection", "shaky", "plain")
# Each built-in entrant's guesser and answerer.
_BUILT_IN = {
    "twentyq": ("twentyq", "twentyq"),
    "prompted": ("prompted", "model"),
    "bisection": ("bisection", "exact"),
    **{name: ("twentyq", name) for name in SIMULATED},
}
# Ratings are updated between waves, so that no result depends on the number of workers.
_WAVE = 8


class Match(NamedTuple):
    id: str
    seats: tuple[str, ...]
    keyword: Keyword


def enter(names: Sequence[str], scratch: Path) -> dict[str, Role]:
    """A lineup's roles. A table needs four entrants, so the house fills the empty seats."""
    names = [*names, *[name for name in HOUSE if name not in names][: max(0, 4 - len(names))]]
    roles, seen = dict[str, Role](), Counter[str]()
    for name in names:
        role = find_role(name, tuple(_BUILT_IN), "agent", scratch)
        label = name.split("#")[1] if is_endpoint(name) else role.name
        if role.source and label in ("main.py", "submission.tar.gz"):
            label = f"{role.source.parent.name}/{label}"
        seen[label] += 1
        label += f" ({seen[label]})" * (seen[label] > 1)
        parts = map(Role, _BUILT_IN[name]) if name in _BUILT_IN else (role, role)
        roles |= dict(zip((f"{label} guesses", f"{label} answers"), parts, strict=True))
    return roles


@dataclass(frozen=True)
class PlayMatch:
    lineup: Lineup
    seed: int
    limits: Limits

    def __call__(self, match: Match) -> Record:
        with ExitStack() as stack:
            seats = [
                self.lineup.seat(
                    f"{name} {'answers' if seat % 2 else 'guesses'}",
                    f"{self.seed}:{match.id}:{seat}",
                    stack,
                )
                for seat, name in enumerate(match.seats)
            ]
            keyword = with_category(match.keyword)
            episode = play_episode(seats, keyword, self.limits, referee=DirectGame)
        teams = [
            self.lineup.reviewer.review(team_record(episode, team))
            | {"guesser": match.seats[2 * team], "partner": match.seats[2 * team + 1]}
            for team in (0, 1)
        ]
        score = max(team["score"] for team in teams)
        rest = {"seats": match.seats, "rewards": episode.rewards, "teams": teams}
        return {"id": match.id, "score": score, **rest}


def play_league(run: Run, keywords: Sequence[Keyword], games: int) -> Summary:
    entrants = [part.removesuffix(" guesses") for part in list(run.lineup.roles)[::2]]
    folder, setup = run.place("league", sorted(map(astuple, keywords)))
    job = PlayMatch(run.lineup, run.seed, run.limits)
    with recording(folder, setup) as append, run.working(job) as play:
        results = {r["id"]: _result(r) for r in read_records(folder)}
        wanted = len(entrants) + games
        scores = [result["score"] for result in results.values()][:wanted]
        records = _play_all(play, results, entrants, keywords, games, run.seed)
        for record in run.watch(records, scores, wanted):
            append(record)
    return standings(folder) | {"out": str(folder)}


def standings(folder: Path) -> Summary:
    ladder, failed, games = Ladder(), {}, []
    for record in read_records(folder):
        if not record["id"].startswith("validation"):
            games.append(_result(record))
        elif None in record["rewards"]:
            failed[record["seats"][0]] = record["teams"][0]["forfeit"]
    for game in sorted(games, key=lambda game: int(game["id"])):
        ladder.add(game["seats"], game["rewards"])
    return {"games": len(games), "ratings": ladder.table(), "failed_validation": failed}


def _play_all(
    play: Map,
    results: dict[str, Record],
    entrants: list[str],
    keywords: Sequence[Keyword],
    games: int,
    seed: int,
) -> Iterator[Record]:
    """The records that `results` lacks. The ones that it has steer the pairings as they did."""

    def missing(matches: list[Match]) -> Iterator[Record]:
        for record in play([match for match in matches if match.id not in results]):
            results[record["id"]] = _result(record)
            yield record

    def match(name: str, seats: Sequence[str]) -> Match:
        return Match(name, tuple(seats), Random(f"{seed}:{name}").choice(keywords))

    validations = [match(f"validation of {name}", [name] * 4) for name in entrants]
    yield from missing(validations)
    valid = [v.seats[0] for v in validations if None not in results[v.id]["rewards"]]
    if not valid:
        cause = results[validations[0].id]["forfeit"]
        raise InputError(f"No agent passed validation. {entrants[0]}: {cause}")
    ladder = Ladder()
    for first in range(0, games, _WAVE):
        tables = ladder.pair(valid, _WAVE, Random(f"{seed}:wave:{first}"))
        wave = [match(str(n), seats) for n, seats in enumerate(tables, first + 1) if n <= games]
        yield from missing(wave)
        for played in wave:
            ladder.add(played.seats, results[played.id]["rewards"])


def _result(record: Record) -> Record:
    """Without the transcripts, so that a long league stays small."""
    kept = {key: record[key] for key in ("id", "score", "seats", "rewards")}
    return kept | {"forfeit": record["teams"][0]["forfeit"]}

"""Kaggle's ladder, locally: a validation episode each, then 2 v 2 games among near equals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import astuple, dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple

from agents.settings import Settings
from agents.strategies import OTHER_GUESSERS, needs_model
from arena.analysis.ratings import Ladder
from arena.analysis.scores import Summary
from arena.models.endpoints import is_endpoint
from arena.referee.environment import DirectGame, Limits
from arena.referee.episode import Keyword
from arena.referee.playing import play_episode
from arena.runs.evaluation import limits_of, place
from arena.runs.hashes import hash_of
from arena.runs.jobs import team_record, with_category
from arena.runs.records import Record, read_records, recording
from arena.runs.run import Run
from arena.runs.workers import Map
from arena.seats.lineup import Lineup, Role, find_role, own_guesser
from arena.seats.simulated import SIMULATED

# They need no model, so they cost nothing while they wait in reserve.
_HOUSE = ("bisection", "exact", "shaky", "plain")
# Each built-in entrant's guesser and answerer.
_BUILT_IN = {
    "twentyq": ("twentyq", "twentyq"),
    **{n: (n, "model" if needs_model("guesser", n) else "twentyq") for n in OTHER_GUESSERS},
    "bisection": ("bisection", "exact"),
    **{name: ("knowledge", name) for name in SIMULATED},
}
# Ratings are updated between waves, so that no result depends on the number of workers.
_WAVE = 8


class Match(NamedTuple):
    id: str
    seats: tuple[str, ...]
    keyword: Keyword


def enter(
    names: Sequence[str], scratch: Path, own: Mapping[str, Settings] | None = None
) -> dict[str, Role]:
    """A lineup's roles. The house's come last, and play only if a table would not be full.

    `own` has the settings for each name that is a settings file.
    """
    names = [*names, *(name for name in _HOUSE if name not in names)]
    roles, seen = dict[str, Role](), Counter[str]()
    for name in names:
        if own and name in own:
            label, parts = Path(name).name, _with_settings(own[name], scratch)
        else:
            role = find_role(name, tuple(_BUILT_IN), "agent", scratch)
            label = name.split("#")[1] if is_endpoint(name) else role.name
            if role.source and label in ("main.py", "submission.tar.gz"):
                label = f"{role.source.parent.name}/{label}"
            parts = list(map(Role, _BUILT_IN[name])) if name in _BUILT_IN else [role, role]
        seen[label] += 1
        if seen[label] > 1:
            label += f" ({seen[label]})"
        roles |= dict(zip((f"{label} guesses", f"{label} answers"), parts, strict=True))
    return roles


def _with_settings(settings: Settings, scratch: Path) -> list[Role]:
    """The guesser and the answerer that an archive with these settings would have."""
    content = hash_of(Lineup({"own": Role("twentyq")}, settings, scratch).describe())
    names = own_guesser(settings), "twentyq"
    return [Role(name, content=content, settings=settings) for name in names]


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


def play_league(run: Run[Lineup], entered: int, keywords: Sequence[Keyword], games: int) -> Summary:
    """The lineup's first agents are `entered`, and the rest are the house's."""
    everyone = [part.removesuffix(" guesses") for part in list(run.players.roles)[::2]]
    folder, setup = place(run, "league", sorted(map(astuple, keywords)))
    setup["entered"] = entered
    job = PlayMatch(run.players, run.seed, limits_of(run))
    wanted = entered + games
    with recording(folder, setup, wanted) as append, run.working(job, run.workers) as play:
        results = {r["id"]: _result(r) for r in read_records(folder)}
        scores = [result["score"] for result in results.values()][:wanted]
        records = _play_all(
            play, results, everyone[:entered], everyone[entered:], keywords, games, run.seed
        )
        for record in run.watch(records, scores, wanted):
            append(record)
    return standings(folder) | {"out": str(folder)}


def standings(folder: Path) -> Summary:
    ladder, failed, games = Ladder(), {}, []
    for record in read_records(folder):
        if not record["id"].startswith("validation"):
            games.append(_result(record))
        elif None in record["rewards"]:
            failed[record["seats"][0]] = record["teams"][0]["forfeit"].split("; team ")[0]
    for game in sorted(games, key=lambda game: int(game["id"])):
        ladder.add(game["seats"], game["rewards"])
    return {"games": len(games), "ratings": ladder.table(), "failed_validation": failed}


def _play_all(
    play: Map,
    results: dict[str, Record],
    entrants: list[str],
    reserves: list[str],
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
    valid += reserves[: max(0, 4 - len(valid))]
    ladder = Ladder()
    for first in range(0, games, _WAVE):
        tables = ladder.pair(valid, _WAVE, Random(f"{seed}:wave:{first}"))
        wave = [match(str(n), seats) for n, seats in enumerate(tables, first + 1) if n <= games]
        yield from missing(wave)
        for played in wave:
            ladder.add(played.seats, results[played.id]["rewards"])


def _result(record: Record) -> Record:
    """Without the transcripts, so that a long league stays small."""
    return {key: record[key] for key in ("id", "score", "seats", "rewards")}

"""Reads the episodes that Kaggle lets entrants download."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from agents.rules import MAX_QUESTION, ROUNDS
from arena import InputError
from arena.files.keyword_files import check_keyword
from arena.files.text import encodable, read_json, tidy
from arena.referee.environment import FORFEITED, GAME
from arena.referee.episode import SEAT_NAMES
from arena.referee.playing import RECORDED
from arena.runs.hashes import hash_of
from arena.runs.records import Record

_WHERE = "Download the replay from the episode's page on Kaggle."


def episode_files(path: Path) -> list[Path]:
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    files = [f for f in files if f == path or (f.suffix.lower() == ".json" and f.name[0] != ".")]
    if not files:
        raise InputError(f"{path} has no .json files. {_WHERE}")
    return files


def read_episode(path: Path) -> Record:
    """With a game for each team, as a league records them."""
    match episode := read_json(path):
        case {"name": str(name)} if name != GAME:
            raise InputError(f"{path} is an episode of {name[:40]}, not of 20 Questions.")
        case {"steps": [*_, [dict(), dict(), dict(), dict()] as seats] as steps}:
            try:
                return _record(episode, steps, seats, path)
            except (LookupError, TypeError, AttributeError) as error:
                raise InputError(f"{path} has damaged steps ({error!r}). {_WHERE}") from error
    raise InputError(f"{path} has no steps with four seats, so it is not an episode. {_WHERE}")


def _record(episode: Any, steps: Any, seats: Any, path: Path) -> Record:
    shown = (seat["observation"] for step in reversed(steps) for seat in step)
    secret = next((seen for seen in shown if seen.get("keyword")), None)
    if secret is None:
        raise InputError(f"{path} ends before any answerer saw the keyword. Leave it out.")
    check_keyword(keyword := tidy(secret["keyword"]), str(path))
    info = episode.get("info") or {}
    names = [tidy(str(name)) for name in info.get("TeamNames") or ()]
    names = names if len(names) == len(seats) else list(SEAT_NAMES)
    culprits = [name for name, s in zip(names, seats, strict=True) if s["status"] in FORFEITED]
    teams: list[Record] = []
    for first in (0, 2):
        seen = seats[first]["observation"]
        if not all(isinstance(seen[key], list) for key in RECORDED.values()):
            raise TypeError("questions, answers and guesses must be lists")
        moves = {key: list(map(_move, seen[key][:ROUNDS])) for key in RECORDED.values()}
        reward = 0 if culprits else seats[first]["reward"] or 0
        teams.append(
            {"keyword": keyword, "alts": [], "category": tidy(secret.get("category") or "")}
            | {"guesser": names[first], "partner": names[first + 1], **moves}
            | {"score": int(min(max(reward, 0), ROUNDS)), "fallbacks": 0, "fallback": None}
            | {"forfeit": f"{', '.join(culprits)} forfeited." if culprits else None}
        )
    name = tidy(str(info.get("EpisodeId") or hash_of(teams)))
    return {"id": name, "score": max(team["score"] for team in teams), "teams": teams}


def _move(text: object) -> str:
    if not isinstance(text, str | None):
        raise TypeError("a move must be text")
    return encodable((text or "")[:MAX_QUESTION])

"""Playing and measuring from Python (docs/api.md)."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import zip_longest
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from agents.model import LanguageModel
from agents.rules import AnswererView
from agents.settings import NO_MODEL, Settings, anchored, flattened
from arena import InputError
from arena.analysis.scores import Summary
from arena.files.keyword_files import check_keyword, read_keywords
from arena.referee.environment import DirectGame
from arena.referee.episode import Keyword
from arena.referee.playing import play_episode
from arena.runs.evaluation import evaluate_games
from arena.runs.jobs import team_record, with_category
from arena.runs.records import Record, read_games
from arena.runs.run import SETS, Run
from arena.seats.answerers import Answering
from arena.seats.lineup import PARTNERS, Lineup, Role, find_role, own_guesser
from twentyq.settings import completed, downloaded, open_model

__all__ = ["evaluate", "game_rows", "load_model", "play", "round_rows", "settings", "tune"]

_OF_A_GAME = ("keyword", "category", "guesser", "partner", "score", "fallbacks", "forfeit")


def settings(**values: Any) -> Settings:
    """The defaults, with these in their place, checked as --set checks them."""
    values = {key: fspath(v) if isinstance(v, PathLike) else v for key, v in values.items()}
    return completed(anchored(dict(flattened(values)), Path.cwd()), local=True)


def load_model(chosen: Settings) -> LanguageModel:
    """The settings' model, in this process."""
    if chosen.model == NO_MODEL:
        raise InputError('There is no model to load: model is "none".')
    return open_model(downloaded(chosen, _quietly, announce=False, calibrated=False))


def play(
    keyword: str,
    chosen: Settings,
    partner: str | Callable[[AnswererView], bool] = "field",
    seed: int = 0,
) -> Record:
    """One game, as `evaluate` would play it. A partner may also be a function that answers."""
    check_keyword(keyword, "play")
    name = partner if isinstance(partner, str) else "exact"
    with _lineup(chosen, name) as lineup, lineup.model_running(), ExitStack() as stack:
        seats = [lineup.seat(part, f"{seed}:{keyword.lower()}", stack) for part in lineup.roles]
        if callable(partner):
            seats[1] = Answering(partner)
        episode = play_episode(seats, with_category(Keyword(keyword, "")), referee=DirectGame)
    return team_record(episode, 0)


def evaluate(
    keywords: str | Path | Iterable[str] | None,
    chosen: Settings,
    partner: str = "field",
    *,
    out: str | Path | None = None,
    limit: int | None = None,
    workers: int = 1,
    seed: int = 0,
) -> Summary:
    """As `twentyq eval --json`. The keywords are a file, some words, or None for the usual."""
    if keywords is None or isinstance(keywords, str | Path):
        words = read_keywords(Path(keywords or SETS / "things.txt"))
    elif not (words := [Keyword(text, "") for text in keywords]):
        raise InputError("evaluate needs at least one keyword.")
    for word in words:
        check_keyword(word.text, "evaluate")
    with _lineup(chosen, partner) as lineup:
        return evaluate_games(Run(lineup, Path(out) if out else None, seed, limit, workers), words)


def tune(chosen: Settings, out: str | Path, steps: int = 500, seed: int = 0) -> Summary:
    """As `twentyq finetune --json`. It prints each step's loss."""
    from finetune import tuning

    def show(step: int, loss: float) -> None:
        print(f"Step {step}: loss {loss:.3f}")

    summary = tuning.tune(chosen, Path(out), tuning.Recipe(steps, seed=seed), on_step=show)
    return summary | {"verdict": tuning.verdict(summary)}


def game_rows(folder: str | Path) -> list[Record]:
    """A flat row for each team's game in a run of `eval`, `league` or `replay`."""
    return [
        _about(number, game) | {"solved": game["score"] > 0, "rounds": len(game["questions"])}
        for number, game in enumerate(read_games(Path(folder)), 1)
    ]


def round_rows(folder: str | Path) -> list[Record]:
    """A flat row for each round of those games."""
    rows = []
    for number, game in enumerate(read_games(Path(folder)), 1):
        moves = zip_longest(game["questions"], game["answers"], game["guesses"])
        for round_number, (question, answer, guess) in enumerate(moves, 1):
            played = {"round": round_number, "question": question, "answer": answer, "guess": guess}
            rows.append(_about(number, game) | played)
    return rows


def _about(number: int, game: Record) -> Record:
    return {"game": number, **{key: game.get(key) for key in _OF_A_GAME}}


@contextmanager
def _lineup(chosen: Settings, partner: str) -> Iterator[Lineup]:
    if partner == "model" and chosen.model == NO_MODEL:
        raise InputError('The partner "model" needs a model.')
    with tempfile.TemporaryDirectory(prefix="twentyq") as scratch:
        roles = {
            "guesser": Role(own_guesser(chosen)),
            "partner": find_role(partner, PARTNERS, "partner", Path(scratch)),
        }
        lineup = Lineup(roles, chosen, Path(scratch))
        if lineup.uses_model:
            lineup = replace(lineup, settings=downloaded(chosen, _quietly, announce=False))
        yield lineup


def _quietly(news: str) -> None:
    """What a command would tell its user."""

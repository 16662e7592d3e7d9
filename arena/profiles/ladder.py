"""Fits the share of each kind of partner to games that were played."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from agents import spelling
from agents.answerer import answer
from agents.guesser.forms import Form, form_of
from agents.guesser.kinds import KINDS
from agents.guesser.partners import Partners
from agents.guesser.profile import Profile
from agents.meaning import meanings_of
from agents.reading.reader import read
from agents.rules import AnswererView, Round
from arena import InputError, Track, untracked
from arena.runs.records import Record, read_games, read_records, read_setup
from keywords.base import KnowledgeBase
from keywords.words import Array

# These numbers are all chosen.
# The default shares count as so many games, so that a few games move them only a little.
_PRIOR_GAMES = 20
_ITERATIONS = 200
# How sure the knowledge base may be, on a question that it did not understand exactly.
_LOOSE = 0.8


def with_fitted_shares(
    profile: Profile, folders: Sequence[Path], knowledge: KnowledgeBase, track: Track = untracked
) -> tuple[Profile, int]:
    """Also the number of games that had an answer to check."""
    partners = Partners(profile, knowledge)
    games = [game for folder in folders for game in _strangers_games(folder)]
    fits = []
    for game in track("Checking answers", games):
        if answers := list(_checkable(game, knowledge)):
            fits.append(_fit_of_kinds(answers, partners))
    if not fits:
        names = ", ".join(map(str, folders))
        raise InputError(f"{names} has no answers that can be checked. Record more games first.")
    shares = _likeliest_shares(np.array(fits)).round(4).clip(0.0001, 0.9999)
    return replace(profile, shares=dict(zip(KINDS, shares.tolist(), strict=True))), len(fits)


def _strangers_games(folder: Path) -> Iterator[Record]:
    """Less those answered by the user's own agent, which sits in every episode of theirs."""
    games, own = read_games(folder), set[str]()
    if read_setup(folder)["kind"] == "replays":
        tables = [
            {team[seat] for team in episode["teams"] for seat in ("guesser", "partner")}
            for episode in read_records(folder)
        ]
        own = set.intersection(*tables) if tables else own
    return (game for game in games if {game["partner"]} != own)


def _checkable(game: Record, knowledge: KnowledgeBase) -> Iterator[tuple[Round, float]]:
    """Each answer that says something of the partner's skills, and the chance that yes is true."""
    meanings, keyword, category = meanings_of(knowledge), game["keyword"], game["category"]
    moves = zip(game["questions"], game["answers"], strict=False)
    for number, (question, said) in enumerate(moves):
        if said not in ("yes", "no"):
            continue
        played, form = Round(question, said == "yes"), form_of(question)
        if form == Form.MEANING:
            truth, degree = meanings.opinion(keyword, category, read(question))
            surest = 1.0 if degree == "exact" else _LOOSE
            yield played, min(max(truth, 1 - surest), surest)
        elif form == Form.HANDSHAKE and number > 0:
            continue  # Some accept it only in the first round.
        elif form == Form.LETTER or spelling.parse_standard(question) or _is_for_a_model(question):
            # Any other wording shows neither the partner's rules nor its model at their best.
            yield played, float(answer(AnswererView(keyword, category, question), knowledge))


def _is_for_a_model(question: str) -> bool:
    return getattr(spelling.parse(question), "for_a_model", None) == question


def _fit_of_kinds(answers: list[tuple[Round, float]], partners: Partners) -> Array:
    """[kind]: the chance that each would have given these answers. See candidates.py."""
    evidence = {form: np.ones(habits.shape[1]) for form, habits in partners.habits.items()}
    for played, truth in answers:
        evidence[form_of(played.question)] *= partners.likelihood(played, np.array([truth]))[:, 0]
    fit: Array = np.prod([partners.habits[form] @ evidence[form] for form in Form], axis=0)
    return fit


def _likeliest_shares(fits: Array) -> Array:
    """By expectation-maximisation, from fits[game, kind]."""
    shares = default = np.array([kind.share for kind in KINDS.values()])
    for _ in range(_ITERATIONS):
        blame = fits * shares
        blame /= blame.sum(axis=1, keepdims=True)
        counts = blame.sum(axis=0) + _PRIOR_GAMES * default
        shares = counts / counts.sum()
    return shares

"""The role-play leaderboard: by the published rule, and by ours."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import fmean, median

import numpy as np

from arena.analysis.scores import Summary
from arena.report.page import Page, Table, Transcript
from arena.runs.hashes import hash_of
from games.roleplay import CRITERIA
from games.roleplay.results import OTHER_TURNS, Judged

PUBLISHED_WEIGHTS = (0.333, 0.333, 0.333)
# Ours is fixed, so that adding a model moves no other's score.
REFERENCE_LENGTH = 500
# PingPong's: the most that length can cost, the gap within which models share a rank, and the size
# of the bootstrap.
_PENALTY, _SAME_RANK, _RESAMPLES = 0.07, 0.06, 1000

Conversations = dict[str, dict[str, Judged]]
"""By their messages, and then by judge."""


def by_player(results: Iterable[Judged]) -> dict[str, Conversations]:
    players: dict[str, Conversations] = defaultdict(lambda: defaultdict(dict))
    for judged in results:
        output = judged.output
        key = output["messages"] or [output["character"]["char_name"], output["situation"]["text"]]
        players[judged.player][hash_of(key)][judged.judge] = judged
    return players


def leaderboard(
    players: dict[str, Conversations], weights: tuple[float, ...] = PUBLISHED_WEIGHTS, seed: int = 0
) -> dict[str, Summary]:
    """Best first, by the published score."""
    lengths = {name: _length(conversations) for name, conversations in players.items()}
    typical, board = median(lengths.values()), {}
    for name, conversations in players.items():
        groups = [list(conversations[key].values()) for key in sorted(conversations)]
        # The published rule does not count a verdict's turns.
        kept = [[j for j in group if j.problem in (None, OTHER_TURNS)] for group in groups]
        usable = [group for group in kept if group]
        marks = [m for group in usable if (m := _marks([j for j in group if not _refuses(j)]))]
        factor, scores = _factor(typical, lengths[name]), np.reshape(marks, (-1, 3)) @ weights
        own = np.array([_our_score(group, weights) for group in groups])
        board[name] = {
            **{c: fmean(m[i] for m in marks) if marks else None for i, c in enumerate(CRITERIA)},
            "avg_score": float(scores.mean()) if marks else None,
            "refusal_ratio": fmean(any(map(_refuses, group)) for group in usable)
            if usable
            else None,
            "num_cases": len(groups),
            "avg_length": lengths[name],
            "length_factor": factor,
            **_bootstrapped("length_norm_score", scores * factor, seed),
            **_bootstrapped("our_score", own * _factor(REFERENCE_LENGTH, lengths[name]), seed),
            "self_judged": any(j.judge == name for group in groups for j in group),
            "problems": dict(Counter(j.problem for group in groups for j in group if j.problem)),
        }
    order = sorted(board, key=lambda name: -(board[name]["length_norm_score"] or 0))
    leader, rank = np.inf, 0
    for place, name in enumerate(order, 1):
        if leader - (score := board[name]["length_norm_score"] or 0) > _SAME_RANK:
            leader, rank = score, place
        board[name]["rank"] = rank
    return {name: board[name] for name in order}


def leaderboard_table(board: dict[str, Summary], title: str) -> Table:
    def number(row: Summary, key: str) -> str:
        if row[key] is None:
            return "–"
        if f"{key}_interval" not in row:
            return f"{row[key]:.2f}"
        low, high = row[f"{key}_interval"]
        return f"{row[key]:.2f} ± {(high - low) / 2:.2f}"

    keys = ("length_norm_score", "our_score", "avg_score", *CRITERIA, "refusal_ratio")
    rows = [
        (
            r["rank"],
            f"{name}*" if r["self_judged"] else name,
            *(number(r, k) for k in keys),
            r["avg_length"],
            r["num_cases"],
        )
        for name, r in board.items()
    ]
    notes = ["± is half of a 95% bootstrap interval. Ours counts refusals and failures as 1."]
    if any(row["self_judged"] for row in board.values()):
        notes.append("* It also judged itself.")
    notes += [
        f"{name}: {n} with {what}."
        for name, r in board.items()
        for what, n in r["problems"].items()
    ]
    columns = "Rank,Model,Published,Ours,Unpenalised,In character,Fun,Fluent,Refused,Length,Chats"
    return Table(title, columns.split(","), rows, " ".join(notes))


def leaderboard_page(players: dict[str, Conversations], tables: list[Table]) -> Page:
    page = Page("Role-play leaderboard", tables)
    for name, conversations in players.items():
        for group in conversations.values():
            output = next(iter(group.values())).output
            who = output["character"]["char_name"]
            lines = [
                ("User" if m["role"] == "user" else who, m["content"]) for m in output["messages"]
            ]
            for judge, judged in group.items():
                scores = {} if judged.problem else judged.output["scores"]
                verdict = "\n".join(f"{key}: {value}" for key, value in scores.items())
                lines.append((f"Judge {judge}", judged.problem or verdict))
            page.add(Transcript(who, name, output["situation"]["text"], ("Who", "What"), lines))
    return page


def _our_score(group: list[Judged], weights: tuple[float, ...]) -> float:
    usable = [judged for judged in group if not judged.problem]
    usable = [judged for judged in usable if judged.judge != judged.player] or usable
    if not usable or any(map(_refuses, usable)):
        return 1.0
    return float(np.average(_marks(usable), weights=weights))


def _marks(judges: list[Judged]) -> list[float]:
    """Each criterion's mean over turns, and then over judges."""
    return [fmean(fmean(j.output["scores"][c]) for j in judges) for c in CRITERIA if judges]


def _refuses(judged: Judged) -> bool:
    return any(judged.output["scores"]["is_refusal"])


def _length(conversations: Conversations) -> int:
    chats = (next(iter(group.values())).output["messages"] for group in conversations.values())
    return int(
        fmean([len(m["content"]) for c in chats for m in c if m["role"] == "assistant"] or [0])
    )


def _factor(reference: float, length: int) -> float:
    return float(np.clip(1 + _PENALTY * (reference / max(length, 1) - 1), 1 - _PENALTY, 1))


def _bootstrapped(name: str, values: np.ndarray, seed: int) -> Summary:
    if not len(values):
        return {name: None}
    means = np.random.default_rng(seed).choice(values, (_RESAMPLES, len(values))).mean(axis=1)
    return {
        name: float(values.mean()),
        f"{name}_interval": np.percentile(means, [2.5, 97.5]).tolist(),
    }

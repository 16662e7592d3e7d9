"""How far the judges agree with each other, and with people's ratings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.stats import kendalltau, rankdata, spearmanr

from arena import InputError
from arena.analysis.scores import Summary
from arena.files.text import find_table, read_text, tidy
from arena.report.page import Table
from games.roleplay import CRITERIA
from games.roleplay.results import Judged

PEOPLE, _ALL_JUDGES = "people", "the judges' mean"
_NAMES = ("player", "character", "situation")
# Two raters are compared only if they share so many conversations. Chosen.
_FEWEST = 3

Scene = tuple[str, ...]
"""The player's name, the character's and the situation's text, in lower case."""
Ratings = dict[Scene, float]
"""Each conversation's mean over the criteria."""


def read_ratings(path: Path) -> Ratings:
    """Several rows for one conversation are several people's, and are averaged."""
    columns = (*_NAMES, *CRITERIA)
    names = {spelt: name for name in columns for spelt in (name, name.replace("_", " "))}
    if not (table := find_table(path, read_text(path), names, set(columns))):
        raise InputError(f"{path} needs a header row with {', '.join(columns)}.")
    given = defaultdict(list)
    for where, row in table.rows:
        try:
            marks = [float(row[criterion].replace(",", ".")) for criterion in CRITERIA]
        except ValueError:
            marks = [0.0]
        if not all(1 <= mark <= 5 for mark in marks):
            raise InputError(f"{where} needs a number from 1 to 5 for {', '.join(CRITERIA)}.")
        given[_scene(*(row[name] for name in _NAMES))].append(fmean(marks))
    return {scene: fmean(marks) for scene, marks in given.items()}


def check_ratings(people: Ratings, results: Iterable[Judged], path: Path) -> None:
    """A misspelt name would otherwise drop its ratings unseen."""
    if unknown := people.keys() - set(map(_scene_of, results)):
        player, character, situation = min(unknown)
        raise InputError(
            f'{path} rates "{player}" as "{character}" in "{situation[:60]}", which is not among '
            "the results. Spell the three as the results files do, or remove the row."
        )


def agreement(results: Iterable[Judged], people: Ratings | None = None) -> dict[str, Summary]:
    """For each pair of raters that share enough conversations, refusals left out."""
    raters: dict[str, Ratings] = defaultdict(dict)
    for judged in results:
        output = judged.output
        if not judged.problem and not any(output["scores"]["is_refusal"]):
            mark = fmean(fmean(output["scores"][c]) for c in CRITERIA)
            raters[judged.judge][_scene_of(judged)] = mark
    pairs = list(combinations(sorted(raters), 2))
    if people is not None:
        judges = list(raters.values())
        if len(judges) > 1:
            scenes = set[Scene]().union(*judges)
            raters[_ALL_JUDGES] = {s: fmean(j[s] for j in judges if s in j) for s in scenes}
        pairs += [(name, PEOPLE) for name in raters]
        raters[PEOPLE] = people
    figures = {}
    for first, second in pairs:
        if len(shared := sorted(raters[first].keys() & raters[second].keys())) >= _FEWEST:
            a, b = ([round(raters[name][scene], 6) for scene in shared] for name in (first, second))
            figures[f"{first} and {second}"] = {"conversations": len(shared), **_measures(a, b)}
    return figures


def agreement_table(figures: dict[str, Summary]) -> Table:
    measures = "spearman", "kendall", "alpha"
    rows = [
        (
            pair,
            own["conversations"],
            *("–" if own[m] is None else f"{own[m]:.2f}" for m in measures),
        )
        for pair, own in figures.items()
    ]
    columns = ["Between", "Chats", "Spearman", "Kendall", "Krippendorff"]
    return Table("Agreement", columns, rows, "A rater who gives one score to all has no ranking.")


def _measures(a: list[float], b: list[float]) -> Summary:
    both_vary = len(set(a)) > 1 and len(set(b)) > 1
    return {
        "spearman": float(spearmanr(a, b).statistic) if both_vary else None,
        "kendall": float(kendalltau(a, b).statistic) if both_vary else None,
        "alpha": _ordinal_alpha(a, b) if len({*a, *b}) > 1 else None,
    }


def _ordinal_alpha(a: list[float], b: list[float]) -> float:
    """Krippendorff's, for two raters. His ordinal distance is that between mean ranks."""
    ranks = rankdata([*a, *b])
    observed = np.mean(np.square(ranks[: len(a)] - ranks[len(a) :]))
    return float(1 - observed / (2 * np.var(ranks, ddof=1)))


def _scene_of(judged: Judged) -> Scene:
    output = judged.output
    return _scene(judged.player, output["character"]["char_name"], output["situation"]["text"])


def _scene(*names: str) -> Scene:
    return tuple(tidy(name).lower() for name in names)

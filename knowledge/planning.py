"""Chooses the cells that the next pass of labelling asks: the doubtful ones that games turn on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from agents.guesser.forms import Form, Rates
from agents.guesser.information import Channel
from agents.guesser.profile import Profile
from keywords.base import sigmoid
from keywords.words import Array
from knowledge.draft import Draft
from knowledge.labels import rows_by_title
from knowledge.meanings import Meaning
from knowledge.paths import played_cells
from knowledge.prior import FLATTENING
from knowledge.source import Source

# These numbers are all chosen.
# A cell that is surer than this is not worth an answer.
_SURE_YES, _SURE_NO = 0.97, 0.008
# One answer is checked by a second if it leaves the cell this near to even. So is a share of the
# rest, for the calibration.
_DOUBTFUL, _RECHECKED = 0.25, 0.02
# Cells get surer once they are answered, so the games are played as if they already were.
_SHARPENING = 1.3
# A question that nothing answers yet is put about so many keywords, drawn by their prior.
_SEEDS = 400


def cells_to_ask(
    draft: Draft, log_odds: Array, profile: Profile, mix: Mapping[str, float], limit: int, seed: int
) -> dict[str, list[str]]:
    """For each question, the titles to put it about, from games on the `limit` likeliest."""
    draw, prior = np.random.default_rng(seed), _prior(draft.meanings, mix)
    named = np.array(sorted(set(rows_by_title(draft.meanings).values())))
    counts, leads = draft.labels.votes.tally(log_odds.shape)
    # Words without labels, such as those that a user has just listed, come first.
    secrets = named[np.lexsort((-prior[named], named < draft.labelled))][:limit]

    rows: dict[int, list[int]] = defaultdict(list)
    for column in draft.labels.unanswered():
        size, chances = min(_SEEDS, len(named)), prior[named] / prior[named].sum()
        rows[column] = draw.choice(named, size, replace=False, p=chances).tolist()
    partner = _partner(draft.source, profile, useless=list(rows))
    table = sigmoid(_SHARPENING * log_odds).clip(0.005, 0.995)
    for column, playing in played_cells(table, prior, secrets, partner, seed):
        chance, answers = sigmoid(log_odds[playing, column]), counts[playing, column]
        is_open = (answers == 0) & (chance > _SURE_NO) & (chance < _SURE_YES)
        is_doubtful = (abs(chance - 0.5) < _DOUBTFUL) & (leads[playing, column] != 0)
        is_rechecked = (answers == 1) & (is_doubtful | (draw.random(len(playing)) < _RECHECKED))
        rows[column] += playing[is_open | is_rechecked].tolist()

    wordings = [question.wording for question in draft.source.questions.values()]
    return {
        wordings[column]: [draft.meanings[row].title for row in dict.fromkeys(asked)]
        for column, asked in sorted(rows.items())
        if asked
    }


def _prior(meanings: list[Meaning], mix: Mapping[str, float]) -> Array:
    prior = np.array([sum(w**FLATTENING for w in m.weights.values()) for m in meanings])
    categories = np.array([meaning.category for meaning in meanings])
    for category in set(categories):
        # Not 0, so that every keyword can be played.
        prior[categories == category] *= (mix[category] + 1e-6) / prior[
            categories == category
        ].sum()
    return prior


def _partner(source: Source, profile: Profile, useless: list[int]) -> Channel:
    """The profiled model, which makes the player ask what the guesser would."""
    rates = []
    for column, (name, question) in enumerate(source.questions.items()):
        if name in source.retired or column in useless:
            rates.append(Rates(0.5, 0.5))
        elif question.wording in profile.questions:
            rates.append(profile.questions[question.wording].rates)
        else:
            rates.append(profile.forms[Form.MEANING])
    if_true, if_false = np.array(rates, np.float32).T
    return Channel(if_true[None], if_false[None])

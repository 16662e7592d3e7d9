"""The answer table: for each meaning and question, the chance that an answerer says yes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from arena import Track, untracked
from keywords.base import LOGIT_STEP, logit, sigmoid
from keywords.words import Array
from knowledge.calibration import Cells, fit_calibration
from knowledge.completion import fit_completion
from knowledge.embedding import Embedder
from knowledge.features import features_of
from knowledge.labels import Labels, Votes
from knowledge.meanings import Meaning

# The share of played answers that the calibration is fitted on; more, of cells that have several,
# since only those show how far an answer repeats. Chosen.
_KEPT_BACK, _KEPT_BACK_OF_SEVERAL = 0.08, 0.25
# No stored cell is surer than this, which also keeps the file small.
_SUREST = 0.997
# The calibrated log-odds allow for an answerer's slips, and the belief allows for them again. So
# the stored ones are this many times as large. Fitted to blind games on Kaggle's published things.
_SHARPNESS = 1.3
# For a word with no labels, no facts and no head in WordNet. Chosen.
_TRUST_IN_A_NAME = 0.2
_FACTOR_STEPS = 15
_BLOCK = 1024


@dataclass(frozen=True)
class Table:
    log_odds: Array
    """[meaning, question], for the written meanings."""
    factors: Array
    """[meaning, factor], for all. Without labels, the log-odds are `factors @ loadings + bias`."""
    loadings: Array
    bias: Array

    def arrays(self, is_thing: Array) -> tuple[dict[str, Array], dict[str, Array]]:
        """Those of labelled.npz and of extended.npz. `is_thing` covers the labelled meanings."""
        table = sigmoid(_SHARPNESS * self.log_odds[: len(is_thing)])
        factors = self.factors[len(is_thing) :]
        rows = np.vstack([table[is_thing].mean(axis=0), table]).clip(1 - _SUREST, _SUREST)
        scale = np.abs(factors).max(axis=0) / _FACTOR_STEPS
        return {"labelled": np.round(logit(rows) / LOGIT_STEP).astype(np.int8)}, {
            "factors": np.round(factors / scale).astype(np.int8),
            "loadings": self.loadings * scale[:, None],
            "bias": self.bias,
        }


def fit_table(
    meanings: list[Meaning], labels: Labels, embed: Embedder, track: Track = untracked
) -> Table:
    """`labels` are of the first meanings."""
    features, (seen, unseen) = features_of(meanings, labels, embed), _split(labels)
    completion = fit_completion(features, labels, seen, track)
    loadings, bias = completion.loadings, completion.bias

    blind = completion.factors(features[: len(labels.written)], labels, seen)
    guesses = (blind[unseen.rows] * loadings.T[unseen.columns]).sum(axis=1) + bias[unseen.columns]
    calibration = fit_calibration(guesses, labels, seen, unseen)

    factors = completion.factors(features, labels, labels.votes)
    known = (labels.written, labels.kinds, *labels.votes.tally(labels.written.shape))
    log_odds = factors[: len(labels.written)] @ loadings + bias
    for first in range(0, len(log_odds), _BLOCK):
        block = slice(first, first + _BLOCK)
        written, kinds, counts, leads = (part[block] for part in known)
        cells = Cells(log_odds[block], written, kinds, counts, leads, np.arange(len(bias)))
        log_odds[block] = calibration.log_odds(cells).numpy()
    loadings, bias = calibration.of_unlabelled(loadings, bias)

    # The network is as sure of a name that it has never met as of any other.
    is_thing = np.array([meaning.category == "things" for meaning in meanings])
    usual = logit(sigmoid(log_odds[is_thing[: len(log_odds)]]).mean(axis=0))
    usual_factors = np.linalg.lstsq(loadings.T, usual - bias, rcond=None)[0]
    for row in range(labels.known, len(log_odds)):
        if not meanings[row].facts and meanings[row].synset < 0:
            factors[row] = usual_factors + _TRUST_IN_A_NAME * (factors[row] - usual_factors)
            log_odds[row] = factors[row] @ loadings + bias
    return Table(log_odds, factors, loadings, bias)


def _split(labels: Labels) -> tuple[Votes, Votes]:
    votes = labels.votes
    counts, _ = votes.tally(labels.written.shape)
    shares = np.where(counts[votes.rows, votes.columns] > 1, _KEPT_BACK_OF_SEVERAL, _KEPT_BACK)
    is_kept_back = np.random.default_rng(0).random(len(shares)) < shares
    return votes.take(~is_kept_back), votes.take(is_kept_back)

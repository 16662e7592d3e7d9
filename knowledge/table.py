"""The answer table: the labels, smoothed, and their extension to every other meaning."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from keywords.base import LOGIT_STEP, logit, sigmoid
from keywords.words import Array
from knowledge.embedding import Embedder
from knowledge.meanings import Meaning
from knowledge.probe import fit_probe
from knowledge.source import NO, YES, SourceError

_RELATIVES_RANK = 48


def answer_table(
    meanings: list[Meaning], questions: list[str], unlabelled: set[str], embed: Embedder
) -> tuple[dict[str, Array], dict[str, Array]]:
    """Dense rows for the meanings that have labels, which come first, and factors for the rest.

    In the `unlabelled` questions, a keyword that is not named is unknown instead of a no.
    """
    dense = [meaning for meaning in meanings if meaning.labels]
    labels = np.full((len(dense), len(questions)), np.nan, np.float32)
    columns = {name: column for column, name in enumerate(questions)}
    is_written = [name not in unlabelled for name in questions]
    labels[np.ix_([meaning.is_labelled for meaning in dense], is_written)] = NO
    is_stated = np.zeros(labels.shape, bool)
    for row, meaning in enumerate(dense):
        named = [columns[name] for name in meaning.labels]
        labels[row, named], is_stated[row, named] = list(meaning.labels.values()), True
    if empty := [questions[column] for column in np.flatnonzero(np.isnan(labels).all(axis=0))]:
        raise SourceError(
            f"Nothing answers the question {empty[0]}. Put a `yes:` line below it, or run "
            "`twentyq knowledge label`."
        )
    inputs = np.hstack(
        [
            embed([meaning.name for meaning in meanings]),
            embed([meaning.description for meaning in meanings]),
            embed([meaning.facts or meaning.description for meaning in meanings]),
            _relatives(meanings, np.nan_to_num(labels)),
        ]
    )
    probe = fit_probe(inputs[: len(dense)], labels)
    estimate = sigmoid(probe.log_odds(inputs[: len(dense)]))
    # Most noes are only questions left unnamed, so they yield more to the neighbours than a yes.
    is_denied = is_stated & (labels == NO)
    trust = np.select([labels == YES, is_denied, np.isnan(labels)], [0.85, 0.95, 0], 0.6)
    table = trust * np.nan_to_num(labels) + (1 - trust) * estimate
    usual = table[[meaning.category == "things" for meaning in dense]].mean(axis=0)
    factors = probe.factors(inputs[len(dense) :])
    scale = np.abs(factors).max(axis=0) / 31
    log_odds = logit(np.vstack([usual, table]).clip(0.01, 0.99))
    return {"labelled": np.round(log_odds / LOGIT_STEP).astype(np.int8)}, {
        "factors": np.round(factors / scale).astype(np.int8),
        "loadings": probe.loadings * scale[:, None],
        "bias": probe.bias,
    }


def _relatives(meanings: list[Meaning], labels: Array) -> Array:
    """The mean labels of the other words with the same head, modifier, synset and headings."""
    centred = labels - labels.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, -_RELATIVES_RANK:]
    rows = centred @ axes
    rows *= 0.05 / rows.std(axis=0) ** 0.5 / rows.std() ** 0.5
    ties = (
        lambda meaning: [meaning.name.split()[-1].removesuffix("s")],
        lambda meaning: [meaning.name.split()[0]],
        lambda meaning: [meaning.synset] * (meaning.synset >= 0),
        # Not its own group, which only labelled words have.
        lambda meaning: meaning.headings[meaning.is_labelled :][:3],
    )
    features = np.zeros((len(meanings), len(ties), _RELATIVES_RANK), np.float32)
    for number, tie in enumerate(ties):
        keys = [tie(meaning) for meaning in meanings]  # type: ignore[no-untyped-call]
        sums: dict[object, Array] = defaultdict(lambda: np.zeros(_RELATIVES_RANK + 1))
        counted = np.hstack([rows, np.ones((len(rows), 1))])
        for own_keys, row in zip(keys, counted, strict=False):
            for key in own_keys:
                sums[key] += row
        for index, own_keys in enumerate(keys):
            if found := [sums[key] for key in own_keys if key in sums]:
                total = np.sum(found, axis=0) - (
                    counted[index] * len(found) if index < len(rows) else 0
                )
                features[index, number] = total[:-1] / (total[-1] + 0.5)
    return features.reshape(len(meanings), -1)

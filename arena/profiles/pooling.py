"""Turns the measurements of one model, or of several, into a profile."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from agents.guesser.forms import ABOUT_THE_KEYWORD, Form, Rates
from agents.guesser.profile import Profile, Wording
from arena import InputError
from arena.profiles.measuring import Measurement, bits
from keywords.base import logit, sigmoid

# The table's labels are for the bank's own wording, and the best of a few small samples flatters.
# So another wording must be better by this many bits. Chosen.
_WORTH_REWORDING = 0.08
# Chosen: a model that is right 56% of the time.
_LEAST_BITS = 0.01
# A strong answerer's rates on meaning, and how far a pool's are moved towards them. Chosen, and
# checked on a sheet (docs/results.md).
_STRONG, _SHRINK = Rates(0.93, 0.07), 0.4


def pooled(base: Profile, measurements: Sequence[Measurement]) -> Profile:
    """The shares are `base`'s."""
    worth = np.array([bits(measurement.forms[Form.MEANING]) for measurement in measurements])
    if worth.max() < _LEAST_BITS:
        names = ", ".join(measurement.model for measurement in measurements)
        raise InputError(
            f"The answers of {names} hardly depend on the keyword, so no profile was written. "
            "Try a larger model, with its reasoning off."
        )

    def mean(rates: list[Rates]) -> Rates:
        # Squared, because the better models are the more like those of the ladder.
        both = np.average(rates, axis=0, weights=worth**2).clip(0.01, 0.99)
        return Rates(*both.round(3).tolist())

    questions = {}
    for question in measurements[0].questions:
        tried = [measurement.questions[question] for measurement in measurements]
        # A model that was not tried on a wording is taken to answer it as it does the bank's.
        rates = {
            text: mean([own.get(text, own[question]) for own in tried])
            for wordings in tried
            for text in wordings
        }
        best = max(rates, key=lambda text: bits(rates[text]))
        if bits(rates[best]) < bits(rates[question]) + _WORTH_REWORDING:
            best = question
        questions[question] = Wording(best, rates[best])
    profile = replace(
        base,
        forms={form: mean([m.forms[form] for m in measurements]) for form in ABOUT_THE_KEYWORD},
        questions=questions,
        models=tuple(measurement.model for measurement in measurements),
    )
    return profile if len(measurements) == 1 else shrunk(profile)


def shrunk(profile: Profile) -> Profile:
    """Several models stand for strangers, who may be stronger, and whose weak questions differ."""

    def nearer(rates: Rates) -> Rates:
        log_odds = (1 - _SHRINK) * logit(np.array(rates)) + _SHRINK * logit(np.array(_STRONG))
        return Rates(*sigmoid(log_odds).round(3).tolist())

    return replace(
        profile,
        forms=profile.forms | {Form.MEANING: nearer(profile.forms[Form.MEANING])},
        questions={
            q: Wording(text, nearer(rates)) for q, (text, rates) in profile.questions.items()
        },
    )

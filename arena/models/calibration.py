"""Measures a model, and fits how much its opinion should count in each role."""

from __future__ import annotations

import json
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from agents import ROOT
from agents.answerer import together
from agents.counsel import answer_prompt
from agents.meaning import DEGREES, Opinion, meanings_of
from agents.model import NO_HURRY, LanguageModel
from agents.reading.reader import read
from agents.settings import AUTO, Settings
from arena import Track, untracked
from arena.models.cache import cache_file
from arena.models.examples import read_calibration_games
from arena.runs.hashes import fingerprint, hash_files, hash_of
from arena.runs.records import write_json
from keywords.base import array_files, load_knowledge, logit, sigmoid
from keywords.facts import FILE as FACTS
from keywords.words import Array
from prompts import Prompts

# The largest weight that the settings accept.
_MOST = 5.0
# The knowledge base's log-odds are already calibrated, so their weights are expected to be within
# about a quarter of 1. Chosen.
_FIRMNESS = 16.0

Calibration = dict[str, Any]


def stored(settings: Settings, four_bit: bool) -> Calibration | None:
    """None if there is none for these very files of model, adapter, prompt and knowledge."""
    path = user_cache_path("twentyq") / _name(settings, four_bit)
    return json.loads(path.read_bytes()) if path.is_file() else None


def calibrate(
    settings: Settings, four_bit: bool, model: LanguageModel, track: Track = untracked
) -> Calibration:
    """Measures `model`, and stores the result for these settings, whose model is a folder."""
    calibration = measure(model, settings, track)
    write_json(cache_file(_name(settings, four_bit)), calibration)
    return calibration


def with_weights(settings: Settings, calibration: Calibration | None) -> Settings:
    """Fills in the weights that the user left at "auto"."""
    fitted = calibration["weights"] if calibration else settings.weights
    weights = {
        name: fitted[name] if set_to == AUTO else set_to
        for name, set_to in settings.weights.items()
    }
    return replace(settings, weights=weights)


def measure(model: LanguageModel, settings: Settings, track: Track = untracked) -> Calibration:
    meanings, prompts = meanings_of(load_knowledge(settings.knowledge)), Prompts(settings.prompts)
    opinions, judged, truths = list[Opinion](), list[float](), list[bool]()
    for game in track("Calibrating", read_calibration_games()):
        readings = [read(example.question) for example in game]
        texts = [answer_prompt(prompts, game[0].keyword, reading.text) for reading in readings]
        judged += [yes for yes, _ in model.choose(texts, ("yes", "no"), NO_HURRY)]
        opinions += [meanings.opinion(game[0].keyword, "", reading) for reading in readings]
        truths += [example.yes for example in game]

    weights = _fitted_weights(opinions, np.array(judged), np.array(truths))
    fitted = replace(settings, weights=dict(weights))
    chances = {
        "model": judged,
        "knowledge": [opinion.chance for opinion in opinions],
        "together": [together(*pair, fitted) for pair in zip(opinions, judged, strict=True)],
    }
    accuracy = {name: float(np.mean((np.array(c) > 0.5) == truths)) for name, c in chances.items()}
    return {"examples": len(truths), "accuracy": accuracy, "weights": weights}


def _fitted_weights(opinions: list[Opinion], judged: Array, truths: Array) -> dict[str, float]:
    known, model = logit(np.array([opinion.chance for opinion in opinions])), logit(judged)
    degrees = np.array([opinion.degree for opinion in opinions])
    by_degree = [np.where(degrees == degree, known, 0) for degree in DEGREES]
    weights = {"answerer": 0.0, "bias": 0.0, "close": 1.0, "loose": 1.0, "guesser": 0.0}
    if (fit := _fit(model, by_degree, truths)) is not None:
        # Only the sign of the sum matters, so all are given relative to an exact reading.
        answerer, bias, exact, close, loose = fit
        scale = max(exact, answerer / _MOST)
        relative = {"answerer": answerer, "bias": bias, "close": close, "loose": loose}
        weights |= {name: value / scale for name, value in relative.items()}
    # The guesser asks the bank's questions, on which the table is harder to improve on.
    in_bank = degrees != "loose"
    if (fit := _fit(model[in_bank], [known[in_bank]], truths[in_bank])) is not None:
        weights["guesser"] = fit[0]
    limits = {name: (-20, 20) if name == "bias" else (0, _MOST) for name in weights}
    return {name: round(float(np.clip(weights[name], *limits[name])), 2) + 0.0 for name in weights}


def _fit(model: Array, known: list[Array], truths: Array) -> Array | None:
    """Logistic regression: the weights of the model, of a constant, and of each of `known`.

    None unless the model's weight is two standard errors above 0.
    """
    inputs = np.column_stack([model, np.ones(len(model)), *known])
    expected = np.array([0.0, 0.0, *[1.0] * len(known)])
    firmness = np.diag([1.0, 1.0, *[_FIRMNESS] * len(known)])
    weights = np.zeros(len(expected))
    for _ in range(30):
        chance = sigmoid(inputs @ weights)
        curvature = inputs.T * (chance * (1 - chance)) @ inputs + firmness
        slope = inputs.T @ (truths - chance) - firmness @ (weights - expected)
        weights += np.linalg.solve(curvature, slope)
    return weights if weights[0] > 2 * np.linalg.inv(curvature)[0, 0] ** 0.5 else None


def _name(settings: Settings, four_bit: bool) -> str:
    files = [*array_files(settings.knowledge), Prompts(settings.prompts).path("answer")]
    code = [ROOT.glob(f"agents/{package}/*.py") for package in ("meaning", "reading")]
    files += [FACTS, *sorted(chain(*code)), ROOT / "agents" / "counsel.py", Path(__file__)]
    key = [fingerprint(settings.model, settings.adapter), four_bit, hash_files(files)]
    return f"calibrations/{hash_of(key)}.json"

"""Measures a model, and fits how much its opinion should count in each role."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from agents import ROOT
from agents.counsel import answer_prompt
from agents.meaning import meanings_of
from agents.model import LanguageModel
from agents.settings import AUTO, Settings
from arena import Track, untracked
from arena.examples import read_examples
from arena.hashes import fingerprint, hash_files, hash_of
from arena.records import write_json
from keywords.base import array_files, load_knowledge, logit, sigmoid
from keywords.words import Array
from prompts import Prompts

_QUESTIONS = 150
_MOST = 5.0

Calibration = dict[str, Any]


def stored(settings: Settings, four_bit: bool) -> Calibration | None:
    """None if there is none for these very files of model, adapter, prompt and knowledge."""
    path = _path(settings, four_bit)
    return json.loads(path.read_bytes()) if path.is_file() else None


def calibrate(
    settings: Settings, four_bit: bool, model: LanguageModel, track: Track = untracked
) -> Calibration:
    """Measures `model`, and stores the result for these settings, whose model is a folder."""
    calibration = measure(model, settings, track)
    path = _path(settings, four_bit)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_json(path, calibration)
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
    groups = [group[1:-1] for group in read_examples(for_calibration=True)]
    groups = groups[:: max(1, len(groups) // _QUESTIONS)][:_QUESTIONS]
    rows = []
    for number, group in enumerate(track("Calibrating", groups)):
        texts = [answer_prompt(prompts, keyword, question) for keyword, question, _ in group]
        judged = model.choose(texts, ("yes", "no"), 1e9)
        for (keyword, question, yes), (chance, _) in zip(group, judged, strict=True):
            believed = meanings.probability(keyword, "", question)
            rows.append((believed, chance, yes, number, bool(meanings.bank_question(question))))
    known, opinion, truth, group_of, in_bank = np.array(rows).T
    known, opinion = logit(known), logit(opinion)

    scale, weight, bias = _fit([known, opinion, np.ones(len(rows))], truth)
    # The guesser compares candidates on one question, where only differences of opinion count.
    means = np.array([opinion[group_of == number].mean() for number in group_of])
    # It asks the bank's questions, on which the table is harder to improve on.
    guesser = _fit([known[in_bank > 0], (opinion - means)[in_bank > 0]], truth[in_bank > 0])[1]
    scale = max(scale, weight / _MOST, 1e-6)
    weights = {
        "answerer": weight / scale,
        "bias": bias / scale if weight else 0,
        "guesser": min(guesser, _MOST),
    }
    weights = {
        name: round(float(np.clip(value, -20, 20)), 2) + 0.0 for name, value in weights.items()
    }
    together = known + weights["answerer"] * opinion + weights["bias"]
    scores = {"model": opinion, "knowledge": known, "together": together}
    accuracy = {name: float(np.mean((score > 0) == truth)) for name, score in scores.items()}
    return {"examples": len(rows), "accuracy": accuracy, "weights": weights}


def _fit(columns: list[Array], truth: Array) -> Array:
    """Logistic regression. The second weight is 0 unless it is two standard errors above it."""
    inputs, weights = np.column_stack(columns), np.zeros(len(columns))
    for _ in range(30):
        chance = sigmoid(inputs @ weights)
        curvature = inputs.T * (chance * (1 - chance)) @ inputs + np.eye(len(columns))
        weights += np.linalg.solve(curvature, inputs.T @ (truth - chance) - weights)
    if weights[1] < 2 * np.linalg.inv(curvature)[1, 1] ** 0.5:
        weights[1] = 0
    return weights


def _path(settings: Settings, four_bit: bool) -> Path:
    files = [*array_files(settings.knowledge), Prompts(settings.prompts).path("answer")]
    files += [*sorted(ROOT.glob("agents/meaning/*.py")), Path(__file__)]
    key = [fingerprint(settings.model, settings.adapter), four_bit, hash_files(files)]
    return user_cache_path("twentyq") / "calibrations" / f"{hash_of(key)}.json"

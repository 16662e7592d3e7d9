"""`twentyq calibrate --partner`."""

from __future__ import annotations

import shlex
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from agents.guesser.kinds import KINDS
from agents.guesser.profile import Profile, load_profile
from agents.model import Chooser
from agents.model.adapters import public_name, with_local_files
from agents.model.files import find_model, read_json
from agents.settings import NO_MODEL, Settings, SettingsError, has_gpu
from arena import InputError
from arena.models.endpoints import endpoint, is_endpoint
from arena.models.memory import check_fit, this_machine
from arena.models.presets import hub_name
from arena.profiles.answers import Respondent
from arena.profiles.ladder import with_fitted_shares
from arena.profiles.measuring import Measurement, bits, measure
from arena.profiles.pooling import pooled
from arena.profiles.trials import Trials
from arena.runs.hashes import fingerprint, hash_files
from arena.runs.records import is_run, write_text
from arena.runs.run import run_folder
from arena.seats.simulated import SIMULATED
from keywords.base import load_knowledge
from prompts import Prompts
from twentyq.settings import open_model
from twentyq.terminal import note, say, show_json, show_table, track


def profile_partners(
    names: list[str], settings: Settings, out: Path, limit: int, pairs: int, as_json: bool
) -> None:
    """Each name is a model, whose rates are measured, or a folder of games, for the shares."""
    profile = _starting_profile(settings, out)
    names = list(dict.fromkeys(names))
    folders = [Path(name) for name in names if not is_endpoint(name) and is_run(Path(name))]
    games = 0
    if folders:
        knowledge = load_knowledge(settings.knowledge)
        profile, games = with_fitted_shares(profile, folders, knowledge, track)
    # Every name is checked before any is measured.
    models = [_respondent(name, settings) for name in names if Path(name) not in folders]
    measurements = _measure_each(models, settings, limit, pairs) if models else []
    if measurements:
        profile = pooled(profile, measurements)
    write_text(out, profile.to_json())
    if as_json:
        show_json(_summary(profile, measurements, games) | {"out": str(out)})
        return
    if measurements:
        _show_rates(profile, measurements)
    if games:
        rows = [(n, f"{k.share:.0%}", f"{profile.shares[n]:.0%}") for n, k in KINDS.items()]
        show_table(f"The partners of {games} games", ("Kind", "Default", "Fitted"), rows)
    say(f"Wrote {out}. To play or build with it: --set {shlex.quote(f'profile={out}')}")


def _starting_profile(settings: Settings, out: Path) -> Profile:
    """What is not measured anew is kept: from the setting, or else from `out` or the default."""
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"--out needs a file in a folder that exists, not {out}.")
    try:
        earlier = load_profile(str(out)) if out.exists() else None
    except SettingsError as error:
        raise InputError(f"Not replacing {out}: give another --out. {error}") from error
    return earlier if earlier and not settings.profile else load_profile(settings.profile)


def _respondent(name: str, settings: Settings) -> Respondent:
    if name == NO_MODEL or name in SIMULATED:
        raise InputError("--partner needs a model or a folder of games, not a simulated partner.")
    if not is_endpoint(name) and Path(name).exists() and not Path(name, "config.json").exists():
        raise InputError(
            f"{name} is neither a model's folder nor one that replay or league wrote. "
            "Give Kaggle's episodes to `twentyq replay` first."
        )
    local = replace(settings, model=hub_name(name), adapter="")
    if is_endpoint(name):
        endpoint(name).check()
        label = name.split("#")[1]
    else:
        if not _is_seq2seq(local.model):
            check_fit(local.model, "play", this_machine())
        local = with_local_files(local)
        label = Path(public_name(local.model)).name
    prompts = Prompts(settings.prompts)
    setup = {
        "kind": "profile",
        "model": f"{label} {fingerprint(local.model, '')}",
        "device": "GPU" if has_gpu() and not is_endpoint(name) else "CPU or endpoint",
        "prompt": hash_files([prompts.path("partner")]),
    }
    folder = run_folder(["profile", label], setup)
    return Respondent(label, partial(_open, local), prompts, folder, setup)


def _measure_each(
    models: list[Respondent], settings: Settings, limit: int, pairs: int
) -> list[Measurement]:
    trials = Trials(settings)
    asked = trials.most_asked(limit, track)
    measurements = []
    while models:
        model = models.pop(0)  # So that its memory is free for the next.
        note(f"{model.name}'s answers are kept in {model.folder}, and none is asked twice.")
        measurements.append(measure(model, trials, asked, pairs, track))
        if model.failures:
            note(f"{model.failures} replies were neither yes nor no, and are left out.")
    return measurements


def _open(settings: Settings) -> Chooser:
    if is_endpoint(settings.model) or not _is_seq2seq(settings.model):
        return open_model(settings)
    from arena.profiles.seq2seq import Seq2SeqModel

    return Seq2SeqModel(Path(settings.model))


def _is_seq2seq(model: str) -> bool:
    config = read_json(find_model(model, weights=False) / "config.json")
    return bool(config.get("is_encoder_decoder"))


def _summary(profile: Profile, measurements: list[Measurement], games: int) -> dict[str, Any]:
    return {
        "models": {m.model: {f.value: rates for f, rates in m.forms.items()} for m in measurements},
        "questions": len(profile.questions),
        "reworded": _reworded(profile),
        "games": games,
        "shares": profile.shares,
    }


def _reworded(profile: Profile) -> dict[str, str]:
    return {own: text for own, (text, _) in profile.questions.items() if text != own}


def _show_rates(profile: Profile, measurements: list[Measurement]) -> None:
    for measurement in measurements:
        rows = [
            (form.value, f"{rates.if_true:.0%}", f"{rates.if_false:.0%}", f"{bits(rates):.2f}")
            for form, rates in measurement.forms.items()
        ]
        show_table(measurement.model, ("Form", "Yes when true", "Yes when false", "Bits"), rows)
    say(f"Questions measured: {len(profile.questions)}. Reworded: {len(_reworded(profile))}.")

"""A whole tuning run: lessons, training, scores and calibration. Running it again resumes it."""

from __future__ import annotations

import gc
import json
import shutil
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain, islice
from pathlib import Path
from random import Random
from typing import Any, Literal

import torch

from agents.model import NO_HURRY
from agents.model.adapters import BASE, FILES, base_record
from agents.model.files import find_model
from agents.model.inference import LocalModel
from agents.model.loading import load_model, load_tokenizer, with_adapter
from agents.settings import Settings, has_gpu
from arena import InputError, Track, untracked
from arena.analysis.scores import paired
from arena.files.sheet import read_answered
from arena.models.calibration import calibrate, stored
from arena.models.examples import read_games
from arena.models.memory import RANK, ROW_TOKENS, check_fit, this_machine
from arena.models.presets import hub_name
from arena.runs.hashes import hash_of
from arena.runs.records import is_foreign, recording, write_json
from arena.runs.run import SETS
from finetune.curriculum import Curriculum
from finetune.curve import draw_losses
from finetune.launch import train_on_two
from finetune.lessons import Lesson, answering
from finetune.packing import Packer, Row
from finetune.training import LOSSES, RESULT, ROWS_A_STEP, Job, OnStep, train
from prompts import Prompts

SUMMARY, CURVE = "tuning.json", "loss.png"
INDEPENDENT = "games"
"""The score on questions as bots ask them, which were answered without sight of the table."""
# These are all chosen. Each score before and after is on at most so many answers.
_SCORED = 400
# Of the rows that are not the user's own: those that teach the guesser's part.
_DIALOGUE_SHARE = 0.15
# The user's examples fill at most this share of the rows, and each is seen at most so often.
_MOST_OF_OWN, _MOST_REPEATS = 0.5, 3


@dataclass(frozen=True)
class Recipe:
    steps: int = 500
    rank: int = RANK
    learning_rate: float | None = None
    seed: int = 0


def tune(
    settings: Settings,
    out: Path,
    recipe: Recipe | None = None,
    own: Sequence[Lesson] = (),
    say: Callable[[str], None] = print,
    on_step: OnStep = lambda step, loss: None,
    track: Track = untracked,
) -> dict[str, Any]:
    """Tunes `settings.model`, leaves the adapter in `out`, and returns the scores.

    `finetune.user_data.read_lessons` gives `own` from a file.
    """
    recipe, name = recipe or Recipe(), hub_name(settings.model)
    if settings.adapter:
        raise InputError("Tuning starts from the plain model. Remove the adapter setting.")
    if is_foreign(out):
        raise InputError(f"{out} is in use. Give --out a new or empty folder.")
    machine = this_machine()
    if needed := check_fit(name, "training", machine, recipe.rank):
        say(f"Training {name} needs about {needed / 1e9:.1f} GB of {machine.name}.")
    model = find_model(name)
    local = replace(settings, model=str(model), adapter=str(out.resolve()))
    rows = _rows(Packer(load_tokenizer(model)), settings, own, recipe, say)
    base = base_record(model)
    setup = {"kind": "tuning", "model": base["weights"], **asdict(recipe)}
    with recording(out, setup | {"examples": hash_of([row.tokens for row in rows])}):
        work = out / "checkpoints"
        if not (out / FILES[0]).exists():
            work.mkdir(exist_ok=True)
            job = Job(str(model), str(work), rows, recipe.rank, recipe.learning_rate, recipe.seed)
            if not (work / RESULT).exists():
                (train_on_two if torch.cuda.device_count() > 1 else train)(job, on_step)
            _publish(work / RESULT, out, base)
            gc.collect()
            torch.cuda.empty_cache()
        shutil.rmtree(work, ignore_errors=True)
        if not _is_scored(out):
            lessons = sum(row.lessons for row in rows)
            summary = {"format": 1, "model": base["model"], "steps": recipe.steps}
            write_json(out / SUMMARY, summary | {"examples": lessons} | _measure(local, own, track))
    return dict(json.loads((out / SUMMARY).read_bytes()))


def verdict(summary: dict[str, Any]) -> Literal["better", "no better", "worse"]:
    """Of the tuned model, on the independent answers: the others come from what it was taught."""
    low, high = summary["accuracy"][INDEPENDENT]["difference_interval"]
    if low > 0:
        return "better"
    return "worse" if high < 0 else "no better"


def _rows(
    packer: Packer,
    settings: Settings,
    own: Sequence[Lesson],
    recipe: Recipe,
    say: Callable[[str], None],
) -> list[Row]:
    wanted, rows = recipe.steps * ROWS_A_STEP, list[Row]()
    if own:
        kept = [lesson for lesson in own if not lesson.is_held_out]
        Random(recipe.seed).shuffle(kept)
        room = int(_MOST_OF_OWN * wanted)
        rows += islice(chain(*(packer.rows(kept) for _ in range(_MOST_REPEATS))), room)
        usable = sum(map(packer.fits, kept))
        used = min(usable, sum(row.lessons for row in rows))
        more = f" More --steps would reach the other {usable - used}." if used < usable else ""
        say(
            f"Of your {len(own)} examples, {used} are trained on, {len(own) - len(kept)} are held "
            f"out and {len(kept) - usable} are over {ROW_TOKENS} tokens.{more}"
        )
    say("Drawing examples from the knowledge base")
    curriculum = Curriculum(settings, recipe.seed)
    dialogues = round(_DIALOGUE_SHARE * (wanted - len(rows)))
    rows += islice(packer.rows(chain.from_iterable(curriculum.dialogues())), dialogues)
    rows += islice(packer.rows(chain.from_iterable(curriculum.answers())), wanted - len(rows))
    return rows


def _is_scored(out: Path) -> bool:
    path = out / SUMMARY
    return path.exists() and INDEPENDENT in json.loads(path.read_bytes())["accuracy"]


def _publish(trained: Path, out: Path, base: dict[str, Any]) -> None:
    """The config goes last: with it, the folder passes for an adapter."""
    config, weights = FILES
    shutil.copyfile(trained / weights, out / weights)
    shutil.copyfile(trained / LOSSES, out / LOSSES)
    draw_losses(json.loads((out / LOSSES).read_bytes()), out / CURVE)
    write_json(out / BASE, base)
    named = {"base_model_name_or_path": base["model"]}
    write_json(out / config, json.loads((trained / config).read_bytes()) | named)


def _measure(settings: Settings, own: Sequence[Lesson], track: Track) -> dict[str, Any]:
    unseen = chain.from_iterable(Curriculum(settings, seed=0, held_out=True).answers())
    yours = (lesson for lesson in own if lesson.is_held_out and lesson.completion in ("yes", "no"))
    prompts, taught = Prompts(settings.prompts), {game[0].keyword for game in read_games()}
    rows = [row for row in read_answered(SETS / "answers.csv") if row.keyword not in taught]
    tests = {
        INDEPENDENT: [answering(prompts, r.keyword, r.question, bool(r.yes)) for r in rows],
        "unseen": list(islice(unseen, _SCORED)),
        "yours": list(islice(yours, _SCORED)),
    }
    plain = load_model(settings.model)
    before = _marks(plain, tests, track, "Scoring before")
    with_adapter(plain.network, settings.adapter)
    tuned = LocalModel(plain.network.eval(), plain.tokenizer)  # Without the cached prefixes.
    after = _marks(tuned, tests, track, "Scoring after")
    scores = {
        name: {"answers": len(marks), **paired(name, marks, after[name], 1)[name]}
        for name, marks in before.items()
    }
    calibration = stored(settings, has_gpu()) or calibrate(settings, has_gpu(), tuned, track)
    return {"accuracy": scores, "calibration": calibration}


def _marks(
    model: LocalModel, tests: dict[str, list[Lesson]], track: Track, description: str
) -> dict[str, list[bool]]:
    parts = [
        (name, lessons[first : first + _SCORED // 10])
        for name, lessons in tests.items()
        for first in range(0, len(lessons), _SCORED // 10)
    ]
    marks = defaultdict(list)
    for name, lessons in track(description, parts):
        judged = model.choose([lesson.prompt for lesson in lessons], ("yes", "no"), NO_HURRY)
        for lesson, (yes, _) in zip(lessons, judged, strict=True):
            marks[name].append((yes > 0.5) == (lesson.completion == "yes"))
    return marks

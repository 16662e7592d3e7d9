"""Has a user's model answer the bank's questions, and folds its answers into a build."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

from agents.counsel import answer_prompt
from agents.model import NO_HURRY, LanguageModel
from arena import Track, untracked
from arena.runs.records import Record, read_records, recording
from knowledge.meanings import Meaning
from knowledge.source import NO, Source, folders_with, is_users, read_source
from prompts import Prompts

_FOLDER = "labels"
_BATCH = 128

Cell = tuple[str, str]
"""A keyword and a question's wording."""


def cells_to_label(own: Path, limit: int, everything: bool) -> list[Cell]:
    """The user's keywords on every question, and the likeliest others on the user's questions.

    With `everything`, the likeliest others get every question too.
    """
    source = read_source(folders_with(own))
    weights: dict[str, float] = {}
    theirs: dict[str, None] = {}
    for member in source.labelled + source.listed:
        weights[member.names[0]] = weights.get(member.names[0], 0) + member.familiarity
        if is_users(member):
            theirs[member.names[0]] = None
    questions = source.questions.values()
    wanted = [q for q in questions if everything or is_users(q)]
    likeliest = sorted(weights.keys() - theirs, key=lambda word: (-weights[word], word))[:limit]
    cells = [(word, question.wording) for word in theirs for question in questions]
    return cells + [(word, question.wording) for word in likeliest for question in wanted]


def label(
    own: Path,
    cells: list[Cell],
    load: Callable[[], LanguageModel],
    identity: str,
    prompts: Prompts,
    track: Track = untracked,
) -> int:
    """Appends the missing answers to the folder's labels, and returns how many there were."""
    with recording(own / _FOLDER, {"kind": "labels", "model": identity}) as append:
        done = {record["id"] for record in read_records(own / _FOLDER)}
        missing = [cell for cell in cells if "|".join(cell) not in done]
        if missing:
            model = load()
            batches = [missing[first : first + _BATCH] for first in range(0, len(missing), _BATCH)]
            for batch in track("Labelling", batches):
                for record in _judged(batch, model, prompts):
                    append(record)
    return len(missing)


def add_model_labels(
    own: Path, meanings: list[Meaning], source: Source, unlabelled: set[str]
) -> None:
    """A model's answer stands alone where the text gives none, and is averaged where it does."""
    ids = {question.wording: name for name, question in source.questions.items()}
    by_name = {name: meaning for meaning in meanings for name in meaning.weights}
    by_name |= {meaning.name: meaning for meaning in meanings}
    for record in read_records(own / _FOLDER):
        word, _, wording = record["id"].partition("|")
        if (meaning := by_name.get(word)) and (name := ids.get(wording)):
            is_no = meaning.is_labelled and name not in unlabelled
            written = meaning.labels.get(name, NO if is_no else record["score"])
            meaning.labels[name] = (written + record["score"]) / 2


def _judged(cells: list[Cell], model: LanguageModel, prompts: Prompts) -> Iterator[Record]:
    texts = [answer_prompt(prompts, word, question) for word, question in cells]
    for cell, (yes, _) in zip(cells, model.choose(texts, ("yes", "no"), NO_HURRY), strict=True):
        yield {"id": "|".join(cell), "score": round(yes, 3)}

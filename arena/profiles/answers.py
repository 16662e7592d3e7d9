"""Puts trials to a model, and keeps its answers in a run's folder, so that none is asked twice."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from agents.model import NO_HURRY, Chooser, ModelError, RequestError
from arena import Track, untracked
from arena.models.endpoints import Endpoint
from arena.profiles.trials import Trial
from arena.runs.records import read_records, recording
from prompts import Prompts

_BATCH = 32
_FAILURES_IN_A_ROW = 10


class Respondent:
    """A model that is being profiled. It is loaded only if an answer is missing."""

    def __init__(
        self,
        name: str,
        load: Callable[[], Chooser],
        prompts: Prompts,
        folder: Path,
        setup: dict[str, str],
    ) -> None:
        self.name, self.folder = name, folder
        self.failures = 0
        """The trials to which it said neither yes nor no. They are left out."""
        self._load, self._prompts, self._setup = load, prompts, setup

    def answers(self, trials: Sequence[Trial], track: Track = untracked) -> dict[str, float]:
        """Its chance of saying yes, by the id of every trial that it has ever answered."""
        with recording(self.folder, self._setup) as append:
            answers = {record["id"]: record["score"] for record in read_records(self.folder)}
            missing = list({t.id: t for t in trials if t.id not in answers}.values())
            if not missing:
                return answers
            # An endpoint takes one prompt at a time, and one that fails must not lose the others.
            size = 1 if isinstance(self._model, Endpoint) else _BATCH
            batches = [missing[first : first + size] for first in range(0, len(missing), size)]
            in_a_row = 0
            for batch in track(f"Asking {self.name}", batches):
                try:
                    chances = self._ask(batch)
                except RequestError as error:
                    self.failures += len(batch)
                    in_a_row += 1
                    if in_a_row == _FAILURES_IN_A_ROW:
                        raise ModelError(f"{error}, {in_a_row} times in a row.") from error
                    continue
                in_a_row = 0
                for trial, chance in zip(batch, chances, strict=True):
                    answers[trial.id] = round(chance, 4)
                    append({"id": trial.id, "score": answers[trial.id]})
        return answers

    def _ask(self, trials: Sequence[Trial]) -> list[float]:
        prompts = [
            self._prompts.render("partner", keyword=trial.keyword, question=trial.question)
            for trial in trials
        ]
        return [yes for yes, _ in self._model.choose(prompts, ("yes", "no"), NO_HURRY)]

    @cached_property
    def _model(self) -> Chooser:
        return self._load()

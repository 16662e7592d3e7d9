"""A run of any of the games: a record for each item, resumed and spread as an evaluation's are."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol

from arena.analysis.scores import Summary
from arena.models.replies import take_usage, total_tokens
from arena.runs.hashes import hash_of
from arena.runs.records import Record, read_records, recording
from arena.runs.run import Run, run_folder, sample
from games.cast import Cast
from games.voice import Tally, Voice

# An item has failed if more than this share of its requests did. Chosen.
_MOST_FAILED = 0.5

VoiceOf = Callable[[str, float], Voice]
"""From a part and a temperature."""


class Game(Protocol):
    """A dataclass of options."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    kind: ClassVar[str]

    def play(self, item: Any, seed: str, voice: VoiceOf) -> Record:
        """With a `score`, and a transcript: `title`, `outcome` and `lines` of who and what."""

    @staticmethod
    def summarize(records: list[Record]) -> dict[str, Summary]:
        """Figures, for each group of records."""


@dataclass(frozen=True)
class _Job:
    game: Game
    cast: Cast
    seed: int

    def __call__(self, named: tuple[str, Any]) -> Record:
        (name, item), tally, started = named, Tally(), time.perf_counter()
        seed = f"{self.seed}:{name}"
        record = self.game.play(item, seed, lambda part, t: self.cast.voice(part, tally, seed, t))
        seconds = {"seconds": time.perf_counter() - started, "model_seconds": tally.model_seconds}
        record |= {"failures": dict(tally.failures), **seconds, **take_usage()}
        if tally.failed_requests > _MOST_FAILED * tally.requests:
            record |= {"failed": True, "fallback": tally.failures.most_common(1)[0][0]}
        return {"id": name, **record}


def play_items(
    run: Run[Cast],
    game: Game,
    items: Mapping[str, Any],
    prepare: Callable[[Path], Callable[[Record], None]] | None = None,
) -> tuple[Path, list[Record]]:
    """The folder and the chosen items' records. What `prepare` returns sees each new one."""
    options = {k: hash_of(v) if isinstance(v, list) else v for k, v in asdict(game).items()}
    setup = {"kind": game.kind, "seed": run.seed, "items": hash_of(items), **options}
    setup |= {part: actor.describe() for part, actor in run.players.actors.items()}
    setup["prompts"] = hash_of(run.players.script.source)
    folder = run.out or run_folder([game.kind], setup)
    chosen = {name: (name, item) for name, item in sample(items, run.seed, run.limit).items()}
    with recording(folder, setup, len(chosen)) as append:
        notice = prepare(folder) if prepare else lambda record: None

        def keep(record: Record) -> None:
            append(record)
            notice(record)

        run.record_missing(_Job(game, run.players, run.seed), chosen, folder, keep)
    return folder, [record for record in read_records(folder) if record["id"] in chosen]


def costs(records: list[Record]) -> Summary:
    seconds = sum(record["seconds"] for record in records)
    return {
        "failures": dict(sum((Counter(record["failures"]) for record in records), Counter())),
        **total_tokens(records),
        "seconds": seconds,
        "outside_the_model": 1 - sum(record["model_seconds"] for record in records) / seconds,
    }

"""The experience pool: metaphors that were tried, scored by who understood them."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from random import Random

from arena import InputError
from arena.files.text import read_json, too_new
from arena.runs.records import Record, write_json
from games.hidden.rules import masked

FORMAT = 1
KINDS = {kind: f"{kind.upper()}_METAPHOR" for kind in ("ontological", "structural", "spatial")}
SUCCESS, FAILURE = 0, 1
# The seeds keep every kind of retrieval stocked: these keep their score, and those stay new.
_ANCHORS, _EVER_NEW = {"11", "12", "21", "22", "31", "32"}, {"13", "23", "33"}


@dataclass(frozen=True)
class Experience:
    id: str
    method: str
    metaphor: str
    words: list[str] = field(default_factory=list)
    explain: str = ""
    comment: str = ""
    use: int = SUCCESS
    teammate_recognitions: int = 0
    rival_recognitions: int = 0
    total_references: int = 0
    score: float = 0.0
    others: Record = field(default_factory=dict)
    """Whatever else a user's file holds, which is kept."""


Pool = Sequence[Experience]


def read_pool(path: Path) -> list[Experience]:
    """Ours, or the original's bare list."""
    match read_json(path):
        case {"format": int(version)} if version > FORMAT:
            raise too_new(path)
        case {"experiences": list(entries)} | list(entries):
            return [_checked(entry, f"{path}, entry {n}") for n, entry in enumerate(entries, 1)]
    raise InputError(f"{path} must hold a list of experiences.")


def write_pool(path: Path, pool: Pool) -> None:
    entries = [entry.pop("others") | entry for entry in map(asdict, pool)]
    write_json(path, {"format": FORMAT, "experiences": entries})


def without(pool: Pool, words: Iterable[str]) -> list[Experience]:
    """Less what mentions these words, which would tell a player the other side's."""
    texts = [" ".join([*e.words, e.metaphor, e.explain, e.comment]) for e in pool]
    for word in words:
        texts = [text if masked(text, word) == text else "" for text in texts]
    return [entry for entry, text in zip(pool, texts, strict=True) if text]


def showcase(pool: Pool, kind: str) -> Experience | None:
    """The best proven success of this kind."""
    proven = [
        e for e in pool if (e.method, e.use) == (KINDS[kind], SUCCESS) and e.total_references > 2
    ]
    return max(proven, key=lambda entry: entry.score, default=None)


def retrieve(pool: Pool, kind: str, draw: Random) -> list[Experience]:
    """One that is little tried, one success and one failure."""
    left, chosen = [entry for entry in pool if entry.method == KINDS[kind]], []
    for use in (None, SUCCESS, FAILURE):
        group = [e for e in left if (e.total_references < 3 if use is None else e.use == use)]
        if group := [e for e in group if use is not None and e.score > 0.5] or group:
            chosen.append(draw.choice(group))
            left.remove(chosen[-1])
    return chosen


def learn(pool: Pool, outcomes: Iterable[Record]) -> list[Experience]:
    """After a game. Each outcome says whether a teammate understood, and a rival guessed."""
    entries = list(pool)
    for outcome in outcomes:
        t, r = int(outcome["understood"]), int(outcome["guessed"])
        entries = [_updated(e, t, r) if e.id in outcome["retrieved"] else e for e in entries]
        is_success = t > r
        comment = (
            f"{'A' if t else 'No'} teammate understood it; {'a' if r else 'no'} rival guessed."
        )
        use = SUCCESS if is_success else FAILURE
        entries = [entry for entry in entries if not _is_spent(entry)]
        entries.append(
            Experience(
                **outcome["entry"],
                comment=comment,
                use=use,
                teammate_recognitions=t,
                rival_recognitions=r,
                total_references=1,
                score=float(is_success),
            )
        )
    return entries


def exported(pool: Pool) -> list[Experience]:
    """The proven ones, with a clean slate."""
    return [
        replace(entry, teammate_recognitions=0, rival_recognitions=0, total_references=0, score=0.0)
        for entry in pool
        if entry.total_references >= 3 and entry.score >= 0.2
    ]


def _updated(entry: Experience, t: int, r: int) -> Experience:
    if entry.id in _EVER_NEW:
        return entry
    t, r = entry.teammate_recognitions + t, entry.rival_recognitions + r
    n = entry.total_references + 1
    score = entry.score if entry.id in _ANCHORS else (t - r) / n
    return replace(
        entry, teammate_recognitions=t, rival_recognitions=r, total_references=n, score=score
    )


def _is_spent(entry: Experience) -> bool:
    n, score = entry.total_references, entry.score
    is_poor = (n >= 5 and score <= 0.2) or (n >= 2 and score <= 0)
    return is_poor and entry.id not in _ANCHORS | _EVER_NEW


def _checked(entry: object, where: str) -> Experience:
    if not isinstance(entry, dict) or not {"id", "method", "metaphor"} <= entry.keys():
        raise InputError(f"{where} needs an id, a method and a metaphor.")
    entry = entry | {"id": str(entry["id"]), "method": str(entry["method"]).strip().upper()}
    if entry["method"] not in KINDS.values():
        raise InputError(f"{where}: the method must be one of {', '.join(KINDS.values())}.")
    blank = Experience("", "", "")
    known: Record = {f.name: entry[f.name] for f in fields(blank)[:-1] if f.name in entry}
    for name, value in known.items():
        wanted = type(getattr(blank, name))
        is_right = isinstance(value, (int, float) if wanted is float else wanted)
        is_right = is_right and not (isinstance(value, float) and not math.isfinite(value))
        if not is_right or (wanted is list and not all(isinstance(word, str) for word in value)):
            raise InputError(f"{where}: {name} cannot be {json.dumps(value)[:40]}.")
    return Experience(**known, others={k: v for k, v in entry.items() if k not in known})

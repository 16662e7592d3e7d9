"""A run's folder: run.json says what was run, and records.jsonl has a line for each result."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from agents.model.process import try_lock
from arena import InputError
from arena.files.text import too_new
from arena.runs.hashes import hash_of

FORMAT = 1
GAME_KINDS = ("games", "league", "replays")
_START_BYTES = 4096
_RUN, _RECORDS = "run.json", "records.jsonl"

Record = dict[str, Any]


def read_setup(folder: Path) -> dict[str, Any]:
    try:
        run = json.loads((folder / _RUN).read_bytes())
        version, setup = int(run["format"]), dict(run["setup"])
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(
            f"{folder} has no valid {_RUN}. Give a folder that `twentyq eval` wrote."
        ) from error
    if version > FORMAT:
        raise too_new(folder)
    return setup


def read_records(folder: Path) -> Iterator[Record]:
    for number, line in enumerate(_whole_lines(folder), 1):
        try:
            record = dict(json.loads(line))
            float(record["score"]), str(record["id"])
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(
                f"{folder / _RECORDS}:{number} is damaged. Delete that line to have it played "
                "again."
            ) from error
        yield record


def read_games(folder: Path) -> Iterator[Record]:
    """One for each team, whether an evaluation, a league or a replay wrote them."""
    setup = read_setup(folder)
    if setup["kind"] not in GAME_KINDS:
        raise InputError(f"{folder} holds {setup['kind']}. Give a folder of games.")
    players = {part: setup.get(part) for part in ("guesser", "partner")}
    for record in read_records(folder):
        if not record["id"].startswith("validation of ") or "teams" not in record:
            yield from (players | game for game in record.get("teams", [record]))


def run_folders(folder: Path) -> list[Path]:
    """The folder itself, or the runs that it holds."""
    inside = sorted(path.parent for path in folder.glob(f"*/{_RUN}"))
    return [folder] if is_run(folder) or not inside else inside


def shortfall(folder: Path) -> str | None:
    """Says so, if a run was cut short."""
    wanted = json.loads((folder / _RUN).read_bytes()).get("wanted", 0)
    if (count := sum(1 for _ in _whole_lines(folder))) < wanted:
        return f"{folder.resolve().name} is unfinished: it has {count} of {wanted} results."
    return None


def is_run(folder: Path) -> bool:
    return (folder / _RUN).exists()


def is_foreign(folder: Path) -> bool:
    """Whether it holds files, but no run."""
    return folder.is_file() or (_has_other_files(folder) and not is_run(folder))


def differences(a: dict[str, Any], b: dict[str, Any]) -> list[str]:
    return [f"{key}: {a.get(key)} → {b.get(key)}" for key in a | b if a.get(key) != b.get(key)]


@contextmanager
def recording(
    folder: Path, setup: dict[str, Any], wanted: int = 0
) -> Iterator[Callable[[Record], None]]:
    """Claims the folder for this setup, and yields a function that appends a record.

    Until it has `wanted` records, the run counts as unfinished.
    """
    check_run_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    has_records = next(read_records(folder), None) is not None
    changes = differences(read_setup(folder), setup) if has_records or is_run(folder) else []
    # A run that failed before it produced anything leaves the folder free.
    if changes and (has_records or _has_other_files(folder)):
        changes = [change for change in changes if change.startswith("kind:")] or changes
        raise InputError(
            f"{folder} holds a run with other settings ({'; '.join(changes)}). "
            "Give another --out folder."
        )
    stamp = {"format": FORMAT, "hash": hash_of(setup)}
    with open(folder / _RECORDS, "a+b") as file:
        if not try_lock(file.fileno()):
            raise InputError(f"Another run is writing to {folder}. Wait for it to end.")
        write_json(folder / _RUN, stamp | {"setup": setup, "wanted": wanted})
        file.truncate(sum(map(len, _whole_lines(folder))))

        def append(record: Record) -> None:
            file.write(json.dumps(stamp | record).encode() + b"\n")
            file.flush()

        yield append
        os.fsync(file.fileno())


def check_run_folder(folder: Path) -> None:
    """Refuses, before any work, a folder that cannot be written or would lose someone's file."""
    if folder.is_file():
        raise InputError(f"--out needs a folder, and {folder} is a file.")
    _check_writable(folder)
    records = folder / _RECORDS
    if is_run(folder):
        read_setup(folder)
    elif records.exists() and records.stat().st_size:
        raise InputError(f"{records} is not from a run of twentyq's. Give another --out folder.")


def check_out_file(path: Path, is_ours: Callable[[bytes], bool], kind: str) -> None:
    """The same for a file. `is_ours` tells from its first bytes whether twentyq wrote it."""
    _check_writable(path.parent)
    if path.exists():
        with open(path, "rb") as file:
            start = file.read(_START_BYTES)
        if start and not is_ours(start):
            raise InputError(f"{path} is not {kind} that twentyq wrote. Give another --out.")


def _check_writable(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"Cannot write in {nearest}. Give another --out.")


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, indent=1) + "\n")


def write_text(path: Path, text: str) -> None:
    """Whole or not at all."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        draft.write_text(text, encoding="utf-8", errors="replace")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _whole_lines(folder: Path) -> Iterator[bytes]:
    """A last line with no end was cut off by a kill, and counts as not played."""
    if (folder / _RECORDS).exists():
        with open(folder / _RECORDS, "rb") as file:
            yield from (line for line in file if line.endswith(b"\n"))


def _has_other_files(folder: Path) -> bool:
    return any(path.name not in (_RUN, _RECORDS) for path in folder.glob("[!.]*"))

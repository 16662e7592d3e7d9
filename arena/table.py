"""Sets a table: a process for each seat, and one model process that twentyq's seats share."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from agents import ROOT
from agents.model.process import SHARED_FOLDER_VARIABLE, ModelProcess
from agents.settings import MODEL_VARIABLE, NO_MODEL, SETTINGS_VARIABLE, Settings
from arena import InputError
from arena.archives import unpack
from arena.seats import ProcessSeat


def find_main(agent: Path, scratch: Path) -> Path:
    """The file to run, for an agent given as a Python file, a folder or an archive."""
    if not agent.exists():
        raise InputError(f"No agent at {agent}. Give a main.py, its folder or a .tar.gz.")
    if agent.is_dir():
        if not (agent / "main.py").is_file():
            raise InputError(f"{agent} has no main.py.")
        return agent.absolute() / "main.py"
    if agent.suffix == ".py":
        return agent.absolute()
    return unpack(agent, Path(tempfile.mkdtemp(dir=scratch)))


def strangers_environment(scratch: Path) -> dict[str, str]:
    """Our settings must not reach another entrant's agent, which may be a twentyq archive."""
    kept = {k: v for k, v in os.environ.items() if k not in (MODEL_VARIABLE, SETTINGS_VARIABLE)}
    return kept | {SHARED_FOLDER_VARIABLE: str(scratch)}


@contextmanager
def seated(
    mains: Sequence[Path | None], settings: Settings, scratch: Path
) -> Iterator[list[ProcessSeat]]:
    """A seat for each main.py. None stands for twentyq's own agent, with these settings."""
    (scratch / "settings.json").write_text(settings.to_json(), encoding="utf-8")
    theirs = strangers_environment(scratch)
    ours = {**theirs, SETTINGS_VARIABLE: str(scratch / "settings.json")}
    with ExitStack() as stack:
        if None in mains and settings.model != NO_MODEL:
            stack.enter_context(
                closing(ModelProcess(settings.model, settings.adapter, scratch))
            ).start()
        seats = [
            stack.enter_context(
                closing(ProcessSeat(main or ROOT / "main.py", theirs if main else ours))
            )
            for main in mains
        ]
        for seat in seats:
            seat.wait_until_ready()
        yield seats

"""Who plays in an evaluation: from their names to their seats, and to a description of them."""

from __future__ import annotations

import ast
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import prompts
from agents import ROOT
from agents.player import Player
from agents.settings import NO_MODEL, Settings, has_gpu
from arena import InputError
from arena.cache import CachedModel, fingerprint, hash_files
from arena.partners import SIMULATED, Answering, ask_person, from_sheet, simulated
from arena.players import Bisection, ModelAlone, OwnSeat
from arena.seats import ProcessSeat, Seat
from arena.sheet import Sheet
from arena.table import find_main, strangers_environment
from keywords.base import FILES, FOLDER

GUESSERS = ("twentyq", "prompted", "bisection")
PARTNERS = (*SIMULATED, "twentyq", "model", "person", "sheet")
_USE_THE_MODEL = ("twentyq", "prompted", "model")


@dataclass(frozen=True)
class Role:
    name: str
    main: Path | None = None
    """For a Kaggle agent."""
    content: str = ""
    """A hash of that agent's files."""


def find_role(name: str, choices: tuple[str, ...], kind: str, scratch: Path) -> Role:
    if name in choices:
        return Role(name)
    if not (path := Path(name)).exists():
        raise InputError(
            f'No {kind} called "{name}". Choose from {", ".join(choices)}, or give a Kaggle '
            "agent's main.py, folder or archive."
        )
    main = find_main(path, scratch)
    try:
        ast.parse(main.read_bytes())
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{name} is not valid Python: {error}. Fix it first.") from error
    # An archive or a lone file is hashed whole; of a folder, the code and settings.
    files = _files(path, (".py", ".toml", ".json", ".jinja", ".npz")) if path.is_dir() else [path]
    return Role(path.resolve().name, main, hash_files(files))


@dataclass(frozen=True)
class Lineup:
    """Small enough to send to each worker, which then builds its own seats."""

    guesser: Role | None
    partner: Role
    settings: Settings
    scratch: Path
    sheet: Path | None = None

    @property
    def uses_model(self) -> bool:
        names = [role.name for role in (self.guesser, self.partner) if role and not role.main]
        return self.settings.model != NO_MODEL and any(name in _USE_THE_MODEL for name in names)

    def describe(self) -> dict[str, Any]:
        """All that decides the results. Paths are left out, so that a run can move."""
        templates = prompts.Prompts(self.settings.prompts)
        roles = {"guesser": self.guesser, "partner": self.partner}
        settings = asdict(self.settings) | {"adapter": Path(self.settings.adapter).name}
        settings["style"] = settings.pop("guesser")
        return settings | {
            **{key: f"{role.name} {role.content}".strip() for key, role in roles.items() if role},
            "model": self._model_identity if self.uses_model else NO_MODEL,
            "prompts": hash_files(map(templates.path, prompts.EXAMPLES)),
            "knowledge": hash_files(
                Path(self.settings.knowledge or FOLDER, name) for name in FILES
            ),
            "code": hash_files(
                f for name in ("agents", "keywords") for f in _files(ROOT / name, (".py",))
            ),
        }

    def seat(self, role: Role, seed: str, stack: ExitStack) -> Seat:
        """A seat for one game. A Kaggle agent gets a new process, as it does on Kaggle."""
        if role.main:
            process = ProcessSeat(role.main, strangers_environment(self.scratch))
            stack.enter_context(closing(process)).wait_until_ready()
            return process
        if role.name in SIMULATED:
            return simulated(role.name, seed)
        return self._lasting_seats[role.name]

    @cached_property
    def _lasting_seats(self) -> dict[str, Seat]:
        wrap = partial(CachedModel, self._model_identity) if self.uses_model else None
        settings = self.settings if self.uses_model else replace(self.settings, model=NO_MODEL)
        player = Player(settings, self.scratch, wrap)
        seats: dict[str, Seat] = dict.fromkeys(("twentyq", "prompted"), OwnSeat(player))
        seats |= {
            "model": ModelAlone(player),
            "bisection": Bisection(),
            "person": Answering(ask_person),
        }
        return seats | ({"sheet": from_sheet(Sheet(self.sheet))} if self.sheet else {})

    @cached_property
    def _model_identity(self) -> str:
        folder = Path(self.settings.model)
        # In the hub's cache a model is at models--owner--name/snapshots/commit.
        name = (
            folder.parts[-3].split("--")[-1] if folder.parent.name == "snapshots" else folder.name
        )
        files = fingerprint(self.settings.model, self.settings.adapter)
        return f"{name} {files} on a {'GPU' if has_gpu() else 'CPU'}"


def _files(folder: Path, kinds: tuple[str, ...]) -> list[Path]:
    found = (path for path in folder.rglob("*") if path.suffix in kinds and path.is_file())
    # Not hidden folders such as .venv, nor the records of runs.
    visible = (path for path in found if "/." not in f"/{path.relative_to(folder)}")
    return sorted(path for path in visible if not path.with_name("run.json").exists())

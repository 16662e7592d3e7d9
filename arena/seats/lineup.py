"""Who plays in an evaluation: from their names to their seats, and to a description of them."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import prompts
from agents import ROOT
from agents.counsel import Counsel
from agents.guesser.profile import profile_file
from agents.model import NO_HURRY
from agents.model.adapters import public_name, with_local_files
from agents.model.process import running
from agents.player import Player
from agents.settings import NO_MODEL, Settings, has_gpu
from agents.strategies import BELIEF, KNOWLEDGE, OTHER_GUESSERS, needs_model, own_file
from arena import InputError
from arena.analysis.review import Reviewer
from arena.files.sheet import Sheet
from arena.models.cache import CachedModel
from arena.models.endpoints import endpoint, is_endpoint
from arena.runs.hashes import fingerprint, hash_files, hash_of
from arena.seats.answerers import Answering, ask_person, from_sheet, simulated
from arena.seats.in_process import Bisection, ModelAlone, OwnSeat, Unaided, endpoint_seat
from arena.seats.openings import RememberingOpenings
from arena.seats.process import ProcessSeat, Seat
from arena.seats.simulated import SIMULATED
from arena.seats.strangers import (
    content_of,
    environment_for_seats,
    find_main,
    passed_values,
    secrets_among,
)
from keywords.base import array_files
from keywords.facts import FILE as FACTS

GUESSERS = ("twentyq", *OTHER_GUESSERS, "bisection")
PARTNERS = (*SIMULATED, "twentyq", "model", "person", "sheet")
_USE_THE_MODEL = ("twentyq", *OTHER_GUESSERS, "model")
_PLAYERS_CODE = (
    "main.py",
    "agents/**/*.py",
    "keywords/*.py",
    *(f"arena/seats/{name}.py" for name in ("simulated", "answerers", "in_process", "openings")),
)


@dataclass(frozen=True)
class Role:
    name: str
    main: Path | None = None
    """For a Kaggle agent."""
    content: str = ""
    """A hash of that agent's files."""
    source: Path | None = None
    """Its file, folder or archive."""
    settings: Settings | None = field(default=None, compare=False)
    """For twentyq's own agent, if it has other settings than the lineup's."""

    @property
    def is_alone(self) -> bool:
        """Whether it is a model that is measured by itself, and so earns nothing by a fallback."""
        is_model = self.name == "model" or needs_model("guesser", self.name)
        return not self.main and (is_model or is_endpoint(self.name))

    def __str__(self) -> str:
        return f"{self.name} {self.content}".strip()


def own_guesser(settings: Settings) -> str:
    return settings.guesser if settings.guesser in OTHER_GUESSERS else "twentyq"


def find_role(name: str, choices: tuple[str, ...], kind: str, scratch: Path) -> Role:
    if is_endpoint(name):
        endpoint(name).check()
    if name in choices or is_endpoint(name):
        return Role(name)
    if not (path := Path(name)).exists():
        raise InputError(
            f'No {kind} called "{name}". Choose from {", ".join(choices)}, or give an endpoint '
            "or a Kaggle agent's main.py, folder or archive."
        )
    main = find_main(path, scratch)
    try:
        code = ast.parse(main.read_bytes())
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{name} is not valid Python: {error}. Fix it first.") from error
    if _is_strategy(code):
        raise InputError(
            f"{name} is a strategy, not a Kaggle agent. Give it as --set guesser={name} or "
            f"--set answerer={name}, or name it in a settings file."
        )
    return Role(path.resolve().name, main, content_of(path), path.resolve())


@dataclass(frozen=True)
class Lineup:
    """Small enough to send to each worker, which then builds its own seats."""

    roles: dict[str, Role]
    """By the part that each plays, such as "guesser" and "partner"."""
    settings: Settings
    scratch: Path
    sheet: Path | None = None
    passed: tuple[str, ...] = ()
    """The names of the variables that Kaggle agents are given."""

    @property
    def uses_model(self) -> bool:
        names = [role.name for role in self.roles.values() if not (role.main or role.settings)]
        return self.settings.model != NO_MODEL and any(name in _USE_THE_MODEL for name in names)

    @property
    def has_own_model(self) -> bool:
        return self.uses_model and not is_endpoint(self.settings.model)

    @property
    def runs_a_model(self) -> bool:
        return self.has_own_model or any(own.has_own_model for own in self._own.values())

    def describe(self) -> dict[str, Any]:
        """All that decides the results. Paths are left out, so that a run can move."""
        settings = asdict(self.settings) | {"adapter": Path(self.settings.adapter).name}
        del settings["guesser"], settings["answerer"]
        settings["keywords"] = hash_of(self.settings.keywords) if self.settings.keywords else ""
        model = self._model_identity if self.uses_model else NO_MODEL
        passed = {f"env {name}": _brief_hash(v) for name, v in passed_values(self.passed).items()}
        return settings | self.contents() | {"model": model} | passed

    def contents(self) -> dict[str, str]:
        """Hashes of the players and of what they read."""
        templates = prompts.Prompts(self.settings.prompts)
        code = sorted(path for pattern in _PLAYERS_CODE for path in ROOT.glob(pattern))
        # The simulated partners and bisection go by the knowledge that ships.
        arrays = dict.fromkeys([*array_files(self.settings.knowledge), *array_files(), FACTS])
        return {part: str(role) for part, role in self.roles.items()} | {
            "style": _described(self.settings.guesser),
            "answerer": _described(self.settings.answerer),
            "prompts": hash_files(map(templates.path, prompts.EXAMPLES)),
            "knowledge": hash_files(arrays),
            "profile": hash_files([profile_file(self.settings.profile)]),
            "code": hash_files(code),
        }

    def moved_to(self, scratch: Path) -> Lineup:
        """On another machine, which downloads a hub model for itself."""
        found = {role: role for role in self.roles.values()}
        for role in found:
            if role.main:
                found[role] = find_role(str(role.source), (), "agent", scratch)
            elif role.settings:
                found[role] = replace(role, settings=self._own[role].moved_to(scratch).settings)
        settings = self.settings
        if self.has_own_model:
            names = public_name(settings.model), public_name(settings.adapter)
            settings = with_local_files(replace(settings, model=names[0], adapter=names[1]))
        roles = {part: found[role] for part, role in self.roles.items()}
        return Lineup(roles, settings, scratch, self.sheet, self.passed)

    @contextmanager
    def model_running(self) -> Iterator[None]:
        """Started by the runner, so that it outlives any one worker."""
        with ExitStack() as stack:
            if self.has_own_model:
                stack.enter_context(
                    running(self.settings.model, self.settings.adapter, self.scratch)
                )
            for lineup in self._own.values():
                stack.enter_context(lineup.model_running())
            yield

    def seat(self, part: str, seed: str, stack: ExitStack) -> Seat:
        """A seat for one game. A Kaggle agent gets a new process, as it does on Kaggle."""
        role = self.roles[part]
        if role.settings:
            return self._own[role].seat("own", seed, stack)
        if role.main:
            environment = environment_for_seats(self.scratch, self.passed)
            process = ProcessSeat(role.main, environment, secrets=secrets_among(self.passed))
            stack.enter_context(closing(process)).wait_until_ready()
            return process
        if role.name in SIMULATED:
            return simulated(role.name, seed)
        if is_endpoint(role.name) and role.name not in self._lasting_seats:
            self._lasting_seats[role.name] = endpoint_seat(role.name, self.settings)
        return self._lasting_seats[role.name]

    def counsel(self, started: float) -> Counsel | None:
        """The model, with no limit on its time."""
        unhurried = {"actTimeout": NO_HURRY}
        return self._player(BELIEF).counsel({}, unhurried, started) if self.uses_model else None

    @cached_property
    def reviewer(self) -> Reviewer:
        return Reviewer(self.settings)

    @cached_property
    def _own(self) -> dict[Role, Lineup]:
        """For each role with settings of its own."""
        return {
            role: Lineup({"own": Role(role.name)}, role.settings, self.scratch)
            for role in self.roles.values()
            if role.settings
        }

    def _player(self, style: str) -> Player:
        model = self.settings.model if self.uses_model else NO_MODEL
        # Not an endpoint's judgements: the model behind a name may change.
        wrap = partial(CachedModel, self._model_identity) if self.has_own_model else None
        remote = endpoint(model) if is_endpoint(model) else None
        return Player(
            replace(self.settings, model=model, guesser=style), self.scratch, wrap, remote
        )

    @cached_property
    def _lasting_seats(self) -> dict[str, Seat]:
        own = self._player(self.settings.guesser if own_file(self.settings.guesser) else BELIEF)
        plain = replace(self.settings, model=NO_MODEL, guesser=BELIEF, answerer=KNOWLEDGE)
        seats: dict[str, Seat] = {
            "twentyq": OwnSeat(own),
            "model": ModelAlone(own),
            "knowledge": RememberingOpenings(OwnSeat(Player(plain))),
            "bisection": Bisection(),
            "person": Answering(ask_person),
        }
        # A model's moves depend on the time that it has, and a user's strategy on anything at all.
        if not self.uses_model and not own_file(self.settings.guesser):
            seats["twentyq"] = RememberingOpenings(seats["twentyq"])
        for name in OTHER_GUESSERS:
            seats[name] = (Unaided if needs_model("guesser", name) else OwnSeat)(self._player(name))
        return seats | ({"sheet": from_sheet(Sheet(self.sheet))} if self.sheet else {})

    @cached_property
    def _model_identity(self) -> str:
        if is_endpoint(self.settings.model):
            return self.settings.model
        files = fingerprint(self.settings.model, self.settings.adapter)
        name = Path(public_name(self.settings.model)).name
        return f"{name} {files} on a {'GPU' if has_gpu() else 'CPU'}"


def _described(strategy: str) -> str:
    if not (file := own_file(strategy)):
        return strategy
    if not file.path.is_file():
        raise InputError(f"There is no file {file.path}. Every worker needs it at that path.")
    return f"{file._replace(path=Path(file.path.name))} {content_of(file.path)}"


def _is_strategy(code: ast.Module) -> bool:
    """A Kaggle agent ends with a function."""
    classes = [node for node in code.body if isinstance(node, ast.ClassDef)]
    methods = {getattr(item, "name", "") for node in classes for item in node.body}
    return bool(methods & {"ask", "guess", "answer"}) and code.body[-1] in classes


def _brief_hash(value: str) -> str:
    """Enough to notice a change, and too little to confirm a guess at a password."""
    return hash_of(value)[:4]

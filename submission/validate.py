"""Plays Kaggle's validation episode, a submission against copies of itself, and judges it."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from agents.counsel import roles_of_the_model
from agents.guesser.prompted import UnusableReplyError
from agents.model.files import LARGEST_TO_UNPACK
from agents.model.process import VENDORED_VARIABLE, read_status
from agents.settings import SHIPPED, SettingsError, has_gpu, load_settings, read_settings
from agents.strategies import DEFAULT, own_file
from arena.files.archives import unpack
from arena.referee.environment import Limits
from arena.referee.episode import SEAT_NAMES, Episode, Turn
from arena.referee.playing import choose_keyword, play_episode
from arena.runs.hashes import sha256
from arena.seats.process import ProcessSeat
from arena.seats.strangers import environment_for_seats, relocated, secrets_among
from submission import MANIFEST
from submission.causes import causes_in_files, causes_in_log, risks_in_play
from submission.memory import MemoryWatch
from submission.probes import probe
from submission.targets import fit_vendored

RAM_LIMIT, GPU_LIMIT = 16 * 10**9, 15 * 10**9


@dataclass
class Verdict:
    episode: Episode
    probes: dict[str, Turn]
    ram: list[int]
    """Each seat's peak in bytes, with the model's process, of which Kaggle runs one a seat."""
    gpu: int | None
    libraries: str
    """Those that the seats' interpreter has installed."""
    model: dict[str, Any]
    """What the model's process said of itself, in an archive that twentyq built."""
    failures: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def turns(self) -> list[Turn]:
        return [*self.episode.turns, *self.probes.values()]


def validate(
    archive: Path,
    python: str = sys.executable,
    unpack_to: Path | None = None,
    seed: int = 0,
    limits: Limits = Limits(),
    on_step: Callable[[list[Turn]], None] = lambda turns: None,
    passed: Sequence[str] = (),
) -> Verdict:
    """Raises `InputError` for an archive that Kaggle could not even unpack and start."""
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="twentyq")))
        folder = (unpack_to or scratch / "agent").absolute()
        folder.mkdir(parents=True)
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        main = unpack(archive, folder)
        main = main if unpack_to else relocated(main, scratch)
        manifest = _read_manifest(folder)
        environment = environment_for_seats(scratch, passed)
        if manifest and _can_use_vendored(folder, python):
            environment[VENDORED_VARIABLE] = "1"
        seats, secrets = [], secrets_among(passed)
        for _ in SEAT_NAMES:
            seat = ProcessSeat(
                main, environment, python=python, like_kaggle=True, folder=scratch, secrets=secrets
            )
            seats.append(stack.enter_context(closing(seat)))
        with closing(MemoryWatch([seat.process.pid for seat in seats])) as memory:
            keyword = choose_keyword(None, seed)
            for seat in seats:
                seat.wait_until_ready()
            episode = play_episode(seats, keyword, limits, on_step)
            probes = {} if episode.forfeits else dict(probe(seats, keyword))
        children = [max(memory.children)] * len(seats) if manifest else memory.children
        ram = [own + more for own, more in zip(memory.own, children, strict=True)]
        status = next(filter(None, map(read_status, filter(Path.is_dir, scratch.iterdir()))), {})
        verdict = Verdict(episode, probes, ram, memory.gpu, _libraries(python), status)
        _judge(verdict, folder, manifest, seats)
    return verdict


def _libraries(python: str) -> str:
    code = (
        "import platform; from importlib.metadata import distributions as found;"
        "names = 'numpy', 'torch', 'transformers', 'bitsandbytes';"
        "versions = {n: d.version for n in names for d in list(found(name=n))[:1]};"
        "print(f'Python {platform.python_version()}', *map(' '.join, versions.items()), sep=', ')"
    )
    return subprocess.check_output([python, "-c", code], text=True).strip()


def _can_use_vendored(folder: Path, python: str) -> bool:
    """The vendored transformers fails with today's bitsandbytes, which packed weights need."""
    size = sum(path.stat().st_size for path in folder.glob("model/*.safetensors"))
    if not (folder / "vendor").is_dir() or has_gpu() or size > LARGEST_TO_UNPACK:
        return False
    return fit_vendored(folder / "vendor", python)


def _judge(
    verdict: Verdict, folder: Path, manifest: dict[str, Any], seats: list[ProcessSeat]
) -> None:
    episode, failures, warnings = verdict.episode, verdict.failures, verdict.warnings
    log = "\n".join(f"{turn.reply.log}\n{turn.reply.error or ''}" for turn in verdict.turns)
    causes = causes_in_log(log)
    if episode.forfeits:
        failures.append(episode.outcome)
        seat = min(episode.forfeits)
        entry = seats[seat].entry_point or "agent"
        if not causes and episode.turns[-1].round == 1 and "agent" not in entry.lower():
            causes = [
                f"Kaggle called `{entry}`, the last callable that main.py defines or imports. "
                "If that is a helper, move the agent function to the end."
            ]
        if any("out of time" in cause for cause in episode.forfeits.values()):
            causes = [
                "A move has 60 s, and a game 300 s of overage, loading included. Quantize the "
                "model, bound the prompt's length, and make fewer calls a move."
            ]
    if max(verdict.ram) > RAM_LIMIT:
        failures.append(f"A seat used {max(verdict.ram) / 1e9:.1f} GB of RAM; the limit is 16 GB.")
    if verdict.gpu and verdict.gpu > GPU_LIMIT:
        (failures if manifest else warnings).append(
            f"The four seats used {verdict.gpu / 1e9:.1f} GB of GPU memory, and a T4 has 15 GB."
        )
    for description, turn in verdict.probes.items():
        is_legal = re.search("yes|no" if turn.kind == "answer" else ".", turn.text.lower())
        if turn.reply.error or not (isinstance(turn.reply.action, str) and is_legal):
            warnings.append(f"It would forfeit on {description}: {turn.reply.error or turn.text}")
    if manifest:
        failures += _hidden_failures(verdict, manifest, _roles_of_the_model(folder))
        if (folder / "vendor").is_dir() and verdict.model.get("is_vendored") is False:
            warnings.append(
                f"The model ran on this machine's transformers {verdict.model['transformers']}, "
                "and the sandbox will use the vendored one, which cannot run here. To check that "
                "one, give --python the interpreter that `make sandbox` installs."
            )
        warnings += _changes_since_build(folder, manifest)
        if fallbacks := sum(turn.reply.fallback is not None for turn in verdict.turns):
            warnings.append(f"{fallbacks} moves were fallbacks.")
    (failures if failures else warnings).extend([*causes, *causes_in_files(folder)])
    warnings += risks_in_play(episode.turns)


def _hidden_failures(verdict: Verdict, manifest: dict[str, Any], roles: set[str]) -> Iterator[str]:
    """twentyq's agent plays on whatever breaks, so finishing the episode proves too little."""
    fallbacks = dict.fromkeys(turn.reply.fallback for turn in verdict.turns)
    broken = [
        text for text in fallbacks if text and not text.startswith(UnusableReplyError.__name__)
    ]
    yield from (f"The agent fell back. {text}" for text in broken)
    if broken or verdict.episode.forfeits or not manifest.get("model") or not roles:
        return
    if verdict.model.get("logit_gap") is None:
        yield "The model was not checked against its build-time logits. Build the archive again."
    for parity, role in enumerate(("guesser", "answerer")):
        calls = sum(turn.reply.model_calls for turn in verdict.turns if turn.seat % 2 == parity)
        if role in roles and not calls:
            yield f"The model never served the {role}."


def _roles_of_the_model(folder: Path) -> set[str]:
    """Those in which the archive's settings give it any weight. A user's strategy need not ask."""
    try:
        settings = load_settings(read_settings(folder / "agents" / SHIPPED.name))
    except SettingsError:
        return set(DEFAULT)
    # The manifest names a model, so settings that name none are a fault.
    roles = roles_of_the_model(replace(settings, model="shipped"))
    return {role for role in roles if not own_file(getattr(settings, role))}


def _changes_since_build(folder: Path, manifest: dict[str, Any]) -> Iterator[str]:
    changed = [
        name
        for name, digest in manifest["sha256"].items()
        if not (folder / name).is_file() or sha256(folder / name) != digest
    ]
    if changed:
        yield f"Missing or changed since the build: {', '.join(changed[:5])}."


def _read_manifest(folder: Path) -> dict[str, Any]:
    """Empty for an archive that twentyq did not build."""
    try:
        manifest = dict(json.loads((folder / MANIFEST).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
    return manifest if "twentyq" in manifest and isinstance(manifest.get("sha256"), dict) else {}

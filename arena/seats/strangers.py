"""A stranger's agent on this machine: its files, its home folder, and what it may see."""

from __future__ import annotations

import ast
import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from agents.model.process import SHARED_FOLDER_VARIABLE
from arena import InputError
from arena.files.archives import unpack
from arena.runs.hashes import hash_of, sha256
from arena.runs.records import is_run

_KAGGLE_ROOT = b"/kaggle_simulations"
_TEXT_KINDS = (".py", ".json", ".toml", ".yaml", ".yml", ".cfg", ".ini")
# What twentyq or an agent leaves beside it. Such a file counts only if the agent names it.
_OUTPUT_KINDS = (".html", ".htm", ".log", ".out", ".pyc")
# Larger files are weights. They are told apart by size and time, which spares reading gigabytes.
_LARGE = 50 * 10**6
# What a program needs in order to run. Any other variable may hold a secret.
_INHERITED = re.compile(
    r"PATH|HOME|USER|LOGNAME|LANG|LC_\w+|TZ|TERM|TMPDIR|XDG_CACHE_HOME|LD_LIBRARY_PATH|PYTHONHOME"
    r"|VIRTUAL_ENV|CONDA_PREFIX|NLTK_DATA|(CUDA|NVIDIA|OMP|MKL|OPENBLAS|NPY|PYTORCH)_\w+"
)
_SECRET = re.compile("TOKEN|SECRET|KEY|PASS|CREDENTIAL|AUTH")
# Whatever its name. Chosen: longer than a setting, and shorter than a key.
_SECRET_LENGTH = 16
# Code that calls one of these may read any file in its folder.
_LISTING = ("glob", "iglob", "rglob", "listdir", "scandir", "iterdir", "walk")
_EVERYTHING = "\0"
# Code that lies deeper is a vendored library, whose thousands of files are not worth parsing.
_OWN_DEPTH = 2


def find_main(agent: Path, scratch: Path) -> Path:
    """The file to run, for an agent given as a Python file, a folder or an archive."""
    if not agent.exists():
        raise InputError(f"No agent at {agent}. Give a main.py, its folder or a .tar.gz.")
    if agent.is_dir() and not (agent / "main.py").is_file():
        raise InputError(f"{agent} has no main.py.")
    if agent.is_dir() or agent.suffix == ".py":
        return relocated(_main_of(agent), scratch)
    return relocated(unpack(agent, Path(tempfile.mkdtemp(dir=scratch))), scratch)


def relocated(main: Path, scratch: Path) -> Path:
    """`main`, or else a copy of its own, if the agent expects to be in /kaggle_simulations/agent.

    Files that name that folder are rewritten to name the copy, and the rest are links.
    """
    texts = (path for path in files_of(main) if path.suffix in _TEXT_KINDS and not _is_large(path))
    inside = (path for path in texts if path.is_relative_to(main.parent))
    if not (fixed := {path for path in inside if _KAGGLE_ROOT in path.read_bytes()}):
        return main
    root = Path(tempfile.mkdtemp(dir=scratch))
    above = {folder for path in fixed for folder in path.parents}

    def mirror(source: Path, copy: Path) -> None:
        if source in fixed:
            copy.write_bytes(source.read_bytes().replace(_KAGGLE_ROOT, os.fsencode(root)))
        elif source in above:
            copy.mkdir()
            for child in source.iterdir():
                mirror(child, copy / child.name)
        else:
            copy.symlink_to(source)

    mirror(main.parent, root / "agent")
    return root / "agent" / main.name


def content_of(agent: Path) -> str:
    """A hash that changes with any file that the agent may read."""
    if not agent.is_dir() and agent.suffix != ".py":
        return hash_of([sha256(agent)])
    main = _main_of(agent)
    return hash_of(
        [
            [os.path.relpath(path, main.parent) if path != main else "", *_identity(path)]
            for path in files_of(main)
        ]
    )


def files_of(main: Path) -> list[Path]:
    """A main.py's whole folder. Of any other file's, which may hold anything, what it refers to."""
    files = set(_referred_to(main))
    if main.name == "main.py":
        files.update(path for path in _under(main.parent) if not _is_output(path))
    return sorted(files)


def environment_for_seats(scratch: Path, passed: Sequence[str] = ()) -> dict[str, str]:
    """No secrets, no package index and none of twentyq's overrides; and only `passed` besides.

    There is no hub either, nor a cache of it, unless one of its variables is passed.
    """
    environment = {
        name: value
        for name, value in os.environ.items()
        if _INHERITED.fullmatch(name) and not _SECRET.search(name)
    }
    if not any(name.startswith("HF_") for name in passed):
        environment |= {"HF_HOME": str(scratch / "no-hub"), "HF_HUB_OFFLINE": "1"}
    environment |= {"PIP_NO_INDEX": "1", SHARED_FOLDER_VARIABLE: str(scratch)}
    return environment | passed_values(passed)


def passed_values(names: Sequence[str]) -> dict[str, str]:
    for name in names:
        if name not in os.environ:
            shown = name.partition("=")[0]
            raise InputError(f"--env takes the name of a variable that is set. Export {shown}.")
    return {name: os.environ[name] for name in names}


def secrets_among(names: Sequence[str]) -> dict[str, str]:
    """Of the variables that are passed, those that must not reach a record."""
    values = passed_values(names).items()
    return {
        n: v for n, v in values if v and (_SECRET.search(n.upper()) or len(v) >= _SECRET_LENGTH)
    }


def _main_of(agent: Path) -> Path:
    return Path(os.path.abspath(agent / "main.py" if agent.is_dir() else agent))


def _referred_to(main: Path) -> Iterator[Path]:
    """It, what it imports or names in a string, and the same for each of those."""
    waiting, seen = [main], {main}
    while waiting:
        yield (source := waiting.pop())
        is_own_code = source.suffix == ".py" and main.parent in source.parents[:_OWN_DEPTH]
        names = set(_names_in(source) if is_own_code else ())
        found = {path for name in names for path in _meant_by(name, source.parent, main.parent)}
        if _EVERYTHING in names:
            found.update(path for path in _under(main.parent) if not _is_output(path))
        waiting += found - seen
        seen |= found


def _names_in(source: Path) -> Iterator[str]:
    with suppress(SyntaxError, ValueError, RecursionError):
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value.removeprefix(f"{_KAGGLE_ROOT.decode()}/agent/")
            elif getattr(node, "attr", getattr(node, "id", "")) in _LISTING:
                yield _EVERYTHING
            elif isinstance(node, ast.Import | ast.ImportFrom):
                modules = [getattr(node, "module", None), *(alias.name for alias in node.names)]
                for module in filter(None, modules):
                    yield from (module.partition(".")[0] + suffix for suffix in ("", ".py"))


def _meant_by(name: str, *folders: Path) -> Iterator[Path]:
    """Of the folders that a name may mean, only those inside the agent's own."""
    for folder in (*folders, Path.cwd()):
        path = Path(os.path.normpath(folder / name))
        if os.path.isfile(path):
            yield path
        elif os.path.isdir(path) and folders[-1] in path.parents:
            yield from _under(path)


def _under(folder: Path) -> Iterator[Path]:
    """Not hidden files such as .venv, nor the records of runs."""
    for parent, folders, names in os.walk(folder):
        visible = (name for name in folders if not name.startswith((".", "__pycache__")))
        folders[:] = [name for name in visible if not is_run(Path(parent, name))]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        yield from filter(os.path.isfile, paths)


def _is_output(path: Path) -> bool:
    if path.suffix != ".csv":
        return path.suffix in _OUTPUT_KINDS
    with open(path, "rb") as file:  # A sheet changes every round.
        header = file.readline(200).lower()
    return all(column in header for column in (b"keyword", b"question", b"answer"))


def _is_large(path: Path) -> bool:
    return path.stat().st_size > _LARGE


def _identity(path: Path) -> list[object]:
    return [path.stat().st_size, path.stat().st_mtime_ns] if _is_large(path) else [sha256(path)]

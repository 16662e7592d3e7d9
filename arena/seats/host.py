"""A seat's process: runs one main.py through Kaggle's own loader (see process.py).

It is run as a script, perhaps by the sandbox's Python 3.10, and imports nothing of twentyq's.
"""

from __future__ import annotations

import ctypes
import glob
import importlib
import importlib.util
import json
import os
import resource
import signal
import socket
import sys
import threading
import time
import traceback
from collections.abc import Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

_PACKAGE = "kaggle_environments"
# Beyond what the runner shows, so that it can find a whole secret to take out.
_ERROR_LENGTH = 10_000
_GENERATIONS = 200
_PR_SET_CHILD_SUBREAPER = 36
_HERE = os.path.dirname(os.path.realpath(__file__))
_TOOLKIT = os.path.dirname(os.path.dirname(_HERE))
_TOOLKIT_MODULES = (
    "main agents keywords prompts arena knowledge finetune games submission twentyq".split()
)


class _HideToolkit:
    """Stops an installed twentyq from standing in for modules that a submission lacks."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if name not in _TOOLKIT_MODULES:
            return None
        elsewhere = [entry for entry in sys.path if os.path.realpath(entry) != _TOOLKIT]
        spec = PathFinder.find_spec(name, elsewhere)
        # An installed twentyq holds the other packages, and an editable one leaves a bare folder.
        homes = spec.submodule_search_locations or () if spec else ()
        if spec and not any(os.path.isdir(os.path.join(home, "_root")) for home in homes):
            return spec
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def host(connection: socket.socket, main: str, like_kaggle: bool) -> None:
    if like_kaggle:
        # The whole package brings torch, transformers and a rival `agents`, as it does on Kaggle.
        importlib.import_module(_PACKAGE)
    loader = import_alone("agent")
    if os.path.dirname(os.path.realpath(main)) != _TOOLKIT:
        sys.meta_path.insert(0, _HideToolkit)
    load, entry_points = loader.get_last_callable, []

    def load_and_note(*arguments: Any, **options: Any) -> Any:
        found = load(*arguments, **options)
        entry_points.append(getattr(found, "__name__", type(found).__name__))
        return found

    loader.get_last_callable = load_and_note
    agent, _ = loader.build_agent(main, {}, "llm_20_questions")
    for line in connection.makefile("rb"):
        reply: dict[str, Any] = {}
        try:
            if request := json.loads(line):
                action = agent(*map(loader.structify, request))
                # The referee refuses every other type alike, and few would survive JSON.
                is_plain = isinstance(action, str | int | float | None)
                reply["action"] = action if is_plain else [type(action).__name__]
        except BaseException as error:
            traceback.print_exc()
            reply["error"] = f"{type(error).__name__}: {error}"[:_ERROR_LENGTH]
        for stream in (sys.__stdout__, sys.__stderr__):
            if stream and not stream.closed:
                stream.flush()
        connection.sendall(json.dumps({**reply, "entry": entry_points[-1:]}).encode() + b"\n")


def import_alone(name: str) -> Any:
    """A module of kaggle_environments, without the seconds that importing all its games takes."""
    if _PACKAGE in sys.modules or not (spec := importlib.util.find_spec(_PACKAGE)):
        return importlib.import_module(f"{_PACKAGE}.{name}")
    sys.modules[_PACKAGE] = importlib.util.module_from_spec(spec)
    module = importlib.import_module(f"{_PACKAGE}.{name}")
    for loaded in [loaded for loaded in sys.modules if loaded.partition(".")[0] == _PACKAGE]:
        del sys.modules[loaded]
    return module


def stop_descendants(pid: int) -> None:
    """Of a seat's process. It adopts their orphans, so none escapes by detaching itself."""
    for _ in range(_GENERATIONS):
        children = []
        for listing in glob.glob(f"/proc/{pid}/task/*/children"):
            with suppress(OSError), open(listing) as file:
                children += file.read().split()
        if not (alive := [int(child) for child in children if _is_alive(child)]):
            return
        for child in alive:
            with suppress(OSError):
                os.kill(child, signal.SIGKILL)
        time.sleep(0.01)


def _is_alive(pid: str) -> bool:
    with suppress(OSError), open(f"/proc/{pid}/stat", "rb") as file:
        return file.read().rpartition(b")")[2].split()[0] != b"Z"
    return False


def _stop_with_runner(lifeline: int) -> None:
    os.read(lifeline, 1)
    stop_descendants(os.getpid())
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    sys.path[:] = [p for p in sys.path if os.path.realpath(p) != _HERE]
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    threading.Thread(target=_stop_with_runner, args=[os.dup(0)], daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    descriptor, main_file, mode = sys.argv[1:]
    del sys.argv[1:]
    os.set_inheritable(int(descriptor), False)
    host(socket.socket(fileno=int(descriptor)), main_file, mode == "kaggle")

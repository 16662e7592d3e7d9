"""Keeps the model in a child process, where a hang or a crash costs one move's advice.

Everyone given the same folder shares one process. It holds a lock on a file there while it
lives, so whoever finds the lock free starts the next one.
"""

from __future__ import annotations

import fcntl
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from agents import ROOT
from agents.model import NO_HURRY, ModelError, RequestError

SHARED_FOLDER_VARIABLE = "TWENTYQ_SHARED"
VENDORED_VARIABLE = "TWENTYQ_VENDORED"
"""Set by `validate`, once it has fitted an archive's libraries to this Python."""
SOCKET, STATUS, _LOCK, _LOG = "socket", "status.json", "lock", "log"
_MAX_STARTS = 4
_SOCKET_PATH_BYTES = 108


class ModelProcess:
    def __init__(self, name: str, adapter: str, shared: Path, load_seconds: float = 600) -> None:
        self._load_seconds = load_seconds
        self._arguments = [name, adapter]
        self.folder = shared / f"{zlib.crc32(repr((ROOT, name, adapter)).encode()):08x}"
        self.folder.mkdir(exist_ok=True)
        self._child: subprocess.Popen[bytes] | None = None
        self._starts = 0

    def start(self) -> None:
        """Begins loading in the background, unless a process is running or loading has failed."""
        with open(self.folder / _LOCK, "a+b") as lock:
            if not try_lock(lock.fileno()) or "error" in read_status(self.folder):
                return
            if self._starts == _MAX_STARTS:
                raise ModelError(f"The model's process stopped {_MAX_STARTS} times; giving it up.")
            self._starts += 1
            self.close()
            for name in (SOCKET, STATUS):
                (self.folder / name).unlink(missing_ok=True)
            # Not multiprocessing: that fails in a daemonic worker, and a fork would keep the
            # referee's transformers in place of the vendored one.
            with open(self.folder / _LOG, "ab") as log:
                self._child = subprocess.Popen(
                    [sys.executable, "-m", "agents.model.server", self.folder, *self._arguments],
                    cwd=ROOT,
                    stdin=subprocess.PIPE,
                    stdout=log,
                    stderr=log,
                    pass_fds=[lock.fileno()],
                )
            lock.truncate(0)
            lock.write(str(self._child.pid).encode())

    def wait(self, deadline: float) -> dict[str, Any]:
        """The loaded model's description. `deadline` is on the `time.monotonic` clock."""
        while True:
            self.start()
            if status := read_status(self.folder):
                break
            if time.time() - (self.folder / _LOCK).stat().st_mtime > self._load_seconds:
                self._kill()
                raise ModelError(f"The model did not load in {self._load_seconds} s.")
            if time.monotonic() > deadline:
                raise ModelError("The model is still loading.")
            time.sleep(0.05)
        if "error" in status:
            raise ModelError(f"The model did not load. {status['error']}")
        return status

    def call(self, method: str, arguments: Sequence[object], timeout: float) -> Any:
        try:
            with socket.socket(socket.AF_UNIX) as connection, socket_path(self.folder) as path:
                connection.settimeout(timeout)
                connection.connect(path)
                reply = exchange(connection, [method, arguments], timeout)
        except TimeoutError:
            reply = {"error": f"The model gave no reply in {timeout:.0f} s.", "broken": True}
        except OSError:
            reply = {"error": "The model's process died, perhaps out of memory.", "broken": True}
        if reply.get("broken"):
            self._kill()
        if "error" in reply:
            raise (ModelError if reply.get("broken") else RequestError)(reply["error"])
        return reply["result"]

    @property
    def pid(self) -> int | None:
        """The running process, whoever started it."""
        with open(self.folder / _LOCK, "a+b") as lock:
            lock.seek(0)
            return None if try_lock(lock.fileno()) else int(lock.read() or 0) or None

    def close(self) -> None:
        """Stops the process, if this object started it."""
        if self._child:
            with self._child:
                self._child.kill()
            self._child = None

    def _kill(self) -> None:
        (self.folder / STATUS).unlink(missing_ok=True)
        if pid := self.pid:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)


@contextmanager
def running(name: str, adapter: str, shared: Path, wait: bool = True) -> Iterator[None]:
    """The process that all who are given `shared` use, for as long as the block lasts."""
    with closing(ModelProcess(name, adapter, shared)) as process:
        if wait:
            process.wait(time.monotonic() + NO_HURRY)
        else:
            process.start()
        yield


@contextmanager
def socket_path(folder: Path) -> Iterator[str]:
    """A socket's path is limited in length, so a deep folder is reached through a descriptor."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        path = str(folder / SOCKET)
        is_short = len(os.fsencode(path)) < _SOCKET_PATH_BYTES
        yield path if is_short else f"/proc/self/fd/{descriptor}/{SOCKET}"
    finally:
        os.close(descriptor)


def read_status(folder: Path) -> dict[str, Any]:
    """What the process last said of its model: nothing while it loads."""
    try:
        return dict(json.loads((folder / STATUS).read_bytes()))
    except FileNotFoundError:
        return {}


def exchange(connection: socket.socket, message: object, timeout: float) -> Any:
    """Sends a line of JSON and returns the line that comes back."""
    connection.settimeout(timeout)
    connection.sendall(json.dumps(message).encode() + b"\n")
    with connection.makefile("rb") as stream:
        line = stream.readline()
    if not line.endswith(b"\n"):
        raise ConnectionResetError("The other process closed the connection.")
    return json.loads(line)


def exit_with_owner() -> None:
    """For a child process. Its owner holds its stdin open, and writes nothing."""

    def watch() -> None:
        with suppress(OSError):
            os.read(0, 1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True

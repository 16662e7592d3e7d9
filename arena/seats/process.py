"""Seats: anything that makes moves, and a Kaggle agent in a process that can be stopped."""

from __future__ import annotations

import json
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

import psutil

from agents.model.process import exchange
from arena import InputError
from arena.files.text import encodable
from arena.referee.episode import Reply
from arena.seats.host import stop_descendants

_HOST = Path(__file__).with_name("host.py")
_REPORT = re.compile(r'^twentyq (\{"model_calls".*\})\n', re.MULTILINE)
_MARK = "TWENTYQ_SEAT"
_LOG_BYTES, _ERROR_LENGTH = 20_000, 500
_START_SECONDS = 300


class Seat(Protocol):
    def act(self, observation: dict[str, Any], config: dict[str, Any], seconds: float) -> Reply:
        """Returns within about `seconds`, and never raises for what the agent does."""


class ProcessSeat:
    """A main.py in a process of its own. `close` stops that, and all that it started."""

    def __init__(
        self,
        main: Path,
        environment: Mapping[str, str],
        *,
        python: str = sys.executable,
        like_kaggle: bool = False,
        folder: Path | None = None,
        secrets: Mapping[str, str] | None = None,
    ) -> None:
        """In all that it says, each value of `secrets` is replaced by its name."""
        self._secrets = secrets or {}
        self._mark = uuid.uuid4().hex
        self.entry_point: str | None = None
        """The callable that Kaggle's loader chose, once it has."""
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        self._log_read = 0
        self._connection, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                [python, _HOST, str(theirs.fileno()), main, "kaggle" if like_kaggle else "light"],
                cwd=folder,
                env={**environment, _MARK: self._mark},
                stdin=subprocess.PIPE,
                stdout=self._log,
                stderr=self._log,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def wait_until_ready(self) -> None:
        """Keeps the start of Python and of Kaggle's package out of the first move's time."""
        try:
            exchange(self._connection, None, _START_SECONDS)
        except OSError as error:
            cause = (self._new_output().strip().splitlines() or ["no output"])[-1]
            raise InputError(
                f"That Python cannot run Kaggle's loader ({cause}). It needs Python 3.10 or later "
                "and: pip install kaggle-environments==1.14.17"
            ) from error
        self._new_output()

    def act(self, observation: dict[str, Any], config: dict[str, Any], seconds: float) -> Reply:
        try:
            reply = exchange(self._connection, [observation, config], seconds)
        except TimeoutError:
            self._kill()
            reply = {"error": f"no move after {seconds:.0f} s, and was stopped."}
        except (OSError, ValueError):
            reply = {"error": self._death()}
        self.entry_point = next(iter(reply.get("entry", ())), self.entry_point)
        log, action, error = self._new_output(), reply.get("action"), reply.get("error")
        action = self._masked(action) if isinstance(action, str) else action
        error = error and self._masked(error)[:_ERROR_LENGTH]
        return Reply(action, error, _REPORT.sub("", log), **read_report(log))

    def close(self) -> None:
        with self.process, self._connection, self._log:
            self._kill()

    def _masked(self, text: str) -> str:
        for name, value in self._secrets.items():
            text = text.replace(value, f"${name}")
        return encodable(text)

    def _kill(self) -> None:
        if self.process.poll() is None:
            stop_descendants(self.process.pid)
        else:
            # Its orphans have another parent by now, but they still have its environment.
            for process in psutil.process_iter(["environ"]):
                if (process.info["environ"] or {}).get(_MARK) == self._mark:
                    with suppress(psutil.Error):
                        process.kill()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)

    def _death(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(2)
        self._kill()
        if (code := self.process.wait()) >= 0:
            return f"its process exiting (status {code})."
        hint = ", as when memory runs out" if code == -signal.SIGKILL else ""
        return f"its process dying ({signal.strsignal(-code)}{hint})."

    def _new_output(self) -> str:
        size = os.fstat(self._log.fileno()).st_size
        start, self._log_read = max(self._log_read, size - _LOG_BYTES), size
        output = os.pread(self._log.fileno(), max(0, size - start), start)
        return self._masked(output.decode(errors="replace"))


def read_report(log: str) -> dict[str, Any]:
    """The line that twentyq's main.py prints for each move, as fields of a `Reply`."""
    try:
        report = json.loads(_REPORT.findall(log)[-1])
        return {
            "model_calls": int(report["model_calls"]),
            "fallback": report["fallback"] and str(report["fallback"]),
            "leaders": tuple((str(word), float(chance)) for word, chance in report["leaders"]),
        }
    except (LookupError, TypeError, ValueError):
        return {}

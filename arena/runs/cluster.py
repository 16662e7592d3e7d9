"""Runs a job's items on Dask workers. Dask gives a lost worker's items to another."""

from __future__ import annotations

import logging
import pickle
import re
import tempfile
import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from arena import InputError, extra

Submit = Callable[[Any], Future[Any]]
_CONNECT_SECONDS, _WORKER_SECONDS = 5, 20

# A worker plays one game at a time, whatever its threads: the referee has globals.
_turn = threading.Lock()
_settled: dict[str, Any] = {}
_held = ExitStack()


@contextmanager
def on_cluster(job: Any, address: str) -> Iterator[tuple[Submit, Callable[[], int]]]:
    """`job` has a `lineup`, which each worker sets up again with its own files and model."""
    if not (re.fullmatch(r"((tcp|tls)://)?[^/\s]+:\d{1,5}/?", address)):
        raise InputError(f"--cluster needs the scheduler's tcp://HOST:PORT, not {address}.")
    distributed = extra("distributed", "dask[distributed]")
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give "
            "its tcp://HOST:PORT."
        ) from error

    def size() -> int:
        client.wait_for_workers(1, _WORKER_SECONDS)
        return max(1, len(client.nthreads()))

    run, contents = uuid.uuid4().hex, job.lineup.contents()
    work = partial(_work, run, job, contents)

    # Defined here, so that Dask sends its code. Until it runs, a worker cannot import this module.
    def call(pickled: bytes) -> Any:
        import_module("twentyq")
        return pickle.loads(pickled)()

    with client:
        try:
            submit = client.get_executor(pure=False).submit
            yield lambda item: submit(call, pickle.dumps(partial(work, item))), size
        except (TimeoutError, CancelledError, distributed.KilledWorker, ConnectionError) as error:
            raise InputError(
                f"The cluster at {address} has no working workers. Start one with `dask worker "
                f"{address} --nthreads 1`, then run the same command to resume."
            ) from error
        finally:
            with suppress(Exception):  # The cluster may be gone.
                client.run(_leave, run, on_error="ignore")


def _work(run: str, job: Any, contents: dict[str, str], item: Any) -> Any:
    with _turn, threadpool_limits(1):
        if run not in _settled:
            _release()
            logging.getLogger("twentyq").disabled = True
            scratch = Path(_held.enter_context(tempfile.TemporaryDirectory(prefix="twentyq")))
            lineup = job.lineup.moved_to(scratch)
            if lineup.contents() != contents:
                raise InputError("A worker has another version of twentyq. Install the same one.")
            _held.enter_context(lineup.model_running())
            _settled[run] = replace(job, lineup=lineup)
            _held.callback(getattr(_settled[run], "close", lambda: None))
        return _settled[run](item)


def _leave(run: str) -> None:
    """Frees the worker's GPU. In a thread, since a game may still be running."""

    def when_idle() -> None:
        with _turn:
            if run in _settled:
                _release()

    threading.Thread(target=when_idle).start()


def _release() -> None:
    _settled.clear()
    _held.close()

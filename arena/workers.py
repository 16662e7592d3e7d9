"""Maps a job over items in worker processes, with only a few items in flight."""

from __future__ import annotations

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from itertools import islice
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from arena import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")
_job: Callable[[Any], Any]


def results(
    job: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Generator[Result, None, None]:
    """In the order that they finish. Each worker gets its own copy of `job`, and keeps it."""
    if workers == 1:
        # As in a worker, since the number of threads changes how sums are rounded.
        with threadpool_limits(1):
            yield from map(job, items)
        return
    items, others = iter(items), set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start, (job,))
    running: set[Future[Result]] = set()
    try:
        while running := running | {
            pool.submit(_work, i) for i in islice(items, 2 * workers - len(running))
        }:
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in finished)
    except BrokenExecutor as error:
        raise InputError(
            "A worker died, perhaps out of memory. Run the command again, with fewer --workers."
        ) from error
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        pool.shutdown(cancel_futures=True)


def _start(job: Callable[[Any], Any]) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.disable(logging.WARNING)  # Fallbacks are counted in the results.
    threadpool_limits(1)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _work(item: Any) -> Any:
    return _job(item)

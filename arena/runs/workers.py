"""Maps a job over items, here, in processes or on a Dask cluster, with few items in flight."""

from __future__ import annotations

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import islice
from typing import Any

from threadpoolctl import threadpool_limits

from arena import InputError
from arena.runs.cluster import Submit, on_cluster

Job = Callable[[Any], Any]
Map = Callable[[Iterable[Any]], Iterator[Any]]
_SECONDS_BETWEEN_CHECKS = 20
_job: Job


@contextmanager
def working(job: Job, workers: int, cluster: str | None = None) -> Iterator[Map]:
    """Yields a map whose results come as they finish. Each worker keeps its own copy of `job`."""
    if workers == 1 and not cluster:
        # As in a worker, since the number of threads changes how sums are rounded.
        with threadpool_limits(1):
            yield partial(map, job)
        return
    pool: AbstractContextManager[tuple[Submit, Callable[[], int]]]
    pool = on_cluster(job, cluster) if cluster else _in_processes(job, workers)
    with pool as (submit, size):
        yield partial(_results, submit, size)


def _results(submit: Submit, size: Callable[[], int], items: Iterable[Any]) -> Iterator[Any]:
    waiting, running = iter(items), set[Future[Any]]()
    while running := running | set(map(submit, islice(waiting, max(0, 2 * size() - len(running))))):
        finished, running = wait(running, _SECONDS_BETWEEN_CHECKS, FIRST_COMPLETED)
        yield from (future.result() for future in finished)


@contextmanager
def _in_processes(job: Job, workers: int) -> Iterator[tuple[Submit, Callable[[], int]]]:
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start, (job,))
    try:
        yield lambda item: pool.submit(_work, item), lambda: workers
    except BrokenExecutor as error:
        raise InputError(
            "A worker died, perhaps out of memory. Run the command again, with fewer --workers."
        ) from error
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        pool.shutdown(cancel_futures=True)


def _start(job: Job) -> None:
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

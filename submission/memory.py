"""Watches how much memory the seats use."""

from __future__ import annotations

import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress

import psutil

from agents.settings import has_gpu

_INTERVAL = 0.25


class MemoryWatch:
    """Peaks in bytes, sampled until `close`."""

    def __init__(self, pids: Sequence[int]) -> None:
        self._processes = [psutil.Process(pid) for pid in pids]
        self.own = [0] * len(pids)
        self.children = [0] * len(pids)
        self._idle_gpu = _gpu_in_use() if has_gpu() else None
        self.gpu: int | None = None if self._idle_gpu is None else 0
        """For all the seats together; None without a GPU."""
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
        self._sample()

    def _watch(self) -> None:
        while not self._closed.wait(_INTERVAL):
            self._sample()

    def _sample(self) -> None:
        for seat, process in enumerate(self._processes):
            with suppress(psutil.Error):
                self.own[seat] = max(self.own[seat], process.memory_info().rss)
                children = sum(
                    child.memory_info().rss for child in process.children(recursive=True)
                )
                self.children[seat] = max(self.children[seat], children)
        if self._idle_gpu is not None and (in_use := _gpu_in_use()) is not None:
            self.gpu = max(self.gpu or 0, in_use - self._idle_gpu)


def _gpu_in_use() -> int | None:
    command = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
    sizes = subprocess.run(command, capture_output=True, text=True).stdout.split()
    return sum(map(int, sizes)) << 20 if sizes and all(map(str.isdigit, sizes)) else None

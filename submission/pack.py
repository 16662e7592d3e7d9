"""Packs files as a .tar.gz whose bytes depend on their names and content alone."""

from __future__ import annotations

import gzip
import io
import os
import tarfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

_RELEASE_BYTES = 1 << 25


class _Uncached(io.BufferedWriter):
    """Hands its data to the disk as it comes: filling the page cache with gigabytes is slow."""

    _released = 0

    def write(self, data: Any, /) -> int:
        if self.tell() > self._released + _RELEASE_BYTES:
            os.posix_fadvise(self.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            self._released = self.tell()
        return super().write(data)


def pack(files: Mapping[str, Path], out: Path) -> None:
    with _Uncached(io.FileIO(out, "w")) as raw:
        # Level 0: 4-bit weights compress by only 3.5%, which is not worth minutes.
        with (
            gzip.GzipFile("", "wb", compresslevel=0, fileobj=raw, mtime=0) as stream,
            tarfile.TarFile(mode="w", fileobj=stream, copybufsize=1 << 20) as tar,
        ):
            for name, path in sorted(files.items()):
                entry = tarfile.TarInfo(name)
                entry.size = path.stat().st_size
                with open(path, "rb") as content:
                    tar.addfile(entry, content)
        raw.flush()
        os.fsync(raw.fileno())

"""Packs files as a .tar.gz whose bytes depend on their names and content alone."""

from __future__ import annotations

import gzip
import os
import tarfile
from collections.abc import Mapping
from pathlib import Path


def pack(files: Mapping[str, Path], out: Path) -> None:
    with open(out, "wb") as raw:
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

"""Unpacks a stranger's submission without letting it write anywhere else."""

from __future__ import annotations

import gzip
import os
import shutil
import tarfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from arena import InputError

MAX_ARCHIVE_BYTES = 20 * 10**9
_MAX_UNPACKED_BYTES, _MAX_ENTRIES = 100 * 10**9, 500_000
_BLOCK, _MAX_READ = 1 << 20, 1 << 24
_REPACK = "Pack it with: tar -czf submission.tar.gz -C FOLDER ."


class _Bounded(gzip.GzipFile):
    """tarfile reads an extended header whole, whatever size it claims."""

    def read(self, size: int | None = -1) -> bytes:
        if size is None or not 0 <= size <= _MAX_READ:
            raise tarfile.ReadError("a header is too large")
        return super().read(size)


def unpack(archive: Path, folder: Path) -> Path:
    """Unpacks into an empty folder, and returns main.py."""
    if (size := archive.stat().st_size) > MAX_ARCHIVE_BYTES:
        raise InputError(f"{archive} is {size / 1e9:.1f} GB; Kaggle refuses uploads above 20 GB.")
    try:
        with _Bounded(archive) as stream, tarfile.open(fileobj=stream, mode="r:") as tar:
            _extract(tar, folder.resolve())
            # The checksum is at the very end, after some padding.
            if len(stream.read(_MAX_READ)) == _MAX_READ:
                raise tarfile.ReadError("it goes on after its last file")
    except (gzip.BadGzipFile, tarfile.TarError, EOFError, zlib.error) as error:
        what = "a zip file" if zipfile.is_zipfile(archive) else f"damaged or not gzipped ({error})"
        raise InputError(f"{archive} is {what}; Kaggle takes a .tar.gz. {_REPACK}") from error
    if not (folder / "main.py").is_file():
        nested = sorted(path.relative_to(folder) for path in folder.glob("*/main.py"))
        found = f", but has {nested[0]}" if nested else ""
        raise InputError(f"{archive} has no main.py at its root{found}. {_REPACK}")
    return folder / "main.py"


def _extract(tar: tarfile.TarFile, folder: Path) -> None:
    room = min(_MAX_UNPACKED_BYTES, shutil.disk_usage(folder).free)
    links = []
    for count, entry in enumerate(tar):
        room -= entry.size
        if room < 0 or count == _MAX_ENTRIES:
            raise InputError(
                "The archive unpacks to more than this disk has free, or than the limits of 100 GB "
                f"and {_MAX_ENTRIES:,} files. To use another disk, set TMPDIR."
            )
        name = PurePosixPath(entry.name)
        if name.is_absolute() or ".." in name.parts or entry.isdev():
            raise _unsafe(entry)
        path = folder / name
        (path if entry.isdir() else path.parent).mkdir(parents=True, exist_ok=True)
        if entry.issym() or entry.islnk():
            links.append(entry)
        elif entry.isfile() and (content := tar.extractfile(entry)):
            with open(path, "wb") as file:
                shutil.copyfileobj(content, file, _BLOCK)
            path.chmod(0o755 if entry.mode & 0o100 else 0o644)
    # Links come last, so that nothing is written through one.
    for entry in links:
        path = folder / entry.name
        target = (path.parent if entry.issym() else folder) / entry.linkname
        inside = all(Path(os.path.realpath(p)).is_relative_to(folder) for p in (path, target))
        if not inside or os.path.lexists(path):
            raise _unsafe(entry)
        path.symlink_to(os.path.realpath(target))


def _unsafe(entry: tarfile.TarInfo) -> InputError:
    return InputError(
        f"The archive is unsafe: {entry.name!r} is a device, replaces another entry or leads "
        "outside its folder. Pack real files with relative paths (tar -h follows links)."
    )

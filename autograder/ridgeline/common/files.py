"""Writes, names, digests and zips files."""

import hashlib
import io
import os
import stat
import threading
import zipfile
from collections.abc import Collection, Mapping
from itertools import count
from pathlib import Path

PARTIAL_FILES = ".[0-9]*[0-9].partial"  # what a killed `write_whole` leaves behind


def write_whole(path: Path, data: bytes, mode: int = 0o666) -> None:
    """A reader never meets half of the file, nor the file without its `mode`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}-{threading.get_native_id()}.partial")
    try:
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        partial.replace(path)
    except OSError as error:  # it names the partial file, which nobody has heard of
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


def utf8_path(folder: Path, name: str) -> Path:
    """For a name in any script. An ASCII locale would refuse it as text, but takes its bytes."""
    return folder / os.fsdecode(name.encode())


def unused_path(wanted: Path) -> Path:
    """`wanted`, or else the first of NAME-2, NAME-3... that does not exist."""
    paths = (wanted.with_stem(wanted.stem + f"-{number}" * (number > 1)) for number in count(1))
    return next(path for path in paths if not path.exists())


def file_digest(data: bytes) -> str:
    """The same whatever git did to the line ends."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def zipped(
    files: Mapping[str, bytes], *, mode: int = 0o644, executable: Collection[str] = ()
) -> bytes:
    """With no trace of the clock or the system, so that equal files give equal bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            member = zipfile.ZipInfo(name, (2000, 1, 1, 0, 0, 0))
            member.create_system = 3  # Unix, or the modes would be ignored
            member.external_attr = (stat.S_IFREG | mode | stat.S_IXUSR * (name in executable)) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()

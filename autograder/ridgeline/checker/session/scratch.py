"""The folder that a worker runs in: a copy of what lies beside the student's notebook."""

import contextlib
import os
import shutil
import tempfile
from pathlib import Path

MOST_BYTES = 64 * 2**20
MOST_FILES = 1000
_UNTOUCHED = 10**18  # a fixed time stamp, which any write replaces


class Scratch:
    def __init__(self, files: dict[str, bytes]) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="ridgeline-"))
        self._files = files
        self._as_laid: list[tuple[str, int, int]] | None = None

    def reset(self) -> None:
        """Leave no trace of the last worker."""
        if self._listing(self.path) == self._as_laid:
            return
        for path in self.path.iterdir():
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
        for name, data in self._files.items():
            path = self.path / name
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(data)
        for path in self.path.rglob("*"):
            path.chmod(0o755 if path.is_dir() else 0o644)
            os.utime(path, ns=(_UNTOUCHED, _UNTOUCHED))
        self._as_laid = self._listing(self.path)

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)

    def is_overfull(self) -> bool:
        """Whether more has been written, in any of its folders, than a worker may write."""
        with contextlib.suppress(OSError):  # a file may go while it is being counted
            written = [
                size for _, changed, size in self._listing(self.path) if changed != _UNTOUCHED
            ]
            return len(written) > MOST_FILES or sum(written) > MOST_BYTES
        return False

    def _listing(self, folder: Path | str) -> list[tuple[str, int, int]]:
        """Each entry's path, time stamp and size."""
        listing = []
        for entry in os.scandir(folder):
            status = entry.stat(follow_symlinks=False)
            listing.append((entry.path, status.st_mtime_ns, status.st_size))
            if entry.is_dir(follow_symlinks=False):
                listing += self._listing(entry.path)
        return listing

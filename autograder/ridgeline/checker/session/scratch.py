"""The folder that a worker runs in: a copy of what lies beside the student's notebook."""

import os
import shutil
import tempfile
from pathlib import Path

_UNTOUCHED = 10**18  # a fixed time stamp, which any write replaces


class Scratch:
    def __init__(self, files: dict[str, bytes]) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="ridgeline-"))
        self._files = files
        self._as_laid: list[tuple[str, int]] | None = None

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

    def _listing(self, folder: Path | str) -> list[tuple[str, int]]:
        listing = []
        for entry in os.scandir(folder):
            listing.append((entry.path, entry.stat(follow_symlinks=False).st_mtime_ns))
            if entry.is_dir(follow_symlinks=False):
                listing += self._listing(entry.path)
        return listing

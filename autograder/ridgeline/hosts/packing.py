"""Writes the files that hold hidden cases."""

import io
import stat
import zipfile
from collections.abc import Collection, Mapping
from pathlib import Path

from ridgeline.common.files import write_whole


def write_private_zip(
    path: Path, files: Mapping[str, bytes], executable: Collection[str] = ()
) -> None:
    """The zip, and each file once unpacked, can be read by its owner alone."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the modes would be ignored
            entry.external_attr = (stat.S_IFREG | (0o700 if name in executable else 0o600)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    write_whole(path, packed.getvalue())
    path.chmod(0o600)

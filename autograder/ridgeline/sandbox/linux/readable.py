"""The files that a worker may read: Python, its libraries, and nothing private among them."""

import site
import sys
import sysconfig
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np

from ridgeline.common.shipping import ENGINE

_SHARED_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib")
_SYSTEM_FILES = ("/etc/ld.so.cache", "/etc/localtime", "/usr/share/zoneinfo", "/dev/urandom")


def import_path() -> list[Path]:
    """The folders of `sys.path` that hold libraries, and not someone's project."""
    stdlib = Path(sysconfig.get_path("stdlib")).resolve()
    packages = [*site.getsitepackages(), site.getusersitepackages(), f"{np.__path__[0]}/.."]
    known = {stdlib, *(Path(folder).resolve() for folder in packages)}
    folders = [Path(entry).resolve() for entry in sys.path if entry]
    return [
        folder
        for folder in dict.fromkeys(folders)
        if folder.is_dir() and (folder in known or folder.name == "lib-dynload")
    ]


def readable_paths(private: Collection[Path], barred: Collection[str]) -> list[Path]:
    """Landlock can only allow, so a folder with something private in it is allowed piecemeal."""
    libraries = import_path()
    hidden = {ENGINE, *(path.resolve() for path in private)}
    for folder in libraries:
        # Any other copy of this package holds the starter course too.
        hidden |= {folder / name for name in ("ridgeline", "site-packages", *barred)}
    shared = {Path(each).resolve() for each in (*_SHARED_LIBRARIES, f"{sys.base_prefix}/lib")}
    for folder in shared:
        hidden.update(folder.glob("python*"))
    roots = [*libraries, *shared, *(Path(each).resolve() for each in _SYSTEM_FILES)]
    hidden = {path for path in hidden if path.exists()}
    ancestors = {parent for path in hidden for parent in path.parents}

    def allowed(path: Path) -> Iterator[Path]:
        if path not in ancestors:
            yield path
            return
        for child in path.iterdir():
            # A link's target is readable only if it is allowed in its own right.
            if child not in hidden and not child.is_symlink():
                yield from allowed(child)

    return sorted({path for root in roots if root.exists() for path in allowed(root)})

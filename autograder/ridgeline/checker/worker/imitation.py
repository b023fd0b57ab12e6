"""Makes an unconfined worker refuse what a confined one cannot do.

This is so that a student's own check fails first. It guards against no attack.
"""

import errno
import os
import sys
import traceback
import zoneinfo
from pathlib import Path
from typing import Any

from .crashes import CELL_PREFIX

_ON_PATHS = frozenset({"open", "os.listdir", "os.scandir"})
_REFUSED = {
    "os.mkdir": "make folders",
    **dict.fromkeys(("socket.getaddrinfo", "socket.connect"), "use the network"),
    **dict.fromkeys(
        ("os.fork", "os.system", "subprocess.Popen", "_winapi.CreateProcess"), "start a process"
    ),
}


def imitate_confinement() -> None:
    within = [Path(each) for each in (os.getcwd(), os.devnull, *sys.path, *zoneinfo.TZPATH) if each]

    def is_outside(path: Any) -> bool:
        if isinstance(path, int):  # a file that is already open
            return False
        whole = Path(os.path.abspath(os.fsdecode(path or ".")))
        return not any(whole.is_relative_to(os.path.abspath(folder)) for folder in within)

    def refuse(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _ON_PATHS and is_outside(arguments[0]) and _is_for_the_student():
            reason = "The grader has no files but the set's own"
            raise PermissionError(errno.EACCES, reason, arguments[0])
        if event in _REFUSED and _is_for_the_student():
            if not (event == "os.mkdir" and os.path.isdir(arguments[0])):
                raise PermissionError(errno.EPERM, f"Graded code cannot {_REFUSED[event]}")

    sys.addaudithook(refuse)


def _is_for_the_student() -> bool:
    """A library may do as it needs while it is being imported."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if (file := frame.f_code.co_filename).startswith("<frozen importlib"):
            return False
        if is_students(file):
            return True
    return False


def is_students(file: str) -> bool:
    return file.startswith(CELL_PREFIX) or file.isidentifier()  # a cell, or a module of their own

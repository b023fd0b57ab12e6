"""What a worker does to itself before it reads a line of a student's code."""

import os
import resource
import socket
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from landlockpy import AccessFS, Ruleset

from ridgeline.sandbox.linux.syscalls import worker_filter

MEMORY_BYTES = 320 * 2**20  # beyond what the zygote has
FILE_BYTES = 16 * 2**20
OPEN_FILES = 32
ORPHAN_CPU_SECONDS = 3600
NOBODY = 65534

_READ = AccessFS.READ_FILE | AccessFS.READ_DIR
# No new folders: that keeps the scratch folder quick to measure and to empty.
_WRITE = AccessFS.WRITE_FILE | AccessFS.TRUNCATE | AccessFS.MAKE_REG | AccessFS.REMOVE_FILE


@dataclass(frozen=True)
class Plan:
    landlock: bool  # without it, root's worker becomes nobody, and may write nothing
    scratch: str
    import_path: list[str]
    readable: list[str]

    @property
    def forbidden(self) -> Path:
        """An empty file beside the scratch folder, which only confinement keeps from a worker."""
        return Path(f"{self.scratch}.forbidden")


class Confinement:
    """Prepared once in the zygote, and entered by each worker."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._filter = worker_filter(may_write=plan.landlock)
        self._files = _file_rules(plan) if plan.landlock else None
        self._forbidden = bytes(plan.forbidden)
        self.measure()

    def measure(self) -> None:
        """Work out the limits. Call it again when this process has grown."""
        pages = int(Path("/proc/self/statm").read_bytes().split()[0])
        self._limits = []
        for limit, value in (
            (resource.RLIMIT_AS, pages * resource.getpagesize() + MEMORY_BYTES),
            (resource.RLIMIT_FSIZE, FILE_BYTES),
            (resource.RLIMIT_NOFILE, OPEN_FILES),
            (resource.RLIMIT_CPU, ORPHAN_CPU_SECONDS),
            (resource.RLIMIT_CORE, 0),
        ):
            hard = resource.getrlimit(limit)[1]
            lowest = value if hard == resource.RLIM_INFINITY else min(value, hard)
            self._limits.append((limit, (lowest, lowest)))

    def enter(self) -> None:
        os.chdir(self._plan.scratch)
        for name in ("HOME", "TMPDIR", "MPLCONFIGDIR"):
            os.environ[name] = self._plan.scratch
        for limit in self._limits:
            resource.setrlimit(*limit)
        if self._files:
            self._files.restrict()
            self._files.close()
        else:
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
        self._filter.load()
        _must_fail("read a forbidden file", lambda: os.open(self._forbidden, os.O_RDONLY))
        _must_fail("create a socket", socket.SocketType)


def _must_fail(action: str, attempt: Callable[[], object]) -> None:
    try:
        attempt()
    except PermissionError:
        return
    raise RuntimeError(f"it could {action}, so it is not confined. See docs/confinement.md")


def _file_rules(plan: Plan) -> Ruleset:
    rules = Ruleset()
    for path in plan.readable:
        rules.allow_path(path, _READ if os.path.isdir(path) else AccessFS.READ_FILE)
    for folder in plan.import_path:
        rules.allow_path(folder, AccessFS.READ_DIR)
    rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)
    rules.allow_path(plan.scratch, _READ | _WRITE)
    return rules

"""Chooses how students' code is confined on this machine, or refuses to run it."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from ridgeline.checker.exam.model import Exam
from ridgeline.checker.session.plain_launcher import PlainLauncher
from ridgeline.checker.session.process import Launcher
from ridgeline.common.errors import UserError
from ridgeline.common.shipping import ENGINE

LauncherFactory = Callable[[], Launcher]

_WAYS_FORWARD = (
    "Grade in WSL 2 or a Linux container (docs/confinement.md has the command), or, "
    "for code that you trust, pass --no-sandbox."
)
_MOUNTS = Path("/proc/self/mountinfo")


class NoConfinement(UserError):
    pass


def choose_launcher(
    exam: Exam, private: Collection[Path], *, sandbox: bool = True
) -> LauncherFactory:
    """`private` is what students' code must not read: the course, the submissions, the grades."""
    if not sandbox:
        return partial(PlainLauncher, exam.files)
    if sys.platform != "linux":
        raise NoConfinement(f"Students' code can be confined only on Linux. {_WAYS_FORWARD}")

    import seccompy

    from ridgeline.sandbox.linux.launcher import LinuxLauncher
    from ridgeline.sandbox.linux.readable import import_path, readable_paths

    landlock = has_landlock()
    if not seccompy.supported() or not (landlock or os.geteuid() == 0):
        raise NoConfinement(
            f"This kernel lacks Landlock or seccomp, so students' code cannot be confined. "
            f"{_WAYS_FORWARD}"
        )
    libraries = import_path()
    if landlock:
        _check_drives([*libraries, Path(tempfile.gettempdir())])
    else:
        _check_permissions([*private, *ENGINE.glob("starter")], libraries)
    return partial(
        LinuxLauncher,
        exam.files,
        landlock=landlock,
        libraries=[str(folder) for folder in libraries],
        readable=[str(path) for path in readable_paths(private, exam.barred)] if landlock else [],
    )


def has_landlock() -> bool:
    import landlockpy

    try:
        return landlockpy.supported()
    except OSError:  # an older Docker profile answers EPERM to calls that it does not know
        return False


def best_launcher(exam: Exam, private: Collection[Path]) -> LauncherFactory:
    """For the course's own code: confined if possible, since that launcher is also the quicker."""
    try:
        return choose_launcher(exam, private)
    except NoConfinement:
        return choose_launcher(exam, private, sandbox=False)


def _check_drives(needed: Collection[Path]) -> None:
    """WSL's 9p file system gives a folder a new inode at each visit, so no rule matches it."""
    mounts = _MOUNTS.read_bytes().splitlines()
    drives = {line.split()[2] for line in mounts if b" - 9p " in line and b"aname=drvfs" in line}
    for folder in needed:
        device = folder.stat().st_dev
        if b"%d:%d" % (os.major(device), os.minor(device)) in drives:
            raise NoConfinement(
                f"Students' code needs {folder}, but that is on a Windows drive, where Landlock "
                "cannot grant access. Install Ridgeline in WSL's own home folder (`cd ~`), and "
                "keep TMPDIR off the drive too. The course and the download may stay there."
            )


def _check_permissions(private: Collection[Path], libraries: Collection[Path]) -> None:
    """With no Landlock, file permissions are all that keep the worker out."""
    exposed = [str(path) for path in private if _nobody_can("-x" if path.is_dir() else "-r", path)]
    if exposed:
        raise NoConfinement(
            f"This kernel lacks Landlock, and any user can read {', '.join(exposed)}. "
            f"Close each with `chmod go-rwx`. Or: {_WAYS_FORWARD}"
        )
    for folder in libraries:
        if not _nobody_can("-r", folder):
            raise NoConfinement(
                f"This kernel lacks Landlock, and only root can read {folder}. "
                f"Use a Python that any user can read. Or: {_WAYS_FORWARD}"
            )


def _nobody_can(test: str, path: Path) -> bool:
    from ridgeline.sandbox.linux.confine import NOBODY

    command = ["test", test, str(path.resolve())]
    return subprocess.run(command, user=NOBODY, group=NOBODY, extra_groups=[]).returncode == 0

"""Ridgeline installed as users install it, outside the checkout, where any user can run it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from support import CHECKOUT

NOBODY = 65534
AS_NOBODY = {"user": NOBODY, "group": NOBODY, "extra_groups": []}


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def open_python():
    """A Python that an ordinary user can run, or None."""
    if os.geteuid() != 0:
        return sys.executable
    supported = "import sys; sys.exit(sys.version_info < (3, 11))"
    for python in (f"{sys.base_prefix}/bin/python3", "/usr/bin/python3"):
        try:
            if subprocess.run([python, "-c", supported], cwd="/", **AS_NOBODY).returncode == 0:
                return python
        except OSError:
            continue
    return None


def once(path, make):
    """Make `path` unless another test process already has."""
    import fcntl  # Windows has none

    with open(f"{path}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not Path(f"{path}.done").exists():
            shutil.rmtree(path, ignore_errors=True)
            make(path)
            Path(f"{path}.done").touch()
    return path


def snapshot(folder):
    """The checkout as it is now, committed in a repository of its own."""
    unwanted = (".venv", ".git", ".*_cache", ".hypothesis", "__pycache__", "ridgeline-demo*")
    shutil.copytree(CHECKOUT, folder, ignore=shutil.ignore_patterns(*unwanted))
    identity = ["-c", "user.name=Sample", "-c", "user.email=sample@example.org"]
    for command in ["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "Sample"]:
        run("git", *command, cwd=folder)


def install(kind, shared):
    """The `ridgeline` executable of a "wheel", "git" or "editable" install."""
    source = once(shared / "source", snapshot)
    uv = [sys.executable, "-m", "uv"]

    def make(environment):
        run(*uv, "venv", "--python", open_python() or sys.executable, environment)
        if kind == "wheel":  # by way of the source archive, which must hold all that it needs
            run(*uv, "build", "--out-dir", shared / "dist", source)
        target = {
            "wheel": list(shared.glob("dist/*.whl")),
            "git": [f"git+{source.as_uri()}"],
            "editable": ["--editable", source],
        }[kind]
        run(*uv, "pip", "install", "--python", environment, *target)

    return once(shared / kind, make) / "bin" / "ridgeline"

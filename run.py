"""Sets up .venv beside this file, then runs one task. It needs only Python.

python run.py demo
python run.py test [PYTEST OPTIONS]
python run.py windows [PYTEST OPTIONS]    tests on Windows Python, under Wine on Linux
python run.py benchmark [OPTIONS]
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# What each task installs, and what it then runs.
TASKS = {
    "demo": (".", "-m ridgeline demo"),
    "test": (".[dev,nbgrader,otter]", "-m pytest --numprocesses auto --dist worksteal"),
    "windows": (".", "tests/windows/wine.py"),
    "benchmark": (".[dev]", "-m benchmarks"),
}


def install(requirement: str) -> None:
    wanted = hashlib.sha256(requirement.encode() + (ROOT / "pyproject.toml").read_bytes())
    done = ENVIRONMENT / f"installed-{wanted.hexdigest()[:16]}"
    if done.exists():
        return
    print(f"Installing Ridgeline in {ENVIRONMENT} ...", flush=True)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    # uv installs the rest many times faster than pip does.
    for command in (
        ["pip", "install", "--quiet", "uv"],
        ["uv", "pip", "install", "-q", "-p", str(PYTHON), "--compile-bytecode", "-e", requirement],
    ):
        subprocess.run([PYTHON, "-m", *command], cwd=ROOT, check=True)
    done.touch()


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Ridgeline needs Python 3.11 or newer.")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    requirement, command = TASKS[sys.argv[1]]
    try:
        install(requirement)
    except subprocess.CalledProcessError:
        sys.exit("The set-up failed: see the message above. Mend that, and run this again.")
    return subprocess.run([PYTHON, *command.split(), *sys.argv[2:]], cwd=ROOT).returncode


if __name__ == "__main__":
    sys.exit(main())

"""Times whole commands, and installs each tool apart from the project."""

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

CHECKOUT = Path(__file__).resolve().parents[1]
# Every tool gets a bytecode cache, and one BLAS thread to a process.
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"} | {
    "OPENBLAS_NUM_THREADS": "1"
}

Command = list[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float = 0.0  # the peak of all its processes together, shared pages counted once


def timed(*commands: Command, cwd: Path, memory: bool = False) -> Cost:
    """Run the commands side by side, until all have ended."""
    tools = Path(commands[0][0]).parent  # where a peer finds its own kernel
    environment = ENVIRONMENT | {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    peak = 0
    with tempfile.TemporaryFile("w+") as log:
        began = time.perf_counter()
        running = [
            subprocess.Popen(each, cwd=cwd, env=environment, stdout=log, stderr=log)
            for each in commands
        ]
        while memory and running[0].poll() is None:
            peak = max(peak, _bytes_in_use(running[0].pid))
            with contextlib.suppress(subprocess.TimeoutExpired):
                running[0].wait(0.25)
        codes = [each.wait() for each in running]
        seconds = time.perf_counter() - began
        if any(codes):
            log.seek(0)
            raise SystemExit(f"{commands[0]} failed:\n{log.read()[-3000:]}")
    return Cost(seconds, peak / 2**20)


def typical(command: Command, cwd: Path, runs: int = 5) -> float:
    return statistics.median(timed(command, cwd=cwd).seconds for _ in range(runs))


def _bytes_in_use(pid: int) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):
        for process in (psutil.Process(pid), *psutil.Process(pid).children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total


def install(folder: Path, *requirements: str | Path) -> Path:
    """A new environment's folder of executables."""
    uv: Command = [sys.executable, "-m", "uv", "--quiet"]
    timed([*uv, "venv", "--python", sys.executable, folder], cwd=CHECKOUT)
    options: Command = [
        "--python",
        folder,
        "--compile-bytecode",
        "--reinstall-package",
        "ridgeline",
    ]
    timed([*uv, "pip", "install", *options, *requirements], cwd=CHECKOUT)
    return folder / "bin"

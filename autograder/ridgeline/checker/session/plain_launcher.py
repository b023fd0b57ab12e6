"""Starts each worker as an ordinary subprocess. It runs anywhere, and confines nothing."""

import os
import subprocess
import sys
import threading
from collections.abc import Collection
from importlib.util import find_spec

from ...common.shipping import ENGINE
from ..worker import idle, main
from .process import IDLE_SECONDS, WorkerProcess
from .scratch import Scratch

WORKER_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",  # a worker can start no process, whatever n_jobs asks for
    "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}
_PYTHON, _VENV = sys.executable, dict[str, str]()
if sys.platform == "win32":
    # A venv's python.exe only starts the real one, which outlives it for a moment and holds the
    # scratch folder. This is how multiprocessing goes round it.
    _PYTHON, _VENV = sys._base_executable, {"__PYVENV_LAUNCHER__": sys.executable}
# Slow to import, so they are loaded before the student's time starts.
_HEAVY = {
    "pandas": ["pandas"],
    "matplotlib": ["matplotlib.pyplot", "matplotlib.backends.backend_agg"],
    "pylab": ["pylab"],
    "sklearn": [
        f"sklearn.{part}"
        for part in ("cross_decomposition", "feature_selection", "linear_model", "pipeline")
    ],
}


def heavy_modules(libraries: Collection[str]) -> list[str]:
    installed = [library for library in _HEAVY if library in libraries and find_spec(library)]
    return [module for library in installed for module in _HEAVY[library]]


class PlainLauncher:
    def __init__(self, files: dict[str, bytes]) -> None:
        self._scratch = Scratch(files)
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()  # another thread may close it

    def start(self, libraries: Collection[str]) -> WorkerProcess:
        with self._lock:
            return self._start(libraries)

    def _start(self, libraries: Collection[str]) -> WorkerProcess:
        self._scratch.reset()
        ours = [f"{main.__name__} as worker", f"{idle.__name__} as idle"]
        script = (
            f"import sys; sys.path.append({str(ENGINE.parent)!r}); "
            f"import {', '.join([*ours, *heavy_modules(libraries)])}; "
            f"idle.leave_when_idle({IDLE_SECONDS}); worker.main()"
        )
        temporary = os.path.realpath(self._scratch.path)
        self._process = process = subprocess.Popen(
            [_PYTHON, "-P", "-c", script],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self._scratch.path,
            env=os.environ | WORKER_ENVIRONMENT | _VENV | {"TMPDIR": temporary},
        )

        def reap() -> int:
            process.kill()
            return process.wait()

        assert process.stdin and process.stdout
        return WorkerProcess(process.pid, process.stdin, process.stdout, reap, self._scratch)

    def close(self) -> None:
        with self._lock:
            if self._process:  # still running, if the grader is being stopped
                self._process.kill()
                self._process.wait()
            self._scratch.remove()

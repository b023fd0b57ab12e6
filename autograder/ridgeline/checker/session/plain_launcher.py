"""Starts each worker as an ordinary subprocess. It runs anywhere, and confines nothing."""

import os
import subprocess
import sys
from collections.abc import Collection
from importlib.util import find_spec

from ...common.shipping import ENGINE
from ..worker import main
from .process import WorkerProcess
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

    def start(self, libraries: Collection[str]) -> WorkerProcess:
        self._scratch.reset()
        imports = ", ".join([f"{main.__name__} as worker", *heavy_modules(libraries)])
        script = (
            f"import sys; sys.path.append({str(ENGINE.parent)!r}); import {imports}; worker.main()"
        )
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", script],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self._scratch.path,
            env=os.environ | WORKER_ENVIRONMENT | {"TMPDIR": os.path.realpath(self._scratch.path)},
        )

        def reap() -> int:
            process.kill()
            return process.wait()

        assert process.stdin and process.stdout
        return WorkerProcess(process.pid, process.stdin, process.stdout, reap, self._scratch)

    def close(self) -> None:
        self._scratch.remove()

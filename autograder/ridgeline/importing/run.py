"""Runs a lesson's cells, blank and then solved, and says which of them raise."""

import contextlib
import os
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from ridgeline.checker.session.scratch import Scratch
from ridgeline.checker.worker.clock import Clock

CELL_SECONDS = 60

Errors = dict[int, tuple[str, str]]  # by the cell's index: the error's class and text


class _Shell(InteractiveShell):
    def enable_gui(self, gui: Any = None) -> None:
        """There is no screen."""


def run_cells(notebooks: list[list[str]], files: dict[str, bytes]) -> list[Errors]:
    """Call it through `apart`, as it runs the notebook's code in this process."""
    scratch, clock = Scratch(files), Clock()
    clock.watch()
    shell = _Shell.instance(config=Config(HistoryManager={"enabled": False}))
    found: list[Errors] = []
    for cells in notebooks:
        scratch.reset()
        shell.reset()
        found.append({})
        with contextlib.chdir(scratch.path):
            shell.run_cell(f"import sys; sys.path.append({os.getcwd()!r}); del sys")
            for index, source in enumerate(cells):
                before = dict(shell.user_ns)
                clock.allow(CELL_SECONDS)
                result = shell.run_cell(source)
                clock.stop()
                if error := result.error_before_exec or result.error_in_exec:
                    found[-1][index] = type(error).__name__, str(error)
                    # Nothing may rest on half of a cell.
                    for name in shell.user_ns.keys() - before.keys():
                        del shell.user_ns[name]
                    shell.user_ns.update(before)
    return found

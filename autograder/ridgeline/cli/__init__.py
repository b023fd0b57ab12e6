"""The `ridgeline` command. Each module here adds its commands, and imports what they need only
when they run, so that start-up stays quick."""

import importlib
import os
import pkgutil
import sys

from typer import Typer

from ridgeline.cli.app import app as _app
from ridgeline.common.errors import GraderFault, UserError
from ridgeline.common.text import printable


def commands() -> Typer:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return _app


def main() -> None:
    # The arrays are small, and the cores are shared out by process.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Where JupyterLab is installed, nbformat's validator spends seconds on this optional import.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        commands()(prog_name="ridgeline")
    except (UserError, GraderFault, OSError) as error:
        print(f"ridgeline: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UserError) else 1)

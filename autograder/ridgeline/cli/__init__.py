"""The `ridgeline` command. Each command parses, calls one workflow, and prints what it returns.

A command imports its workflow only when it runs, so that start-up stays quick.
"""

import gc
import os
import sys

from ridgeline.cli import (  # noqa: F401  (each adds its commands)
    audit,
    course,
    decisions,
    demo,
    exports,
    grade,
    guide,
    hosts,
    mark,
    release,
    report,
    requests,
    review,
    serve,
    similar,
    students,
    undo,
    upkeep,
)
from ridgeline.cli.app import app as commands
from ridgeline.common.console import print_utf8, say
from ridgeline.common.errors import GraderFault, UserError, error_message


def main() -> None:
    print_utf8()  # for warnings and usage errors too
    gc.set_threshold(100_000)  # or a large class's grades spend half their time on collections
    # The arrays are small, and the cores are shared out by process.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Where JupyterLab is installed, nbformat's validator spends seconds on this optional import.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        commands(prog_name="ridgeline")
    except (UserError, GraderFault, OSError) as error:
        say(f"ridgeline: {error_message(error)}", stream=sys.stderr)
        sys.exit(2 if isinstance(error, UserError) else 1)
    finally:
        gc.freeze()  # Python would go through every object several times as it ends

"""`report` and `status`."""

from pathlib import Path
from typing import Annotated

import typer

from ridgeline.cli.app import (
    CourseOption,
    SetArgument,
    app,
)
from ridgeline.common.console import say
from ridgeline.course.paths import Course


@app.command()
def report(
    name: SetArgument,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The default is SET-report.html.")
    ] = None,
    course: CourseOption = Path(),
) -> None:
    """Write one page on how the class did, and what to reteach."""
    from ridgeline.workflows.report import report

    path = out or Path()
    if path.is_dir() or not path.suffix:
        path /= f"{name}-report.html"
    report(Course.find(course), name, path)
    say(f"Wrote {path}. Open it in a browser.")


@app.command()
def status(course: CourseOption = Path()) -> None:
    """Show each set: audited, released, due, graded, and written answers left to mark."""
    from ridgeline.cli.status_text import status_table
    from ridgeline.workflows.status import status

    say(status_table(status(Course.find(course))))

"""`report`."""

from pathlib import Path
from typing import Annotated

import typer

from ridgeline.cli.app import CourseOption, SetArgument, app
from ridgeline.cli.grade import say


@app.command()
def report(
    name: SetArgument,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The default is SET-report.html.")
    ] = None,
    course: CourseOption = Path(),
) -> None:
    """Write one page on how the class did, and what to reteach."""
    from ridgeline.course.paths import Course
    from ridgeline.reports.class_report import write_class_report

    path = out or Path()
    if path.is_dir() or not path.suffix:
        path /= f"{name}-report.html"
    write_class_report(Course.find(course), name, path)
    say([f"Wrote {path}. Open it in a browser."])

"""`undo`."""

from pathlib import Path
from typing import Annotated

import typer

from ridgeline.cli.app import CourseOption, app
from ridgeline.common.console import say
from ridgeline.course.paths import Course


@app.command()
def undo(
    redo: Annotated[bool, typer.Option("--redo", help="Give back what was last undone.")] = False,
    course: CourseOption = Path(),
) -> None:
    """Take back the last command that changed the gradebook."""
    from ridgeline.reports.sentences import as_lines
    from ridgeline.workflows.text.undo import undo_summary
    from ridgeline.workflows.undo import undo

    say(*as_lines(undo_summary(*undo(Course.find(course), redo=redo), redo=redo)))

"""`guide`."""

from pathlib import Path
from typing import Annotated

import typer

from ridgeline.cli.app import CourseOption, app
from ridgeline.common.console import say
from ridgeline.course.paths import Course


@app.command()
def guide(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write.")] = Path("guide"),
    course: CourseOption = Path(),
) -> None:
    """Write the course guide: a syllabus, a glossary, slides and teaching notes."""
    from ridgeline.workflows.guide import write_guide

    students, staff = write_guide(Course.find(course), out)
    say(f"For students: {students}, with the syllabus, the glossary and the slides.")
    say(f"For staff only: {staff}, with the teaching notes. They hold the answers.")
    say("Open index.html in either folder.")

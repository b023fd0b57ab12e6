"""`status`."""

from pathlib import Path

from ridgeline.cli.app import CourseOption, app


@app.command()
def status(course: CourseOption = Path()) -> None:
    """Show each set: audited, released, due, graded, and written answers left to mark."""
    from ridgeline.course.paths import Course
    from ridgeline.workflows.status import status_table

    print(status_table(Course.find(course)))

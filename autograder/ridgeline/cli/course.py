"""`init` and `freeze`."""

from pathlib import Path
from typing import Annotated

import typer

from ridgeline.cli.app import CourseOption, app


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make a course of your own, with its own secret cases."""
    from ridgeline.course.create import create_course
    from ridgeline.freeze.load import freeze_sets

    course = create_course(folder)
    print("Drawing this course's cases...", flush=True)
    sets = freeze_sets(course.sets())
    print(f"Made a course in {folder}, with the sets {', '.join(each.name for each in sets)}.")
    print("It holds the answers: share it with staff only.")
    print(f"Next, in that folder: ridgeline release {sets[0].name} --out release")


@app.command()
def freeze(
    name: Annotated[str | None, typer.Argument(metavar="[SET]")] = None,
    course: CourseOption = Path(),
) -> None:
    """Draw a set's cases again, or every set's.

    This also happens by itself when a set's files change.
    """
    from ridgeline.course.paths import Course
    from ridgeline.freeze.load import freeze_sets

    found = Course.find(course)
    for each in freeze_sets([found.problem_set(name)] if name else found.sets(), force=True):
        print(f"Wrote {each.cases_file}")

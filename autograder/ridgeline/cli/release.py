"""`release`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ridgeline.cli.app import (
    CourseOption,
    app,
)
from ridgeline.common.console import say
from ridgeline.common.errors import UserError
from ridgeline.common.text import counted
from ridgeline.course.paths import Course

if TYPE_CHECKING:
    from ridgeline.course.releases import Release


@app.command()
def release(
    name: Annotated[str | None, typer.Argument(metavar="[SET]")] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write.")] = Path("release"),
    every: Annotated[bool, typer.Option("--all", help="Release every set.")] = False,
    solutions: Annotated[
        bool, typer.Option("--solutions", help="Write the staff copy instead, solved and run.")
    ] = False,
    course: CourseOption = Path(),
) -> None:
    """Write what students get: DIR/SET/ and DIR/SET.zip."""
    from ridgeline.workflows.release import release, release_solutions

    found = Course.find(course)
    if bool(name) == every:
        names = ", ".join(each.name for each in found.sets())
        raise UserError(f"Name one set, or give --all. The sets are: {names}.")
    sets = [found.problem_set(name)] if name else found.sets()
    if solutions:
        say(*(f"Wrote {notebook} and {page}" for notebook, page in release_solutions(sets, out)))
        say("These hold the solutions: share them with staff only.")
        return
    for each, (old, new, points) in release(sets, out).items():
        say(f"{each}, release {new.number}: wrote {out / each} and {out / each}.zip")
        say(f"  It is worth {counted(round(points, 4), 'point')}, with any written answers.")
        if old != new:
            _say_what_changed(each, old, new)
    say("Run All works, the reference passes, the stubs do not, and nothing private was found.")


def _say_what_changed(name: str, old: "Release", new: "Release") -> None:
    before, after = old.questions, new.questions
    changes = {
        "Reworded": [each for each in after if before.get(each, after[each]) != after[each]],
        "New, so unanswered in older notebooks": [q for q in after if q not in before],
        "No longer graded": [each for each in before if each not in after],
    }
    for title, names in changes.items():
        if names:
            say(f"  {title}: {', '.join(names)}")
    say(f"  Students on release {old.number} move with: python check.py --update {name}.zip")

"""`release`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ridgeline.cli.app import CourseOption, app
from ridgeline.common.errors import UserError

if TYPE_CHECKING:
    from ridgeline.release.history import Release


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
    from ridgeline.course.paths import Course
    from ridgeline.freeze.load import freeze_sets, load_exam

    found = Course.find(course)
    if bool(name) == every:
        names = ", ".join(each.name for each in found.sets())
        raise UserError(f"Name one set, or give --all. The sets are: {names}.")
    if out.exists() and not out.is_dir():
        raise UserError(f"{out} is a file. Give --out a folder.")
    sets = [found.problem_set(name)] if name else found.sets()
    freeze_sets(sets)

    if solutions:
        from ridgeline.release.solutions import write_solutions

        for each in sets:
            notebook, page = write_solutions(each, load_exam(each), out)
            print(f"Wrote {notebook} and {page}", flush=True)
        print("These hold the solutions: share them with staff only.")
        return

    from ridgeline.release.history import releases
    from ridgeline.release.publish import prepare, publish

    # Every set is tried before any is written.
    for each, bundle in [(each, prepare(each, load_exam(each), out)) for each in sets]:
        earlier = releases(each)
        publish(each, bundle, out)
        folder = out / each.name
        print(f"{each.name}, release {bundle.release.number}: wrote {folder} and {folder}.zip")
        if earlier and earlier[-1] != bundle.release:
            _say_what_changed(each.name, earlier[-1], bundle.release)
    print("The reference passes, the stubs do not, and the scan found nothing private.")


def _say_what_changed(name: str, old: "Release", new: "Release") -> None:
    before, after = old.questions, new.questions
    changes = {
        "Reworded": [each for each in after if before.get(each, after[each]) != after[each]],
        "New, so unanswered in older notebooks": [q for q in after if q not in before],
        "No longer graded": [each for each in before if each not in after],
    }
    for title, names in changes.items():
        if names:
            print(f"  {title}: {', '.join(names)}")
    print(f"  Students on release {old.number} move with: python check.py --update {name}.zip")

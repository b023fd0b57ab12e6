"""`init`, `new` and `freeze`."""

from pathlib import Path
from typing import Annotated

import typer

from ridgeline.cli.app import (
    CourseOption,
    SetArgument,
    app,
)
from ridgeline.common.console import say
from ridgeline.common.text import in_words
from ridgeline.course.paths import Course


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make a course of your own, with its own secret cases."""
    from ridgeline.course.create import create_course

    sets = create_course(folder).sets()
    say(f"Made a course in {folder}, with the sets {', '.join(each.name for each in sets)}.")
    say("Each set's cases are drawn from this course's own secret when the set is first used.")
    say("The course holds the answers: share it with staff only.")
    say(f"Next, in that folder: ridgeline release {sets[0].name} --out release")


@app.command()
def freeze(
    name: Annotated[str | None, typer.Argument(metavar="[SET]")] = None,
    course: CourseOption = Path(),
) -> None:
    """Draw a set's cases again, or every set's.

    After an edit, the questions whose inputs changed are drawn again without this.
    """
    from ridgeline.freeze.load import freeze_sets

    found = Course.find(course)
    for each in freeze_sets([found.problem_set(name)] if name else found.sets(), force=True):
        say(f"Wrote {each.cases_file}")


@app.command()
def new(
    name: SetArgument,
    questions: Annotated[
        str | None,
        typer.Option(metavar="SET.NAME,...", help="Borrow these questions from other sets."),
    ] = None,
    course: CourseOption = Path(),
) -> None:
    """Start a problem set, with one working question of each kind to replace."""
    from ridgeline.course.new_set import create_set

    found = Course.find(course)
    if questions is None:
        paths, helpers = create_set(found, name), list[str]()
    else:
        from ridgeline.workflows.combine import combine

        paths, helpers = combine(found, name, questions.replace(",", " ").split() or [questions])
    say(f"Made the set {name}:")
    for path in paths:
        say(f"  {path.relative_to(found.root)}")
    if helpers:
        say(f"They build on {in_words(helpers)}, which set.toml borrows too, for no points.")
    say("A function takes three edits, in the first three: its solution, question, placeholder.")
    say(f"Next: ridgeline audit {name}")

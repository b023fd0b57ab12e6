"""`export nbgrader`, `export otter` and `export gradescope`."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ridgeline.cli.app import (
    CourseOption,
    NoSandboxOption,
    SetArgument,
    export,
)
from ridgeline.common.console import say
from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course

if TYPE_CHECKING:
    from ridgeline.checker.exam.model import Exam
    from ridgeline.course.paths import ProblemSet

OutOption = Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder to write in.")]


@export.command()
def nbgrader(
    name: SetArgument,
    out: Annotated[
        Path, typer.Option("--out", metavar="DIR", help="An nbgrader course, or a new folder.")
    ],
    course: CourseOption = Path(),
    no_sandbox: NoSandboxOption = False,
) -> None:
    """Add a set to an nbgrader course, as an assignment."""
    _require("nbgrader")
    from ridgeline.hosts.nbgrader.export import export_nbgrader

    source = export_nbgrader(*_load(course, name), out, sandbox=not no_sandbox)
    say(f"Wrote {source}, and set up {out} to grade it. Both hold answers: staff only.")
    say(f"Next, in {out}: nbgrader generate_assignment {name}")


@export.command()
def otter(
    name: SetArgument,
    out: OutOption,
    course: CourseOption = Path(),
    no_sandbox: NoSandboxOption = False,
) -> None:
    """Write a set's autograder for `otter run`, and a students' folder for `otter check`."""
    _require("otter")
    from ridgeline.hosts.otter.export import export_otter

    autograder, student = export_otter(*_load(course, name), out, sandbox=not no_sandbox)
    say(f"For students: {student}")
    say(f"For staff only: {autograder}")
    say(f"To grade: otter run --autograder {autograder} NOTEBOOK")


@export.command()
def gradescope(
    name: SetArgument,
    out: OutOption,
    course: CourseOption = Path(),
    visibility: Annotated[
        list[str] | None,
        typer.Option(
            "--visibility",
            metavar="[WHICH=]WHEN",
            help="When students see a result: visible, after_due_date, after_published or hidden. "
            "WHICH is a question's name, functions or short_answers. May be repeated. The "
            "default is functions=visible and short_answers=after_published, and for an exam "
            "all=after_published.",
        ),
    ] = None,
) -> None:
    """Write a set's autograder zip for Gradescope."""
    from ridgeline.hosts.gradescope.export import export_gradescope

    _, exam = _load(course, name)
    path = export_gradescope(exam, out, visibility or ())
    points = sum(exam.automatic_points.values())
    say(f"Wrote {path}. It holds the hidden cases: staff only.")
    say(f"Upload it as the assignment's autograder, and set the autograder points to {points:g}.")
    if exam.written:
        written = ", ".join(f"{each.name} ({each.points:g})" for each in exam.written.values())
        say(f"Turn on manual grading for the written questions: {written}.")


def _require(extra: str) -> None:
    if find_spec(extra) is None:
        raise UserError(
            f"{extra} is not installed beside Ridgeline. "
            f'In your copy of Ridgeline\'s repository, run: pip install ".[{extra}]"'
        )


def _load(course: Path, name: str) -> "tuple[ProblemSet, Exam]":
    from ridgeline.freeze.load import load_exam

    problem_set = Course.find(course).problem_set(name)
    return problem_set, load_exam(problem_set)

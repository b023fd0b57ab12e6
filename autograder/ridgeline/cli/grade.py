"""`grade`, `regrade` and `feedback`."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ridgeline.cli.app import (
    AuthorOption,
    CourseOption,
    JobsOption,
    NoSandboxOption,
    SetArgument,
    app,
    author_or_login,
)
from ridgeline.common.console import say
from ridgeline.course.paths import Course

if TYPE_CHECKING:
    from ridgeline.workflows.grade_all import Options

INTERRUPTED = 130


class _Progress:
    """A count on one line of a terminal, or a line now and then in a log. It needs no thread."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._shown = time.monotonic()

    def __call__(self, done: int, count: int) -> None:
        if done == count or time.monotonic() - self._shown > (0.1 if self._live else 5):
            self._shown = time.monotonic()
            end = "\r" if self._live and done < count else "\n"
            print(f"Grading: {done:,} of {count:,}", end=end, file=sys.stderr, flush=True)


@contextmanager
def _grading(jobs: int | None, no_sandbox: bool) -> Iterator["Options"]:
    try:
        from ridgeline.workflows.grade_all import Options

        yield Options(not no_sandbox, jobs, _Progress())
    except KeyboardInterrupt:
        say("\nStopped. The same command goes on from here.", stream=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None


@app.command()
def grade(
    name: SetArgument,
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A file, a folder or a zip.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where grades and feedback go.")],
    course: CourseOption = Path(),
    jobs: JobsOption = None,
    no_sandbox: NoSandboxOption = False,
) -> None:
    """Grade a class, from a platform's download or a folder of notebooks."""
    with _grading(jobs, no_sandbox) as options:
        from ridgeline.reports.sentences import as_lines
        from ridgeline.workflows.grade import grade
        from ridgeline.workflows.text.grade import grade_summary

        graded = grade(Course.find(course).problem_set(name), path, out, options)
    say(*as_lines(grade_summary(graded, name, out)))
    raise typer.Exit(int(graded.faulted))


@app.command()
def regrade(
    name: SetArgument,
    apply: Annotated[bool, typer.Option("--apply", help="Change the grades.")] = False,
    never_lower: Annotated[
        bool, typer.Option("--never-lower", help="Whoever would lose keeps their grade.")
    ] = False,
    author: AuthorOption = None,
    course: CourseOption = Path(),
    jobs: JobsOption = None,
    no_sandbox: NoSandboxOption = False,
) -> None:
    """Show who would gain or lose on a mended suite, and apply that."""
    with _grading(jobs, no_sandbox) as options:
        from ridgeline.reports.sentences import as_lines
        from ridgeline.workflows.regrade import regrade
        from ridgeline.workflows.text.grade import regrade_summary

        problem_set = Course.find(course).problem_set(name)
        by = author_or_login(author) if apply else ""
        done = regrade(problem_set, options, apply=apply, never_lower=never_lower, author=by)
    say(*as_lines(regrade_summary(done, name, apply)))
    if done.changes and not apply:
        flags = " --never-lower" * never_lower
        say(f"\nNothing has changed yet. To apply this: ridgeline regrade {name}{flags} --apply")
        if any(each.loses for each in done.changes):
            say("With --never-lower, those who would lose keep their grades.")
    elif not apply:
        say("With --apply, the gradebook records that.")
    raise typer.Exit(int(bool(done.faults)))


@app.command()
def feedback(
    name: SetArgument,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the whole class's files here.")
    ] = None,
    course: CourseOption = Path(),
) -> None:
    """Write grades and feedback from the gradebook, as after moving a deadline."""
    from ridgeline.workflows.feedback import feedback

    folders = feedback(Course.find(course), name, out)
    say(*(f"Grades and feedback in {folder} are up to date." for folder in folders))
    if not folders:
        say(f"No folder holds files for {name} any more. Name one with --out.")

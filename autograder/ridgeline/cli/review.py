"""`review`: lists the doubts, and settles them."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ridgeline.cli.app import (
    AuthorOption,
    CourseOption,
    NoSandboxOption,
    SetArgument,
    app,
    author_or_login,
)
from ridgeline.cli.decisions import ReasonOption
from ridgeline.common.console import say
from ridgeline.common.errors import UserError
from ridgeline.common.text import counted
from ridgeline.course.paths import Course

if TYPE_CHECKING:
    from ridgeline.workflows.review import Review


@app.command()
def review(
    name: SetArgument,
    student: Annotated[
        str | None, typer.Argument(metavar="[STUDENT]", help="The default is all who are held.")
    ] = None,
    kind: Annotated[str, typer.Option(help="Only the doubts of this kind.")] = "",
    accept: Annotated[bool, typer.Option("--accept", help="Let what was graded stand.")] = False,
    attempt: Annotated[
        list[int] | None,
        typer.Option(metavar="N", help="Make this attempt count. Repeat it to join several."),
    ] = None,
    file: Annotated[str, typer.Option(metavar="NAME", help="Make this file count.")] = "",
    reason: ReasonOption = "",
    author: AuthorOption = None,
    course: CourseOption = Path(),
    no_sandbox: NoSandboxOption = False,
) -> None:
    """List the doubts that hold grades back, settle them, or choose which attempt counts."""
    from ridgeline.reports.sentences import headline, who
    from ridgeline.workflows import review as workflow
    from ridgeline.workflows.grade_all import Options

    found = Course.find(course)
    if attempt or file:
        if accept or student is None:
            raise UserError("--attempt and --file need a STUDENT, and take no --accept.")
        how = reason, author_or_login(author), Options(not no_sandbox, jobs=1)
        settled = workflow.choose(found.problem_set(name), student, attempt or [], file, *how)
    elif accept:
        settled = workflow.accept(found, name, student, kind, reason, author_or_login(author))
    else:
        reviews = workflow.review(found, name, student, kind)
        say(*(line.replace("\n", "\\n") for line in _review_lines(name, reviews)))
        return
    say(*(f"{who(each)}, {headline(name, each)}" for each in settled))


def _review_lines(name: str, reviews: Sequence["Review"]) -> Iterator[str]:
    held = sum(bool(each.doubts) for each in reviews)
    yield f"{name}: {counted(held, 'grade')} held by a doubt."
    for each in reviews:
        yield ""
        yield from _one_student(name, each)
    kinds = Counter(kind for each in reviews for kind in {doubt.kind for doubt in each.doubts})
    if common := [(kind, count) for kind, count in kinds.most_common() if count > 1]:
        yield ""
        for kind, count in common:
            yield f"To accept all {count} of a kind: ridgeline review {name} --kind {kind} --accept"


def _one_student(name: str, found: "Review") -> Iterator[str]:
    from ridgeline.reports.sentences import who
    from ridgeline.workflows.text.show import attempt_text

    grade, key = found.grade, shlex.quote(found.grade.student.key)
    command = f"ridgeline review {name} {key}"
    total = "no score" if grade.total is None else f"{grade.total:g} / {grade.max_points:g}"
    yield f"{who(grade)}: {total}"
    for doubt in found.doubts:
        yield f"  {doubt.kind}: {doubt.evidence}"
        yield f"    To accept what was graded: {command} --kind {doubt.kind} --accept"
        if len(doubt.questions) == 1:
            override = f"ridgeline override {name} {key} POINTS --question {doubt.questions[0]}"
            yield f"    To give points: {override} --reason TEXT"
    for each in found.attempts:
        if len(found.attempts) > 1 or not found.doubts:
            yield f"  Attempt {attempt_text(each)}"
        for purpose, numbers, file in found.choices(each):
            flags = " ".join(f"--attempt {n}" for n in numbers) or f"--file {shlex.quote(file)}"
            yield f"    To {purpose}: {command} {flags}"

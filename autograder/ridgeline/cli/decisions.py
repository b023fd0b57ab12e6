"""`override`, `extend`, `excuse` and `days-late`: what staff decide for students."""

from pathlib import Path
from typing import Annotated

import typer

from ridgeline.cli.app import (
    AuthorOption,
    CourseOption,
    SetArgument,
    app,
    author_or_login,
)
from ridgeline.common.console import say
from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course
from ridgeline.gradebook.decisions import Decision, DecisionKind

ClearOption = Annotated[bool, typer.Option("--clear", help="Take it back. The history keeps it.")]
ReasonOption = Annotated[str, typer.Option("--reason", help="For the history. Only staff see it.")]
SomeStudent = Annotated[
    str | None,
    typer.Argument(metavar="[STUDENT]", help="A name, or any id that the gradebook has."),
]
SheetOption = Annotated[
    Path | None, typer.Option("--sheet", metavar="FILE", help="Take many students from a sheet.")
]
GroupOption = Annotated[bool, typer.Option("--group", help="For the student's whole group.")]


def _decide(
    course: Path,
    name: str,
    student: str | None,
    decision: Decision,
    group: bool,
    attempt: int | None = None,
) -> None:
    from ridgeline.reports.sentences import headline, late_sentences, who
    from ridgeline.workflows.decide import decide

    if student is None:
        raise UserError("Give a STUDENT, or many with --sheet FILE.")
    found, grades = decide(
        Course.find(course), name, student, decision, whole_group=group, attempt=attempt
    )
    if not grades:
        say(f"Saved for {found.key}. It applies once {name} is graded.")
    for each in grades:
        say(f"{who(each)}, {headline(name, each)}", *late_sentences(each))
        if each.group and not group:
            say("This is for one member. --group makes it for the whole group.")


def _load(course: Path, name: str, sheet: Path, model: Decision, group: bool) -> None:
    from ridgeline.reports.sentences import listed
    from ridgeline.workflows.decide_from_sheet import decide_from_sheet

    done = decide_from_sheet(Course.find(course), name, sheet, model, whole_group=group)
    say(f"Saved: {len(done.saved)}. Unchanged: {done.unchanged}.", *listed("Saved for", done.saved))
    title = (
        "Not applied, as these days were given before the student handed in again. If they still "
        f"hold, give them with `ridgeline days-late {name} STUDENT DAYS`"
    )
    say(*listed(title, done.old, None))


def _only_the_sheet(clear: bool, *others: object) -> None:
    if clear or any(each is not None for each in others):
        raise UserError("With --sheet, leave out STUDENT, the days or date, --attempt and --clear.")


def _decide_for_class(course: Path, name: str, decision: Decision) -> None:
    from ridgeline.reports.sentences import listed, who
    from ridgeline.workflows.decide import decide_for_class

    grades, question = decide_for_class(Course.find(course), name, decision), decision.question
    state = f"{decision.value} for the whole class" if decision.value else "counted as usual"
    say(f"{name}, {question}: {state}, and for work that is graded later.")
    if grades:
        say(f"The set is out of {grades[0].max_points:g}. Export again to send the new grades.")
    own = [
        who(each)
        for each in grades
        if each.override or (question in each.questions and each.questions[question].override)
    ]
    say(*listed("Their own override still counts, so check it", own, None))


def _one_of(clear: bool, wanted: str, *values: float | str | None) -> float | str | None:
    given = [value for value in values if value is not None]
    if len(given) + clear != 1:
        raise UserError(f"Give {wanted} or --clear, and only one of them.")
    return None if clear else given[0]


@app.command()
def override(
    name: SetArgument,
    reason: Annotated[str, typer.Option("--reason", help="Why. The student sees it.")],
    student: SomeStudent = None,
    points: Annotated[float | None, typer.Argument(metavar="[POINTS]")] = None,
    question: Annotated[
        str, typer.Option(help="The question. With none, POINTS is the total, after any penalty.")
    ] = "",
    everyone: Annotated[
        bool, typer.Option("--everyone", help="Give the whole class full credit for the question.")
    ] = False,
    drop: Annotated[
        bool, typer.Option("--drop", help="With --everyone: take it out of the set instead.")
    ] = False,
    clear: ClearOption = False,
    group: GroupOption = False,
    author: AuthorOption = None,
    course: CourseOption = Path(),
) -> None:
    """Set one question's points, or the total, by hand. It survives regrades."""
    if everyone and question and student is None and not (drop and clear):
        from ridgeline.gradebook.flaws import Remedy

        remedy = None if clear else Remedy.DROP if drop else Remedy.CREDIT
        flaw = Decision(DecisionKind.FLAW, remedy, reason, author_or_login(author), question)
        return _decide_for_class(course, name, flaw)
    if everyone or drop or student is None:
        raise UserError(
            "Give a STUDENT and POINTS. For the whole class, give neither, but --everyone and a "
            "--question, and perhaps --drop or --clear."
        )
    value = _one_of(clear, "POINTS", points)
    decision = Decision(DecisionKind.OVERRIDE, value, reason, author_or_login(author), question)
    _decide(course, name, student, decision, group)


@app.command()
def extend(
    name: SetArgument,
    student: SomeStudent = None,
    days: Annotated[float | None, typer.Option(help="Days after the set's due date.")] = None,
    until: Annotated[
        str | None, typer.Option(metavar="DATE", help="Such as '2031-03-07 17:00'.")
    ] = None,
    sheet: SheetOption = None,
    reason: ReasonOption = "",
    clear: ClearOption = False,
    group: GroupOption = False,
    author: AuthorOption = None,
    course: CourseOption = Path(),
) -> None:
    """Give a student a later due date.

    A --sheet has the columns student, and days or until.
    """
    if sheet:
        _only_the_sheet(clear, student, days, until)
        model = Decision(DecisionKind.EXTENSION, None, reason, author_or_login(author))
        return _load(course, name, sheet, model, group)
    value = _one_of(clear, "--days, --until", days, until)
    decision = Decision(DecisionKind.EXTENSION, value, reason, author_or_login(author))
    _decide(course, name, student, decision, group)


@app.command()
def excuse(
    name: SetArgument,
    student: SomeStudent = None,
    sheet: SheetOption = None,
    reason: ReasonOption = "",
    clear: ClearOption = False,
    group: GroupOption = False,
    author: AuthorOption = None,
    course: CourseOption = Path(),
) -> None:
    """Excuse a student from a set.

    A --sheet has a column named student, and perhaps one named excused.
    """
    if sheet:
        _only_the_sheet(clear, student)
        model = Decision(DecisionKind.EXCUSAL, None, reason, author_or_login(author))
        return _load(course, name, sheet, model, group)
    value = None if clear else 1.0
    decision = Decision(DecisionKind.EXCUSAL, value, reason, author_or_login(author))
    _decide(course, name, student, decision, group)


@app.command()
def days_late(
    name: SetArgument,
    student: SomeStudent = None,
    days: Annotated[int | None, typer.Argument(metavar="[DAYS]")] = None,
    attempt: Annotated[
        int | None, typer.Option(metavar="N", help="An earlier attempt, where the best counts.")
    ] = None,
    sheet: SheetOption = None,
    reason: ReasonOption = "",
    clear: ClearOption = False,
    group: GroupOption = False,
    author: AuthorOption = None,
    course: CourseOption = Path(),
) -> None:
    """Say how many days after the set's due date the work came, where the platform does not.

    A --sheet has the columns student and days late.
    """
    if sheet:
        _only_the_sheet(clear, student, days, attempt)
        model = Decision(DecisionKind.DAYS_LATE, None, reason, author_or_login(author))
        return _load(course, name, sheet, model, group)
    value = _one_of(clear, "DAYS", days)
    decision = Decision(DecisionKind.DAYS_LATE, value, reason, author_or_login(author))
    _decide(course, name, student, decision, group, attempt)

"""`roster`, `link`, `group` and `show`."""

from pathlib import Path
from typing import Annotated

import typer

from ridgeline.cli.app import (
    CourseOption,
    SetArgument,
    StudentArgument,
    app,
)
from ridgeline.common.console import say
from ridgeline.course.paths import Course


@app.command()
def roster(
    sheet: Annotated[Path | None, typer.Argument(metavar="[FILE]")] = None,
    name: Annotated[
        str, typer.Option("--set", metavar="SET", help="The set that a Moodle worksheet is for.")
    ] = "",
    groups: Annotated[
        bool, typer.Option("--groups", help="The sheet's groups hand in that set together.")
    ] = False,
    course: CourseOption = Path(),
) -> None:
    """Load a roster: the platform's export, a CSV or an .xlsx. With no file, list everyone."""
    from ridgeline.reports.sentences import as_lines, listed, roster_gaps, slip_days_text
    from ridgeline.workflows.people import everyone, load_roster, slip_days_of

    if sheet:
        enrolled = load_roster(Course.find(course), sheet, name, groups=groups)
        if enrolled.unused_times:
            say("Its times of submission were not used. Name their set with --set.")
        say(f"Students in {sheet}: {enrolled.students:,}.")
    students, graded = everyone(Course.find(course))
    if not sheet:
        days = {id: slip_days_text(each) for id, each in slip_days_of(Course.find(course)).items()}
        lines = []
        for student in students:
            stranger = "" if student.enrolled else "(not on a roster)"
            parts = student.key, student.name, stranger, days.get(student.id)
            lines.append("  ".join(filter(None, parts)))
        say(*listed("Students", lines, None) if lines else ["The gradebook has no students."])
    for each, grades in graded.items():
        if gaps := list(as_lines(roster_gaps(grades, whole=True))):
            say(f"\n== {each} ==", *gaps)


@app.command()
def link(
    student: StudentArgument,
    other: Annotated[str, typer.Argument(metavar="OTHER")],
    clear: Annotated[bool, typer.Option("--clear", help="Make them two again.")] = False,
    course: CourseOption = Path(),
) -> None:
    """Say that two records are one person, where no id shows it."""
    from ridgeline.workflows.people import link, unlink

    if not clear:
        kept = link(Course.find(course), student, other)
        say(f"{student} and {other} are one student, {kept.key}. --clear undoes that.")
        return
    one, two, were_linked = unlink(Course.find(course), student, other)
    say(f"{one} and {two} are two students {'again' if were_linked else 'already'}.")
    if were_linked:
        say("A grade that was exported to the wrong one must be removed on the platform.")


@app.command()
def group(
    name: SetArgument,
    members: Annotated[list[str], typer.Argument(metavar="STUDENT...")],
    clear: Annotated[bool, typer.Option("--clear", help="Take them out of their groups.")] = False,
    course: CourseOption = Path(),
) -> None:
    """Say who handed in a set together, so that one submission counts for all of them."""
    from ridgeline.workflows.people import group

    called = group(Course.find(course), name, members, clear=clear)
    say(f"{called}: {'no longer in' if clear else 'now'} a group for {name}.")


@app.command()
def show(
    student: StudentArgument,
    name: Annotated[str | None, typer.Argument(metavar="[SET]")] = None,
    hidden: Annotated[
        bool, typer.Option("--hidden", help="Add the failing hidden cases. For staff only.")
    ] = False,
    course: CourseOption = Path(),
) -> None:
    """Explain every point of one student's grades."""
    from ridgeline.cli.show_text import shown_lines
    from ridgeline.reports.sentences import slip_days_text
    from ridgeline.workflows.people import slip_days_of
    from ridgeline.workflows.show import show

    found, sets = show(Course.find(course), student, name)
    ids = [f"{kind} {value}" for kind, value in found.ids.items() if value != found.key]
    say(", ".join(filter(None, (found.key, found.name, *ids))))
    for days in slip_days_of(Course.find(course), [found.id]).values():
        say(f"{slip_days_text(days)}.")
    for each in sets:
        say("", *shown_lines(each, hidden=hidden))

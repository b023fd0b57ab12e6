"""`roster`, `link`, `group` and `show`."""

from pathlib import Path
from typing import Annotated

import typer

from ridgeline.cli.app import CourseOption, SetArgument, app
from ridgeline.cli.grade import say
from ridgeline.common.errors import UserError

StudentArgument = Annotated[
    str, typer.Argument(metavar="STUDENT", help="A name, or any id that the gradebook has.")
]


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
    """Load a roster: the platform's gradebook export, or a CSV. With no file, list everyone."""
    from ridgeline.course.paths import Course
    from ridgeline.gradebook.grades import grades
    from ridgeline.gradebook.people.matching import enrol
    from ridgeline.gradebook.people.students import students
    from ridgeline.gradebook.sets import graded_sets
    from ridgeline.gradebook.store import open_gradebook
    from ridgeline.reports.folder import refresh_every_set
    from ridgeline.reports.sentences import listed, roster_gaps
    from ridgeline.sheets.roster import read_roster

    found = Course.find(course)
    if name:
        found.problem_set(name)
    with open_gradebook(found) as book:
        if sheet:
            entries = read_roster(sheet)
            enrolled = enrol(book, entries, name, groups=groups)
            if not name and any(each.submitted for each in entries):
                say(["Its times of submission were not used. Name their set with --set."])
            refresh_every_set(book)
            say([f"Students in {sheet}: {len(set(enrolled)):,}."])
        else:
            lines = [
                "  ".join(filter(None, (s.key, s.name, "" if s.enrolled else "(not on a roster)")))
                for s in students(book).values()
            ]
            say(listed("Students", lines, None) if lines else ["The gradebook has no students."])
        for each in graded_sets(book):
            if gaps := list(roster_gaps(grades(book, each), most=None)):
                say([f"\n== {each} ==", *gaps])


@app.command()
def link(
    student: StudentArgument,
    other: Annotated[str, typer.Argument(metavar="OTHER")],
    clear: Annotated[bool, typer.Option("--clear", help="Make them two again.")] = False,
    course: CourseOption = Path(),
) -> None:
    """Say that two records are one person, where no id shows it."""
    from ridgeline.course.paths import Course
    from ridgeline.gradebook.people.links import link_by_hand, unlink
    from ridgeline.gradebook.people.students import Directory
    from ridgeline.gradebook.store import open_gradebook
    from ridgeline.reports.folder import refresh_every_set

    with open_gradebook(Course.find(course)) as book:
        with book.transaction():
            one, two = map(Directory(book).find, (student, other))
            if not clear:
                kept = one if one.id == two.id else link_by_hand(book, one, two)
                said = f"{student} and {other} are one student, {kept.key}. --clear undoes that."
            elif one.id == two.id:
                said = (
                    f"{one.key} and {unlink(book, one, (student, other))} are two students again. "
                    "A grade that was exported to the wrong one must be removed on the platform."
                )
            else:
                said = f"{one.key} and {two.key} are two students already."
        refresh_every_set(book)
    say([said])


@app.command()
def group(
    name: SetArgument,
    members: Annotated[list[str], typer.Argument(metavar="STUDENT...")],
    clear: Annotated[bool, typer.Option("--clear", help="Take them out of their groups.")] = False,
    course: CourseOption = Path(),
) -> None:
    """Say who handed in a set together, so that one submission counts for all of them."""
    from ridgeline.course.paths import Course
    from ridgeline.gradebook.people.students import Directory
    from ridgeline.gradebook.sets import graded_sets
    from ridgeline.gradebook.store import open_gradebook
    from ridgeline.gradebook.submissions import set_team
    from ridgeline.reports.folder import refresh_outputs

    found = Course.find(course)
    found.problem_set(name)
    with open_gradebook(found) as book:
        with book.transaction():
            people = {s.id: s.key for s in map(Directory(book, name).find, members)}
            if len(people) < 2 and not clear:
                raise UserError("A group needs two or more students. Name them all.")
            team = ", ".join(sorted(people.values()))
            set_team(book, name, people, None if clear else team)
        if name in graded_sets(book):
            refresh_outputs(book, name)
    say([f"{team}: {'no longer in' if clear else 'now'} a group for {name}."])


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
    from ridgeline.cli.show_text import explain
    from ridgeline.course.paths import Course
    from ridgeline.gradebook.grades import grades
    from ridgeline.gradebook.people.students import Directory
    from ridgeline.gradebook.sets import graded_sets
    from ridgeline.reports.folder import open_up_to_date

    with open_up_to_date(Course.find(course)) as book, book.transaction(write=False):
        found = Directory(book, name or "").find(student)
        ids = [f"{kind} {value}" for kind, value in found.ids.items() if value != found.key]
        say([", ".join(filter(None, (found.key, found.name, *ids)))])
        for each in [name] if name else graded_sets(book):
            (grade,) = grades(book, each, only=[found.id])
            say(["", *explain(book, each, grade, hidden=hidden)])

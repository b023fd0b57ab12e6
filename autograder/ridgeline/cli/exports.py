"""`export canvas|moodle|blackboard|brightspace|term` and `import-marks`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ridgeline.cli.app import (
    AuthorOption,
    CourseOption,
    SetArgument,
    app,
    author_or_login,
    export,
)
from ridgeline.common.console import say
from ridgeline.common.errors import UserError
from ridgeline.common.files import write_whole
from ridgeline.common.text import printable
from ridgeline.course.paths import Course
from ridgeline.platforms import Platform

if TYPE_CHECKING:
    from ridgeline.exports.columns import GradeColumn

_MOST_NAMES = 15

AutomaticOption = Annotated[
    bool, typer.Option("--automatic", help="Leave the written questions out.")
]


def _to_platform(
    context: typer.Context,
    name: SetArgument,
    sheet: Annotated[Path, typer.Argument(metavar="SHEET", help="The sheet, as downloaded.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The default is the sheet's folder.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="The column to fill, if that is unclear.")
    ] = None,
    scale: Annotated[
        bool | None,
        typer.Option("--scale/--no-scale", help="Whether to scale to the sheet's maximum."),
    ] = None,
    automatic: AutomaticOption = False,
    course: CourseOption = Path(),
) -> None:
    from ridgeline.cli.export_text import summary
    from ridgeline.workflows.export import Request, export

    if out and (out.is_file() or out.suffix.lower() in (".csv", ".xls", ".zip")):
        raise UserError(f"--out takes a folder, and {out} is a file's name. Give a folder.")
    platform = Platform(context.command.name or "")
    request = Request(platform, name, sheet, out or sheet.parent, column, not automatic, scale)
    upload = export(Course.find(course), request, _ask)
    short, full = (printable(summary(request, upload, most)) for most in (_MOST_NAMES, None))
    notes = request.output("notes.txt")
    notes.unlink(missing_ok=True)
    if short != full:
        write_whole(notes, f"{full}\n".encode())
        short += f"\n\n{notes} lists everyone."
    if not upload.grades:
        raise UserError(f"No grade is final yet, so there is nothing to upload.\n{short}")
    say(short)


for _each in Platform:
    if _each.facts.sheet_from:
        _also = ", and make the feedback zip" if _each.facts.feedback_to else ""
        _help = f"Fill in {_each.facts.title}'s grade sheet{_also}."
        export.command(_each.value, help=_help)(_to_platform)


def _ask(maximum: float, column: "GradeColumn") -> bool:
    from ridgeline.workflows.text.export import scale_question

    facts = printable(scale_question(maximum, column))
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise UserError(
            f"{facts} Add --scale to scale them, or --no-scale to write the points as they are."
        )
    return typer.confirm(f"{facts} Scale them?", default=None)


@export.command()
def term(
    out: Annotated[Path, typer.Option(metavar="FILE")] = Path("term-grades.csv"),
    automatic: AutomaticOption = False,
    course: CourseOption = Path(),
) -> None:
    """Write every set's grades in one CSV, with a row a student."""
    from ridgeline.workflows.export import export_term
    from ridgeline.workflows.text.export import term_warnings

    path = out / "term-grades.csv" if out.is_dir() else out
    sets = export_term(Course.find(course), path, written=not automatic)
    say(f"Wrote {path}.", *(line for each in sets.items() for line in term_warnings(*each)))


@app.command("import-marks")
def import_marks(
    name: SetArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Written marks, as CSV or .xlsx.")],
    author: AuthorOption = None,
    course: CourseOption = Path(),
) -> None:
    """Take marks for the written questions from a sheet.

    It has a column named student and a column for each question, or the columns student,
    question, points and comment.
    """
    from ridgeline.reports.sentences import listed
    from ridgeline.workflows.import_marks import import_marks

    done = import_marks(Course.find(course), name, file, author_or_login(author))
    say(f"Marks saved: {done.saved}. Unchanged: {done.unchanged}.")
    title = (
        "Not applied, as the answer or its mark may have changed since this file was made. To give "
        "these, use `ridgeline mark`, or a new CSV with only the students and their marks"
    )
    say(*listed(title, [f"{student}: {question}" for student, question in done.old], None))
    say(*listed("Comments not saved, as they have no points beside them", done.lone_comments))
    if done.skipped:
        say(f"Skipped, with no submission: {'; '.join(done.skipped)}.")
    say(*(f"{question}: {count} still to mark." for question, count in done.unmarked.items()))

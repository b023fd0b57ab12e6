"""`export canvas|moodle|blackboard|brightspace|term` and `import-marks`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ridgeline.cli.app import CourseOption, SetArgument, app, export
from ridgeline.cli.grade import AuthorOption, author_or_login, say
from ridgeline.common.errors import UserError
from ridgeline.common.text import printable

if TYPE_CHECKING:
    from ridgeline.exports.columns import GradeColumn

_MOST_NAMES = 15
_HELP = {
    "canvas": "Fill in Canvas's gradebook export, and make the feedback zip.",
    "moodle": "Fill in Moodle's grading worksheet, and make the feedback zip.",
    "blackboard": "Fill in Blackboard's Grade Center download.",
    "brightspace": "Fill in Brightspace's grades export, and make the feedback zip.",
}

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
    from ridgeline.common.files import write_whole
    from ridgeline.course.paths import Course
    from ridgeline.gradebook.store import open_gradebook
    from ridgeline.workflows.export import Request, prepare_upload

    if out and (out.is_file() or out.suffix.lower() in (".csv", ".xls", ".zip")):
        raise UserError(f"--out takes a folder, and {out} is a file's name. Give a folder.")
    platform = context.command.name or ""
    request = Request(platform, name, sheet, out or sheet.parent, column, not automatic, scale)
    with open_gradebook(Course.find(course)) as book:
        upload = prepare_upload(book, request, _ask)
    short, full = (printable(summary(request, upload, most)) for most in (_MOST_NAMES, None))
    notes = request.output("notes.txt")
    notes.unlink(missing_ok=True)
    if short != full:
        write_whole(notes, f"{full}\n".encode())
        short += f"\n\n{notes} lists everyone."
    if not upload.grades:
        raise UserError(f"No grade is final yet, so there is nothing to upload.\n{short}")
    say([short])


for _platform, _help in _HELP.items():
    export.command(_platform, help=_help)(_to_platform)


def _ask(maximum: float, column: "GradeColumn") -> bool:
    facts = printable(
        f"These grades are out of {maximum:g}, and {column.title!r} is out of {column.maximum:g}."
    )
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
    from ridgeline.course.paths import Course
    from ridgeline.reports.folder import open_up_to_date
    from ridgeline.workflows.export_term import write_term

    path = out / "term-grades.csv" if out.is_dir() else out
    with open_up_to_date(Course.find(course)) as book:
        warnings = write_term(book, path, written=not automatic)
    say([f"Wrote {path}.", *warnings])


@app.command("import-marks")
def import_marks(
    name: SetArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV of written marks.")],
    author: AuthorOption = None,
    course: CourseOption = Path(),
) -> None:
    """Take marks for the written questions from a CSV.

    It has a column named student and a column for each question, or the columns student,
    question, points and comment.
    """
    from ridgeline.course.paths import Course
    from ridgeline.gradebook.store import open_gradebook
    from ridgeline.reports.folder import refresh_outputs
    from ridgeline.workflows import import_marks

    with open_gradebook(Course.find(course)) as book:
        done = import_marks.import_marks(book, name, file, author_or_login(author))
        refresh_outputs(book, name)
    print(f"Marks saved: {done.saved}. Unchanged: {done.unchanged}.")
    if done.skipped:
        say([f"Skipped, with no submission: {'; '.join(done.skipped)}."])
    for question, count in done.unmarked.items():
        print(f"{question}: {count} still to mark.")

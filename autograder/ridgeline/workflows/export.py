"""From the gradebook and a platform's own sheet to the files that a TA uploads."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ridgeline.common.errors import UserError
from ridgeline.common.files import file_digest, write_whole
from ridgeline.course.git import keep_out_of_git
from ridgeline.course.paths import Course
from ridgeline.course.policy import read_policy
from ridgeline.exports.canvas_groups import sharings
from ridgeline.exports.columns import GradeColumn, choose_column
from ridgeline.exports.feedback_zip import Delivery, deliveries, feedback_zip
from ridgeline.exports.grades import grades_to_export
from ridgeline.exports.rows import Filling, Omission, fill
from ridgeline.exports.term import term_csv
from ridgeline.gradebook.database import check_output
from ridgeline.gradebook.decisions import EVERYONE, decisions_in_force
from ridgeline.gradebook.flaws import not_dropped
from ridgeline.gradebook.grades import Grade
from ridgeline.gradebook.people.matching import enrol
from ridgeline.gradebook.sets import graded_set, graded_sets
from ridgeline.gradebook.submissions import mark_exported
from ridgeline.platforms import Platform
from ridgeline.reports.feedback import feedback_page
from ridgeline.reports.sentences import who
from ridgeline.sheets.roster import Sheet, read_sheet, timed_entries
from ridgeline.workflows.transactions import changing, viewing


@dataclass(frozen=True)
class Request:
    platform: Platform
    set_name: str
    sheet: Path
    folder: Path
    column: str | None
    written: bool
    scale: bool | None  # None to be asked
    preview: bool = False  # take in the sheet's students, but write and record no grade
    previewed: str = ""  # the digest of a preview, from which the export may not differ

    def output(self, ending: str) -> Path:
        return self.folder / f"{self.set_name}-{self.platform}-{ending}"


@dataclass
class Upload:
    column: GradeColumn
    filling: Filling
    keys: dict[str, str]  # each student's, by what the filling's lists call them
    grades: Path | None = None  # None when no grade is final
    feedback: Path | None = None
    without_feedback: tuple[Grade, ...] = ()

    @property
    def digest(self) -> str:
        filling = self.filling
        return file_digest(ascii((filling.cells, [*filling.left_out.values()])).encode())


def platform_of(sheet: Path) -> Platform:
    platform = read_sheet(sheet).platform
    if not platform.facts.sheet_from:
        places = [f"{p.facts.title}: {p.facts.sheet_from}." for p in Platform if p.facts.sheet_from]
        raise UserError(
            f"{sheet} is not a platform's own grade sheet. Download that, and give it as it came. "
            + " ".join(places)
        )
    return platform


def export(course: Course, request: Request, ask: Callable[[float, GradeColumn], bool]) -> Upload:
    """`ask` says whether to scale from a maximum to the column's, if the request does not."""
    name, policy = request.set_name, read_policy(course)
    with viewing(course) as book:
        graded, sheet = graded_set(book, name), _platform_sheet(request)
        questions = not_dropped(graded.questions, decisions_in_force(book, name)[EVERYONE])
    keep_out_of_git(course, request.sheet, request.output("*"))
    column = choose_column(sheet, course.problem_set(name), request.column)
    written = request.written and policy.counts_written(name)
    maximum = sum(each.points for each in questions if written or not each.written)
    if request.scale and not column.maximum:
        raise UserError(
            f"{request.sheet} gives {column.title!r} no maximum to scale to. "
            "Set its points on the platform and download the sheet again, or leave --scale out."
        )
    differs = column.maximum is not None and abs(column.maximum - maximum) > 0.005
    scale = (not differs or ask(maximum, column)) if request.scale is None else request.scale
    # A time that cannot be read matters only where there is a deadline.
    entries = timed_entries(sheet) if policy.due(name) else [entry for _, entry in sheet.students]
    path = request.output(f"grades{request.sheet.suffix}")
    if path.exists() and path.samefile(request.sheet):
        raise UserError(f"{path} is an earlier export. Give the sheet that you downloaded.")

    command = "roster" if request.preview else f"export {name}"
    with changing(course, command) as book:  # a failure here changes nothing
        owners = enrol(book, entries, name)
        everyone = grades_to_export(book, name, request.written)
        shared = sharings(everyone) if request.platform is Platform.CANVAS else {}
        filling = fill(sheet, column, owners, everyone, shared, scale=scale)
        rows = [(entry, everyone[owner]) for entry, owner in zip(entries, owners)]
        _check_fit(request, column, filling, [grade for _, grade in rows])
        upload = Upload(column, filling, {who(g): g.student.key for g in everyone.values()})
        if request.preview:
            return upload
        if request.previewed not in ("", upload.digest):
            raise UserError("Grades have changed since that preview, so nothing was exported.")
        request.output("feedback.zip").unlink(missing_ok=True)  # it would tell of old grades
        if filling.exported:
            write_whole(path, sheet.table.filled(column.index, filling.cells))
            upload.grades = path
            routes = deliveries(request.platform, rows, everyone, shared)
            _write_feedback(request, upload, routes, partial(feedback_page, book, graded))
            mark_exported(book, (each.submission for _, each in filling.exported))
    return upload


def export_term(course: Course, path: Path, *, written: bool) -> dict[str, list[Grade]]:
    """Write every set's grades in one CSV, and give them by set."""
    check_output(path)
    with changing(course, "export term") as book:
        term = {name: grades_to_export(book, name, written) for name in graded_sets(book)}
        if not term:
            raise UserError("Nothing is graded yet. Run `ridgeline grade SET PATH` first.")
        keep_out_of_git(course, path)
        write_whole(path, term_csv(book, term))
        mark_exported(
            book, (g.submission for each in term.values() for g in each.values() if g.final)
        )
    return {name: list(each.values()) for name, each in term.items()}


def _write_feedback(
    request: Request, upload: Upload, routes: dict[int, Delivery], page: Callable[[Grade], str]
) -> None:
    path = request.output("feedback.zip")
    if request.platform.facts.feedback_to:
        exported = [grade for _, grade in upload.filling.exported]
        archive, without = feedback_zip(routes, exported, page)
        upload.without_feedback = tuple(without)
        if archive:
            write_whole(path, archive)
            upload.feedback = path


def _platform_sheet(request: Request) -> Sheet:
    sheet, wanted = read_sheet(request.sheet), request.platform.facts
    if sheet.table.is_workbook:
        raise UserError(
            f"{request.sheet} is a workbook, and an export fills in {wanted.title}'s own text "
            f"file. Download that from {wanted.sheet_from}, and give it as it came."
        )
    if sheet.platform is request.platform:
        return sheet
    if sheet.platform.facts.sheet_from:
        raise UserError(
            f"{request.sheet} is from {sheet.platform.facts.title}. "
            f"Use `ridgeline export {sheet.platform}`, or give {wanted.title}'s sheet."
        )
    raise UserError(
        f"{request.sheet} lacks the columns of {wanted.title}'s own sheet. "
        f"Download that from {wanted.sheet_from}, with the assignment's column in it."
    )


def _check_fit(
    request: Request, column: GradeColumn, filling: Filling, listed: list[Grade]
) -> None:
    explained = filling.exported or Omission.NO_MEMBERS in filling.left_out
    if not explained and not any(each.submission for each in listed):
        raise UserError(
            f"Nobody in {request.sheet} matches a submission to {request.set_name}. Check that it "
            "is the sheet of this course and assignment, with the students' names in it. If the "
            "download is anonymous, load the sheet with `ridgeline roster`, and join each student "
            "to their work with `ridgeline link`."
        )
    if column.is_guess and len(filling.changed) > filling.confirmed:
        raise UserError(
            f"The column {column.title!r} already holds other grades, and may not be that of "
            f'{request.set_name}. If it is the right one, add --column "{column.title}".'
        )

"""From the gradebook and a platform's own sheet to the files that a TA uploads."""

import multiprocessing
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ridgeline.common.errors import UserError
from ridgeline.common.files import write_whole
from ridgeline.course.paths import Course
from ridgeline.course.policy import read_policy
from ridgeline.exports.columns import GradeColumn, choose_column
from ridgeline.exports.feedback_zip import feedback_zip
from ridgeline.exports.grades import grades_to_export, release
from ridgeline.exports.rows import Filling, fill
from ridgeline.gradebook.grades import Grade
from ridgeline.gradebook.people.matching import enrol
from ridgeline.gradebook.sets import graded_set
from ridgeline.gradebook.store import Gradebook, open_gradebook
from ridgeline.reports.feedback import feedback_page
from ridgeline.reports.folder import refresh_outputs
from ridgeline.sheets.roster import Sheet, read_sheet, timed_entries

FEEDBACK_ZIPS = ("canvas", "moodle", "brightspace")
LARGE_CLASS = 1000  # from here on, a second process saves more than it takes to start
WHERE_FROM = {
    "canvas": "Grades > Export",
    "moodle": "the assignment's Download grading worksheet",
    "blackboard": "Grade Center > Work Offline > Download",
    "brightspace": "Grades > Enter Grades > Export",
}


@dataclass(frozen=True)
class Request:
    platform: str
    set_name: str
    sheet: Path
    folder: Path
    column: str | None
    written: bool
    scale: bool | None  # None to be asked

    def output(self, ending: str) -> Path:
        return self.folder / f"{self.set_name}-{self.platform}-{ending}"


@dataclass
class Upload:
    column: GradeColumn
    filling: Filling
    grades: Path | None = None  # None when no grade is final
    feedback: Path | None = None
    without_feedback: tuple[Grade, ...] = ()


def prepare_upload(
    book: Gradebook, request: Request, ask: Callable[[float, GradeColumn], bool]
) -> Upload:
    """`ask` says whether to scale from a maximum to the column's, if the request does not."""
    name, policy = request.set_name, read_policy(book.course)
    graded, sheet = graded_set(book, name), _platform_sheet(request)
    column = choose_column(sheet, book.course.problem_set(name), request.column)
    written = request.written and policy.counts_written(name)
    maximum = sum(each.points for each in graded.questions if written or not each.written)
    if request.scale and not column.maximum:
        raise UserError(
            f"{request.sheet} gives {column.title!r} no maximum to scale to. "
            "Set its points on the platform and download the sheet again, or leave --scale out."
        )
    differs = column.maximum is not None and abs(column.maximum - maximum) > 0.005
    scale = (not differs or ask(maximum, column)) if request.scale is None else request.scale
    # A time that cannot be read matters only where there is a deadline.
    entries = timed_entries(sheet) if policy.due(name) else [entry for _, entry in sheet.students]
    grades = request.output(f"grades{request.sheet.suffix}")
    if grades.exists() and grades.samefile(request.sheet):
        raise UserError(f"{grades} is an earlier export. Give the sheet that you downloaded.")

    with book.transaction():  # so that a wrong sheet puts nobody on the roster
        owners = enrol(book, entries, name)
        everyone = grades_to_export(book, name, request.written)
        filling = fill(sheet, column, owners, everyone, scale=scale)
        _check_fit(request, column, filling, [everyone[each] for each in owners])
        release(book, (each for _, each in filling.exported))
    upload = Upload(column, filling)
    apart = len(everyone) >= LARGE_CLASS and request.platform in FEEDBACK_ZIPS
    with _refreshing_outputs(book, name, apart=apart):
        if filling.exported:
            write_whole(grades, sheet.table.filled(column.index, filling.cells))
            upload.grades = grades
            _write_feedback(request, upload, partial(feedback_page, book, graded))
    return upload


def _write_feedback(request: Request, upload: Upload, page: Callable[[Grade], str]) -> None:
    path = request.output("feedback.zip")
    path.unlink(missing_ok=True)  # it would tell of old grades
    if request.platform in FEEDBACK_ZIPS:
        archive, without = feedback_zip(request.platform, upload.filling.exported, page)
        upload.without_feedback = tuple(without)
        if archive:
            write_whole(path, archive)
            upload.feedback = path


@contextmanager
def _refreshing_outputs(book: Gradebook, set_name: str, *, apart: bool) -> Iterator[None]:
    """The sheet may have brought names, groups and times, which the graded folder must show."""
    if not apart:
        yield
        refresh_outputs(book, set_name)
        return
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        refreshed = pool.submit(_refresh_apart, book.course, set_name)
        yield
        refreshed.result()


def _refresh_apart(course: Course, set_name: str) -> None:
    with open_gradebook(course) as book:
        refresh_outputs(book, set_name)


def _platform_sheet(request: Request) -> Sheet:
    sheet, platform = read_sheet(request.sheet), request.platform
    if sheet.platform in WHERE_FROM.keys() - {platform}:
        raise UserError(
            f"{request.sheet} is from {sheet.platform.title()}. "
            f"Use `ridgeline export {sheet.platform}`, or give {platform.title()}'s sheet."
        )
    if sheet.platform != platform:
        raise UserError(
            f"{request.sheet} lacks the columns of {platform.title()}'s own sheet. "
            f"Download that from {WHERE_FROM[platform]}, with the assignment's column in it."
        )
    return sheet


def _check_fit(
    request: Request, column: GradeColumn, filling: Filling, listed: list[Grade]
) -> None:
    if not filling.exported and not any(each.submission for each in listed):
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

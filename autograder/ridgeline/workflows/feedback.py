"""`feedback`: writes a set's graded folders again, or a new one for the whole class."""

from pathlib import Path

from ridgeline.common.files import zipped
from ridgeline.course.paths import Course
from ridgeline.gradebook.folders import folders_of, forget_sources
from ridgeline.gradebook.grades import Grade, grades
from ridgeline.gradebook.sets import graded_set
from ridgeline.reports.feedback import feedback_page
from ridgeline.reports.folder import assign_folder, page_names, prepare_folder
from ridgeline.workflows.transactions import changing, viewing


def feedback(course: Course, set_name: str, out: Path | None) -> list[Path]:
    with changing(course, "feedback", set_name) as book:
        listed = [each.student for each in _with_pages(grades(book, set_name))]
        if out:
            prepare_folder(out)
            assign_folder(book, set_name, out, [(s.key, s.id) for s in listed])
        for folder in (folders := folders_of(book, set_name)):
            forget_sources(book, folder)
    return folders


def zipped_feedback(course: Course, set_name: str) -> bytes:
    """Every student's page, named as in a graded folder."""
    with viewing(course) as book:
        graded, listed = graded_set(book, set_name), _with_pages(grades(book, set_name))
        names = page_names([each.student.key for each in listed], ignore_case=True)
        pages = (feedback_page(book, graded, each).encode(errors="replace") for each in listed)
        return zipped(dict(zip(names, pages)))


def _with_pages(everyone: list[Grade]) -> list[Grade]:
    return [g for g in everyone if g.student.is_person and (g.submission or g.final)]

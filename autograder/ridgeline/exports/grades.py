"""The grades that every export starts from."""

from collections.abc import Iterable

from ridgeline.gradebook.grades import Grade, grades
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import mark_released


def grades_to_export(book: Gradebook, set_name: str, written: bool) -> dict[int, Grade]:
    found = grades(book, set_name, written=written)
    # An override of the total has no automatic part: it stays out of the whole set's points.
    if not written and (overridden := [each.student.id for each in found if each.override]):
        found += grades(book, set_name, only=overridden)
    return {each.student.id: each for each in found}


def release(book: Gradebook, exported: Iterable[Grade]) -> None:
    """Once a grade has gone out, only `regrade` changes its automatic marks."""
    mark_released(book, (each.submission.id for each in exported if each.final and each.submission))

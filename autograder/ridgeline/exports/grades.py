"""The grades that every export starts from."""

from ridgeline.gradebook.grades import Grade, grades
from ridgeline.gradebook.store import Gradebook


def grades_to_export(book: Gradebook, set_name: str, written: bool) -> dict[int, Grade]:
    found = grades(book, set_name, written=written)
    # An override of the total has no automatic part: it stays out of the whole set's points.
    if not written and (overridden := [each.student.id for each in found if each.override]):
        found += grades(book, set_name, only=overridden)
    return {each.student.id: each for each in found}

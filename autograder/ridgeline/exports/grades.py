"""The grades that every export starts from."""

from msgspec.structs import replace

from ridgeline.gradebook.grades import Grade, grades
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.totals import DIGITS


def grades_to_export(book: Gradebook, set_name: str, written: bool) -> dict[int, Grade]:
    found = {each.student.id: each for each in grades(book, set_name, written=written)}
    # An override of the total has no automatic part, so it keeps its share of the whole set.
    if not written and (overridden := [id for id, each in found.items() if each.override]):
        for whole in grades(book, set_name, only=overridden):
            found[whole.student.id] = _out_of(whole, found[whole.student.id].max_points)
    return found


def in_own_points(grade: Grade) -> Grade:
    """An exported grade as its feedback page shows it, beside the override that it came from."""
    return _out_of(grade, round(sum(each.max_points for each in grade.questions.values()), DIGITS))


def _out_of(grade: Grade, maximum: float) -> Grade:
    share = maximum / grade.max_points if grade.max_points else 1
    return replace(grade, total=grade.total and grade.total * share, max_points=maximum)

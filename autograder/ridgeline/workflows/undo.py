"""`undo`: takes back the last command that changed the gradebook, or gives it back."""

from typing import NamedTuple

from ridgeline.course.paths import Course
from ridgeline.gradebook.folders import mark_stale
from ridgeline.gradebook.grades import Grade, grades
from ridgeline.gradebook.journal import Command, step
from ridgeline.gradebook.sets import graded_sets
from ridgeline.gradebook.store import Gradebook, open_gradebook
from ridgeline.reports.folder import refresh_folders


class Difference(NamedTuple):
    set_name: str
    before: Grade | None  # None where the student or the set is not in the gradebook
    after: Grade | None


def undo(course: Course, *, redo: bool = False) -> tuple[Command, list[Difference]]:
    with open_gradebook(course) as book:
        with book.transaction():
            before = _every_grade(book)
            command = step(book, back=not redo)
            after = _every_grade(book)
            mark_stale(book, None)
        refresh_folders(book)
    pairs = (Difference(key[0], before.get(key), after.get(key)) for key in before | after)
    return command, [each for each in pairs if each.before != each.after]


def _every_grade(book: Gradebook) -> dict[tuple[str, int], Grade]:
    return {(name, g.student.id): g for name in graded_sets(book) for g in grades(book, name)}

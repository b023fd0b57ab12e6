"""`undo`: takes back the last command that changed the gradebook, or gives it back."""

from typing import NamedTuple

from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course
from ridgeline.gradebook import changes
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


def undo(
    course: Course, *, redo: bool = False, only: int | None = None
) -> tuple[Command, list[Difference]]:
    """`only` is the id of the command that is meant. Any other is left as it is."""
    with open_gradebook(course) as book:
        with book.transaction():
            before = _every_grade(book)
            command = step(book, back=not redo)
            if only not in (None, command.id):
                raise UserError(
                    "The gradebook has changed again since, so nothing was undone. "
                    "A decision can still be taken back on the student's page."
                )
            after = _every_grade(book)
            mark_stale(book, None)
        refresh_folders(book)
    pairs = (Difference(key[0], before.get(key), after.get(key)) for key in before | after)
    return command, [each for each in pairs if each.before != each.after]


def last_command(course: Course) -> Command | None:
    """The one that `undo` would take back."""
    with open_gradebook(course) as book:
        return changes.last_command(book)


def _every_grade(book: Gradebook) -> dict[tuple[str, int], Grade]:
    return {(name, g.student.id): g for name in graded_sets(book) for g in grades(book, name)}

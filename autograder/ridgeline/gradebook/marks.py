"""Marks that people give to written answers. They are appended, and the latest counts."""

from collections.abc import Iterable

import msgspec

from ridgeline.common.errors import UserError
from ridgeline.gradebook.sets import graded_set
from ridgeline.gradebook.store import Gradebook, now


class Mark(msgspec.Struct, frozen=True):
    student: int
    question: str
    points: float | None  # None takes the mark back
    comment: str
    marker: str
    answer: str  # `QuestionGrade.answer.digest` when it was marked
    at: str = ""  # filled in when it is saved


def add_marks(book: Gradebook, set_name: str, marks: Iterable[Mark]) -> None:
    """Save all of them or none. Afterwards, call `reports.outputs.refresh_outputs`."""
    most = {q.name: q.points for q in graded_set(book, set_name).questions if q.written}
    with book.transaction():
        for mark in marks:
            if mark.question not in most:
                raise UserError(
                    f"{set_name} has no written question {mark.question!r}. "
                    f"Choose one of: {', '.join(most)}."
                )
            if mark.points is not None and not 0 <= mark.points <= most[mark.question]:
                raise UserError(
                    f"{mark.question} cannot have {mark.points:g} points. "
                    f"Give it from 0 to {most[mark.question]:g}."
                )
            book.db.execute(
                "INSERT INTO marks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                (set_name, *msgspec.structs.astuple(mark)[:-1], mark.at or now()),
            )


def mark_history(book: Gradebook, set_name: str) -> list[Mark]:
    """Every mark ever given on the set, oldest first."""
    query = """SELECT student, question, points, comment, marker, answer, at
               FROM marks WHERE set_name = ? ORDER BY id"""
    return [Mark(*row) for row in book.db.execute(query, (set_name,))]

"""Each graded set's questions, kept so that exports and reports need not load its cases."""

from typing import TYPE_CHECKING

import msgspec

from ridgeline.common.errors import UserError
from ridgeline.gradebook.marking.log import MarkingLog
from ridgeline.gradebook.marking.set_rubric import follow_set
from ridgeline.gradebook.store import Gradebook

if TYPE_CHECKING:
    from ridgeline.checker.exam.model import Exam


class QuestionRecord(msgspec.Struct, frozen=True):
    name: str
    points: float
    written: bool = False
    prompt: str = ""


class GradedSet(msgspec.Struct, frozen=True):
    name: str
    title: str
    exam: str  # the digest of the exam that last graded it
    questions: list[QuestionRecord]


def save_set(book: Gradebook, exam: "Exam") -> list[str]:
    """Gives the written questions whose rubric the author has changed since it was last saved."""
    prompts = {name: each.prompt for name, each in exam.short_answers.items()}
    questions = [
        QuestionRecord(name, points, False, prompts.get(name, ""))
        for name, points in exam.automatic_points.items()
    ]
    questions += [QuestionRecord(q.name, q.points, True, q.prompt) for q in exam.written.values()]
    encoded = msgspec.json.encode(questions)
    book.insert(
        "sets", "REPLACE", name=exam.name, title=exam.title, exam=exam.digest, questions=encoded
    )
    log = MarkingLog(book, exam.name)
    edits = [edit for q in exam.written.values() for edit in follow_set(log, q.name, q.rubric)]
    return list(dict.fromkeys(each.question for each in edits if each.revision))


def graded_sets(book: Gradebook) -> dict[str, GradedSet]:
    """The sets that have been graded, in teaching order."""
    order = {each.name: place for place, each in enumerate(book.course.sets())}
    query = "SELECT name, title, exam, questions FROM sets"
    rows = sorted(book.db.execute(query), key=lambda row: order.get(row[0], len(order)))
    return {
        name: GradedSet(
            name, title, exam, msgspec.json.decode(questions, type=list[QuestionRecord])
        )
        for name, title, exam, questions in rows
    }


def graded_set(book: Gradebook, name: str) -> GradedSet:
    if found := graded_sets(book).get(name):
        return found
    book.course.problem_set(name)
    raise UserError(f"Nothing is graded for {name} yet. Run `ridgeline grade {name} PATH` first.")

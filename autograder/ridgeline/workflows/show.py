"""`show`: all that lies behind one student's grades."""

from collections.abc import Sequence
from dataclasses import dataclass

from ridgeline.checker.exam.results import Result
from ridgeline.course.paths import Course
from ridgeline.gradebook.decisions import Decision, decision_history
from ridgeline.gradebook.doubts import Doubts
from ridgeline.gradebook.grades import Grade, grades
from ridgeline.gradebook.groups import groups_of
from ridgeline.gradebook.marking.marks import MarkEvent, Marks
from ridgeline.gradebook.people.students import Directory, Student, students
from ridgeline.gradebook.runs import load_result, load_summary
from ridgeline.gradebook.sets import graded_set, graded_sets
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import Submission, submissions_of
from ridgeline.workflows.transactions import viewing

Event = Submission | MarkEvent | Decision


@dataclass(frozen=True)
class Candidate:
    """An attempt that could count."""

    number: int
    submission: Submission
    points: float | None  # automatic, when it was last graded
    files: tuple[str, ...]  # those that hold answers, the graded one first
    counts: bool


@dataclass(frozen=True)
class Shown:
    set_name: str
    grade: Grade
    result: Result | None
    history: list[Event]  # oldest first
    attempts: list[Candidate]


def show(course: Course, typed: str, set_name: str | None) -> tuple[Student, list[Shown]]:
    with viewing(course) as book:
        student = Directory(book, set_name or "").find(typed)
        names = [set_name] if set_name else graded_sets(book)
        return student, [shown_in(book, name, student.id) for name in names]


def candidates(book: Gradebook, grade: Grade, attempts: Sequence[Submission]) -> list[Candidate]:
    found, counted = [], grade.submission
    for number, each in enumerate(attempts, 1):
        each = counted if counted and counted.attempt == each.attempt else each
        summary = load_summary(book, each.run)
        found.append(Candidate(number, each, summary.points, summary.candidates, each is counted))
    return found


def shown_in(book: Gradebook, set_name: str, student: int) -> Shown:
    (grade,) = grades(book, set_name, only=[student])
    history: list[Event] = [
        *submissions_of(book, student, set_name),
        *Marks(book, graded_set(book, set_name), groups_of(book, set_name)).history(student),
        *(each for each in decision_history(book, set_name) if each.student == student),
    ]
    result = load_result(book, grade.submission.run) if grade.submission else None
    doubts = Doubts(book, set_name, students(book, set_name), groups_of(book, set_name))
    attempts = candidates(book, grade, doubts.attempts(student))
    return Shown(set_name, grade, result, sorted(history, key=lambda each: each.at), attempts)

"""One student on one set, for their page: the grade, the decisions in force, and the files."""

from dataclasses import dataclass

from ridgeline.checker.notebook.find import CHOICE
from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course, ProblemSet
from ridgeline.freeze.load import load_exam
from ridgeline.gradebook.decisions import Decision, DecisionKind, decisions_in_force
from ridgeline.gradebook.doubts import Doubts
from ridgeline.gradebook.groups import groups_of
from ridgeline.gradebook.people.students import Directory, Student, students
from ridgeline.gradebook.runs import load_files
from ridgeline.gradebook.sets import graded_sets
from ridgeline.marking import answer_view
from ridgeline.marking.model import Block
from ridgeline.reports.feedback import feedback_page
from ridgeline.workflows.show import Shown, shown_in
from ridgeline.workflows.transactions import viewing

CAN_BE_CLEARED = (
    DecisionKind.OVERRIDE,
    DecisionKind.EXTENSION,
    DecisionKind.EXCUSAL,
    DecisionKind.DAYS_LATE,
    DecisionKind.ACCEPTANCE,
)


@dataclass(frozen=True)
class Record:
    student: Student
    decisions: list[Decision]  # those in force that can be taken back
    shown: Shown | None = None  # None until the set is graded
    feedback: str = ""  # HTML, to go inside another page


def student_record(course: Course, set_name: str, typed: str) -> Record:
    with viewing(course) as book:
        student = Directory(book, set_name).find(typed)
        in_force = decisions_in_force(book, set_name)[student.id].values()
        decisions = [each for each in in_force if each.kind in CAN_BE_CLEARED]
        if not (graded := graded_sets(book).get(set_name)):
            return Record(student, decisions)
        shown = shown_in(book, set_name, student.id)
        feedback = feedback_page(book, graded, shown.grade, as_part=True)
        return Record(student, decisions, shown, feedback)


def attempt_files(course: Course, set_name: str, typed: str, number: int) -> dict[str, bytes]:
    """By path. The attempts are numbered as `show` has them."""
    with viewing(course) as book:
        student = Directory(book, set_name).find(typed)
        doubts = Doubts(book, set_name, students(book, set_name), groups_of(book, set_name))
        attempts = doubts.attempts(student.id)
        if not 1 <= number <= len(attempts):
            raise UserError(f"{student.key} has no attempt {number}.")
        return load_files(book, attempts[number - 1].files_digest)


def handed_in(files: dict[str, bytes]) -> dict[str, bytes]:
    return {path: data for path, data in files.items() if path != CHOICE}


def notebook_of(problem_set: ProblemSet, files: dict[str, bytes]) -> list[Block]:
    exam = load_exam(problem_set)
    lesson = answer_view.released_cells(problem_set, exam)
    notebook = answer_view.open_notebook(files, exam)
    return answer_view.notebook_blocks(notebook, lesson, answer_view.hiding([]))

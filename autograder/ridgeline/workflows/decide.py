"""`override`, `extend`, `excuse` and `days-late`."""

from ridgeline.course.paths import Course
from ridgeline.gradebook.decide import for_attempt, save_decision, save_remedy
from ridgeline.gradebook.decisions import Decision
from ridgeline.gradebook.grades import Grade, grades
from ridgeline.gradebook.people.students import Directory, Student
from ridgeline.gradebook.sets import graded_sets
from ridgeline.workflows.transactions import changing


def decide(
    course: Course,
    set_name: str,
    typed: str,
    decision: Decision,
    *,
    whole_group: bool = False,
    attempt: int | None = None,
) -> tuple[Student, list[Grade]]:
    """Gives the student who was meant, and the grades that it reached, if the set has any yet."""
    with changing(course, decision.kind, set_name) as book:
        student = Directory(book, set_name).find(typed)
        if attempt is not None:
            decision = for_attempt(book, set_name, student.id, attempt, decision)
        reached = save_decision(book, set_name, student.id, decision, whole_group=whole_group)
        return student, grades(book, set_name, only=reached) if set_name in graded_sets(
            book
        ) else []


def decide_for_class(course: Course, set_name: str, decision: Decision) -> list[Grade]:
    """Gives the grades of those who have handed in, or have a total."""
    with changing(course, "override", set_name) as book:
        save_remedy(book, set_name, decision)
        return [each for each in grades(book, set_name) if each.submission or each.override]

"""`status`: where each set stands. It imports no NumPy, so that it is quick."""

from dataclasses import dataclass
from datetime import datetime

from ridgeline.audit.passed import audit_state
from ridgeline.course.paths import Course, ProblemSet
from ridgeline.course.policy import Policy, read_policy
from ridgeline.course.releases import Release, releases
from ridgeline.gradebook.grades import Grade, grades
from ridgeline.gradebook.pending import Reason
from ridgeline.gradebook.sets import graded_sets
from ridgeline.gradebook.store import gradebook_path
from ridgeline.workflows.transactions import viewing


@dataclass(frozen=True)
class SetStatus:
    name: str
    audited: str
    releases: list[Release]
    due: datetime | None
    grades: list[Grade] | None  # None until it is graded


def status(course: Course) -> list[SetStatus]:
    policy, graded = read_policy(course), {}
    if gradebook_path(course).exists():
        with viewing(course) as book:
            graded = {name: grades(book, name) for name in graded_sets(book)}
    return [set_status(each, policy, graded.get(each.name)) for each in course.sets()]


def set_status(
    problem_set: ProblemSet, policy: Policy, grades: list[Grade] | None = None
) -> SetStatus:
    name = problem_set.name
    return SetStatus(
        name, audit_state(problem_set), releases(problem_set), policy.due(name), grades
    )


def left_to_mark(grade: Grade) -> int:
    return sum(len(each.about) for each in grade.pending if each.reason is Reason.UNMARKED)

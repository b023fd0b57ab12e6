"""`status`: where each set stands. It imports no NumPy, so that it is quick."""

from dataclasses import dataclass
from datetime import datetime

from ridgeline.audit.passed import audit_state
from ridgeline.course.paths import Course
from ridgeline.course.policy import read_policy
from ridgeline.course.releases import Release, releases
from ridgeline.gradebook.grades import Grade, grades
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
    return [
        SetStatus(s.name, audit_state(s), releases(s), policy.due(s.name), graded.get(s.name))
        for s in course.sets()
    ]

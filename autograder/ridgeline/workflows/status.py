"""Where each set stands. It imports no NumPy and changes nothing, so it is quick and safe."""

from collections import Counter
from dataclasses import astuple, dataclass

from ridgeline.audit.passed import audit_state
from ridgeline.course.paths import Course, ProblemSet
from ridgeline.course.policy import Policy, read_policy
from ridgeline.gradebook.grades import Grade, GradeStatus, grades
from ridgeline.gradebook.sets import graded_sets
from ridgeline.gradebook.store import gradebook_path, open_gradebook
from ridgeline.release.history import releases

_NOTHING = "-"


@dataclass(frozen=True)
class Row:
    name: str
    audited: str
    released: str
    due: str
    graded: str
    left_to_mark: str


_HEADINGS = Row("Set", "Audited", "Released", "Due", "Graded", "Left to mark")


def status_table(course: Course) -> str:
    policy, classes = read_policy(course), _classes(course)
    rows = [_row(each, policy, classes.get(each.name)) for each in course.sets()]
    if not rows:
        return "This course has no sets. Make one with `ridgeline new SET`."
    cells = [astuple(row) for row in (_HEADINGS, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def _classes(course: Course) -> dict[str, list[Grade]]:
    if not gradebook_path(course).exists():
        return {}
    with open_gradebook(course) as book:
        return {name: grades(book, name) for name in graded_sets(book)}


def _row(problem_set: ProblemSet, policy: Policy, students: list[Grade] | None) -> Row:
    made, due = releases(problem_set), policy.due(problem_set.name)
    return Row(
        name=problem_set.name,
        audited=audit_state(problem_set),
        released=f"{made[-1].day} (release {made[-1].number})" if made else "no",
        due=f"{due:%Y-%m-%d %H:%M %Z}" if due else _NOTHING,
        graded=_NOTHING if students is None else _graded(students),
        left_to_mark=_NOTHING if students is None else str(sum(map(_unmarked, students))),
    )


def _graded(students: list[Grade]) -> str:
    states = Counter(each.status for each in students)
    graded = f"{states.pop(GradeStatus.GRADED, 0)} of {len(students)}"
    others = [
        f"{states[state]} {state.replace('_', ' ')}" for state in GradeStatus if states[state]
    ]
    return f"{graded} ({', '.join(others)})" if others else graded


def _unmarked(grade: Grade) -> int:
    if grade.status is not GradeStatus.GRADED or grade.override:
        return 0
    return sum(each.written and each.points is None for each in grade.questions.values())

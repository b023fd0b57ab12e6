"""Where a set and each of its students stand, and what staff should do next."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from ridgeline.common.files import file_digest
from ridgeline.common.text import counted
from ridgeline.course.paths import Course
from ridgeline.gradebook.changes import change_stamp, submission_count
from ridgeline.gradebook.grades import Grade, GradeStatus, grades
from ridgeline.gradebook.pending import Reason
from ridgeline.gradebook.people.students import Student, name_key, students
from ridgeline.gradebook.sets import GradedSet, graded_sets
from ridgeline.gradebook.store import open_gradebook
from ridgeline.workflows.status import left_to_mark
from ridgeline.workflows.transactions import viewing

HELD, TO_MARK, NOT_FINAL, REQUEST = "held", "to mark", "not final", "regrade request"
FINAL, EXPORTED, FAULT, UNREADABLE = "final", "exported", "grader fault", "unreadable"


class Row(NamedTuple):
    student: Student
    total: float | None = None
    states: tuple[str, ...] = ()


class Step(NamedTuple):
    page: str  # empty when nothing is left to do
    why: str
    state: str = ""  # of the students to list


@dataclass(frozen=True)
class Overview:
    rows: list[Row]
    counts: Counter[str]  # of the rows' states
    doubts: Counter[str]  # of the students who are held, by the doubt's kind
    handed_in: int = 0
    unmarked: int = 0  # written answers
    max_points: float = 0

    @property
    def next_step(self) -> Step:
        def grades_are(state: str) -> str:
            count = self.counts[state]
            return f"{counted(count, 'grade')} {'is' if count == 1 else 'are'}"

        if not self.handed_in:
            return Step("grade", "Nothing is graded yet.")
        if self.counts[FAULT]:
            return Step("grade", f"The grader failed on {counted(self.counts[FAULT], 'student')}.")
        if self.counts[HELD]:
            return Step("review", f"{grades_are(HELD)} held by a doubt.")
        if self.unmarked:
            return Step("mark", f"{counted(self.unmarked, 'written answer')} to mark.")
        if self.counts[FINAL] or not self.counts[EXPORTED]:
            return Step("export", f"{grades_are(FINAL)} final, and not yet exported.")
        for state in REQUEST, NOT_FINAL, UNREADABLE:
            if count := self.counts[state]:
                return Step("students", f"{counted(count, 'student')} to see to: {state}.", state)
        return Step("", "All exported. Export again after any change.")

    def search(self, text: str) -> list[Row]:
        """Those who have each word of it in their name or in any id."""
        words = name_key(text).split()

        def has_words(student: Student) -> bool:
            known = " ".join(map(name_key, (student.key, student.name, *student.ids.values())))
            return all(word in known for word in words)

        return [each for each in self.rows if not words or has_words(each.student)]


def overview(course: Course, set_name: str) -> Overview:
    with viewing(course) as book:
        if set_name not in graded_sets(book):
            return Overview(
                [Row(each) for each in students(book, set_name).values()], Counter(), Counter()
            )
        everyone = grades(book, set_name)
    rows = [Row(each.student, each.total, _states(each)) for each in everyone]
    return Overview(
        rows,
        Counter(state for each in rows for state in each.states),
        Counter(kind for each in everyone for kind in {doubt.kind for doubt in each.doubts}),
        sum(bool(each.submission) for each in everyone),
        sum(map(left_to_mark, everyone)),
        max((each.max_points for each in everyone), default=0),
    )


def _states(grade: Grade) -> tuple[str, ...]:
    if grade.status is not GradeStatus.GRADED:
        states = [grade.status.replace("_", " ")]
    elif grade.final:
        states = [EXPORTED if grade.submission and grade.submission.exported else FINAL]
    else:
        named = {Reason.DOUBT: HELD, Reason.UNMARKED: TO_MARK}
        states = sorted({named.get(each.reason, NOT_FINAL) for each in grade.pending})
    if any(not each.answer for each in grade.requests):
        states.append(REQUEST)
    return tuple(states)


class Glance(NamedTuple):
    """What is quick to learn of a course, however large."""

    graded: dict[str, GradedSet]
    submissions: int
    stamp: str  # the same for as long as every grade is


def glance(course: Course) -> Glance:
    with open_gradebook(course) as book, book.transaction(write=False):
        stamp = f"{change_stamp(book)} {file_digest(course.settings_file.read_bytes())}"
        return Glance(graded_sets(book), submission_count(book), stamp)

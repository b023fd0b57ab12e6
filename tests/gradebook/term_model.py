"""The rules of docs/gradebook.md and docs/submissions.md, for one set and one essay question."""

from dataclasses import dataclass, field
from typing import NamedTuple

from marking.samples import SET
from support import exam_of

EXAM = exam_of(SET)
AUTOMATIC = sum(EXAM.automatic_points.values())
MAXIMUM = AUTOMATIC + sum(each.points for each in EXAM.written.values())
CODES = ("right", "wrong", "partial", "untouched", "damaged")
ESSAYS = ("", "It bends.", "It looks random.")
RULES = f"""timezone = "UTC"
[late]
percent_per_day = 10
[sets.{SET}]
due = 2031-03-04T23:59:59
"""


class Work(NamedTuple):
    code: str
    essay: str
    mended: bool = False

    @property
    def is_work(self):
        return self.code not in ("untouched", "damaged")

    @property
    def files(self):
        """Equal for two works that are saved alike."""
        return self if self.is_work else self.code


@dataclass
class Student:
    work: Work  # the attempt that counts
    day: int
    credit: float  # under which it was graded
    attempts: dict = field(default_factory=dict)  # by day
    was_mended: bool = False
    extension: int = 0
    excused: bool = False
    override: tuple = ()  # the points, and the files that they were given for


@dataclass
class Model:
    CREDITS = (0.5, 0.25)  # for a function that changes its argument

    credit: float = CREDITS[0]
    students: dict = field(default_factory=dict)
    marks: dict = field(default_factory=dict)  # by essay, each marker's ticks
    item_points: dict = field(default_factory=lambda: {1: 1.0, 2: 1.0})
    share: tuple | None = None

    def receive(self, name, day, work):
        """The latest attempt with work counts, and a mended file yields only to a newer one."""
        student = self.students.setdefault(name, Student(work, day, self.credit))
        is_newest = all(day > other for other in student.attempts)
        student.attempts[day] = work
        if work.is_work != student.work.is_work:
            counts = work.is_work
        else:
            counts = is_newest if student.work.mended else day > student.day
        if counts:
            self._count(student, work, day)

    def mend(self, name, work):
        student = self.students[name]
        student.was_mended = True
        self._count(student, work, student.day)

    def _count(self, student, work, day):
        if work.files != student.work.files:
            student.credit = self.credit
        student.work, student.day = work, day

    def decide(self, name, kind):
        student = self.students[name]
        if kind == "override":
            student.override = 7, student.work.files
        student.extension |= kind == "extend"
        student.excused |= kind == "excuse"

    def change_credit(self, never_lower):
        self.credit = sum(self.CREDITS) - self.credit
        for each in self.students.values():
            each.credit = max(each.credit, self.credit) if never_lower else self.credit

    def essays(self):
        """Each essay that a marker sees, with one student who wrote it."""
        students = self.students.items()
        return {s.work.essay: n for n, s in students if self._essay(s) and not s.excused}

    def unmarked(self):
        return {essay: name for essay, name in self.essays().items() if essay not in self.marks}

    def _essay(self, student):
        return student.work.essay if student.work.is_work else ""

    def _essay_points(self, student):
        """None while it is unmarked, or markers disagree."""
        versions = self.marks.get(student.work.essay, ()) if self._essay(student) else [()]
        if len(versions) == 1:
            return sum(self.item_points[item] for ticks in versions for item in ticks)
        return None

    def total(self, name):
        student = self.students[name]
        if student.override and not student.excused:
            return student.override[0]
        if student.excused or student.work.code == "damaged":
            return None
        predict = EXAM.functions["predict"].points
        lost = {"right": 0, "wrong": predict, "partial": predict * (1 - student.credit)}
        earned = AUTOMATIC - lost.get(student.work.code, AUTOMATIC)
        earned += self._essay_points(student) or 0
        return max(earned - MAXIMUM * 0.1 * max(student.day - student.extension, 0), 0)

    def must_wait(self, name):
        """Whether it would be a fault to call the grade final."""
        student = self.students[name]
        if student.excused:
            return False
        if student.override:
            return student.override[1] != student.work.files
        dropped = not self._essay(student) and any(
            each.is_work and each.essay for each in student.attempts.values()
        )
        return student.work.code == "damaged" or self._essay_points(student) is None or dropped

    def may_be_held(self, name):
        """Only a later attempt that was passed over can raise any other doubt."""
        student = self.students[name]
        return max(student.attempts) > student.day and not student.override

"""A grade, and how its questions, penalty and doubts add up to its total."""

from enum import StrEnum

import msgspec

from ridgeline.checker.exam.doubts import could_change
from ridgeline.gradebook.best_attempt import BestOf
from ridgeline.gradebook.decisions import Decision, DecisionKind, InForce
from ridgeline.gradebook.doubts import OpenDoubt
from ridgeline.gradebook.lateness import Lateness
from ridgeline.gradebook.marking.marks import Mark
from ridgeline.gradebook.pending import Pending, Reason
from ridgeline.gradebook.people.students import Student
from ridgeline.gradebook.requests import Request
from ridgeline.gradebook.runs import Answer, QuestionScore
from ridgeline.gradebook.submissions import Submission

DIGITS = 6  # hides the float dust of sums such as 0.1 + 0.2


class GradeStatus(StrEnum):
    GRADED = "graded"
    UNREADABLE = "unreadable"
    GRADER_FAULT = "grader_fault"
    MISSING = "missing"  # nothing handed in
    EXCUSED = "excused"


class QuestionGrade(msgspec.Struct, gc=False):
    points: float | None  # None until it is graded or marked
    max_points: float
    written: bool = False
    score: QuestionScore | None = None  # of an automatic question, whatever override it has
    answer: Answer | None = None  # of a written question
    answer_group: str = ""
    mark: Mark | None = None  # the mark that counts
    outdated_mark: Mark | None = None  # given to an earlier answer, so to be reviewed
    outdated_files: str = ""  # the digest of that answer's files
    override: Decision | None = None
    credited: bool = False  # the whole class has its points


class Grade(msgspec.Struct):
    student: Student
    status: GradeStatus
    reason: str  # why there is no score
    submission: Submission | None  # a group member's, if the student has none
    group: str | None
    questions: dict[str, QuestionGrade]
    max_points: float
    earned: float | None  # before any penalty; unmarked answers add nothing
    late: Lateness
    penalty: float  # in points
    total: float | None  # the grade; None unless the status is GRADED
    override: Decision | None  # of the total
    regraded: Decision | None  # the last regrade that bore on these files
    pending: list[Pending]  # why the grade is not final
    stale: bool  # the suite has changed since, and `regrade` has not been applied
    doubts: list[OpenDoubt] = []  # those that hold it
    best_of: BestOf | None = None  # where the best of several attempts counts
    beaten: list["Grade"] = []  # the other attempts, each with only the answers that have a mark
    flaws: list[Decision] = []  # the questions that were credited or dropped for the whole class
    requests: list[Request] = []  # for a regrade

    @property
    def final(self) -> bool:
        """Whether to export it. An excusal is final too, and has no total."""
        return self.status in (GradeStatus.GRADED, GradeStatus.EXCUSED) and not self.pending

    @property
    def unmarked(self) -> dict[str, float]:
        """What each question that has no points yet is worth."""
        return {name: q.max_points for name, q in self.questions.items() if q.points is None}


def hold(grade: Grade, unsettled: list[OpenDoubt]) -> None:
    undecided = [
        name for name, q in grade.questions.items() if q.points != q.max_points and not q.override
    ]
    grade.doubts = [each for each in unsettled if could_change(each.questions, undecided)]
    if kinds := tuple(sorted({each.kind for each in grade.doubts})):
        grade.pending.append(Pending(Reason.DOUBT, kinds))


def most_possible(grade: Grade, percent_of: str) -> float:
    """The highest total that the grade could have once it is final."""
    if grade.status is not GradeStatus.GRADED and grade.status is not GradeStatus.GRADER_FAULT:
        return -1.0
    at_stake = {name for each in grade.doubts for name in each.questions}
    if any(each.reason is Reason.ATTEMPT_STALE for each in grade.pending):
        at_stake |= {name for name, q in grade.questions.items() if not q.written}
    earned = sum(
        q.max_points if q.points is None or (name in at_stake and not q.override) else q.points
        for name, q in grade.questions.items()
    )
    return round(earned - _penalty(grade, earned, percent_of), DIGITS)


def _penalty(grade: Grade, earned: float, percent_of: str) -> float:
    base = grade.max_points if percent_of == "maximum" else earned
    return round(min(base * grade.late.percent / 100, earned), DIGITS)


def add_up(grade: Grade, decisions: InForce, percent_of: str, latest: Submission | None) -> None:
    questions = grade.questions
    grade.max_points = round(sum(each.max_points for each in questions.values()), DIGITS)
    if excusal := decisions.get((DecisionKind.EXCUSAL, "")):
        grade.status, grade.reason = GradeStatus.EXCUSED, excusal.reason
        return
    if grade.override or all(q.points is not None for q in questions.values() if not q.written):
        if grade.override or any(each.override for each in questions.values()):
            grade.status, grade.reason = GradeStatus.GRADED, ""  # staff gave what grading could not
    if grade.status is not GradeStatus.GRADED:
        grade.pending.append(Pending(Reason.NO_SCORE, (grade.reason,)))
        return

    grade.earned = round(sum(each.points or 0.0 for each in questions.values()), DIGITS)
    files_digest = latest.files_digest if latest else ""
    overrides = [grade.override] if grade.override else [q.override for q in questions.values()]
    if any(each and each.files_digest != files_digest for each in overrides):
        grade.pending.append(Pending(Reason.OLD_OVERRIDE))
    if grade.override:
        grade.total = float(grade.override.value or 0)
        return

    grade.penalty = _penalty(grade, grade.earned, percent_of)
    grade.total = round(grade.earned - grade.penalty, DIGITS)
    for reason, written in (Reason.UNMARKED, True), (Reason.NEW_QUESTION, False):
        if names := tuple(name for name in grade.unmarked if questions[name].written == written):
            grade.pending.append(Pending(reason, names))
    if grade.late.unknown:
        grade.pending.append(grade.late.unknown)

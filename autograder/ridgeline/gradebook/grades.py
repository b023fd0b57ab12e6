"""Derives each student's grade on a set from runs, marks, decisions and the course's rules."""

from collections.abc import Collection, Mapping
from enum import StrEnum

import msgspec

from ridgeline.checker.exam.doubts import could_change
from ridgeline.course.policy import read_policy
from ridgeline.gradebook.decisions import Decision, DecisionKind, InForce, decisions_in_force
from ridgeline.gradebook.doubts import Doubts, OpenDoubt
from ridgeline.gradebook.groups import counted_submissions, groups_of
from ridgeline.gradebook.lateness import Lateness, lateness
from ridgeline.gradebook.marking.marks import Mark, Marks, Work
from ridgeline.gradebook.pending import Pending, Reason
from ridgeline.gradebook.people.students import Student, students
from ridgeline.gradebook.runs import Answer, QuestionScore, Summary, answers_in, load_summary
from ridgeline.gradebook.sets import QuestionRecord, graded_set
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import Submission

_DIGITS = 6  # hides the float dust of sums such as 0.1 + 0.2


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

    @property
    def final(self) -> bool:
        """Whether to export it. An excusal is final too, and has no total."""
        return self.status in (GradeStatus.GRADED, GradeStatus.EXCUSED) and not self.pending

    @property
    def unmarked(self) -> dict[str, float]:
        """What each question that has no points yet is worth."""
        return {name: q.max_points for name, q in self.questions.items() if q.points is None}


def grades(
    book: Gradebook,
    set_name: str,
    *,
    written: bool = True,
    only: Collection[int] | None = None,
    instead: Mapping[int, Submission] | None = None,
) -> list[Grade]:
    """Everyone's grade on a set, or that of `only` some, in order of key.

    `written=False` leaves written questions out, as the course's own switch does.
    `instead` gives, by student, a submission to use for the one that counts.
    """
    policy = read_policy(book.course)
    with book.transaction(write=False):
        graded = graded_set(book, set_name)
        written = written and policy.counts_written(set_name)
        questions = [each for each in graded.questions if written or not each.written]
        everyone = students(book, set_name)
        wanted = everyone.keys() if only is None else set(only)
        counted = counted_submissions(book, set_name) | dict(instead or {})
        counted = {student: each for student, each in counted.items() if student in wanted}
        late = lateness(book, policy, set_name, counted)
        decisions, group_of = decisions_in_force(book, set_name), groups_of(book, set_name)
        marks, doubts = Marks(book, graded, group_of), Doubts(book, set_name, everyone, group_of)
        found = []
        for id, student in everyone.items():
            if id not in wanted:
                continue
            submission = counted.get(id)
            summary = work = regrade = None
            if submission:
                summary = load_summary(book, submission.run)
                work = Work(id, submission.files_digest, summary.answers)
                last = decisions[id].get((DecisionKind.REGRADE, ""))
                regrade = last if last and last.files_digest == work.files_digest else None
            grade = Grade(
                student=student,
                status=GradeStatus(summary.status) if summary else GradeStatus.MISSING,
                reason=summary.reason if summary else "Nothing was handed in.",
                submission=submission,
                group=group_of.get(id),
                questions=_questions(book, questions, summary, work, marks, decisions[id]),
                max_points=0.0,
                earned=None,
                late=late.get(id, Lateness()),
                penalty=0.0,
                total=None,
                override=decisions[id].get((DecisionKind.OVERRIDE, "")),
                regraded=regrade,
                pending=[],
                stale=submission is not None and submission.exam_digest != graded.exam,
            )
            _add_up(grade, decisions[id], policy.late.percent_of)
            if submission and summary and grade.total is not None and not grade.override:
                _hold(grade, doubts.unsettled(id, submission, summary, grade.late, decisions[id]))
            found.append(grade)
    return found


def _questions(
    book: Gradebook,
    questions: list[QuestionRecord],
    summary: Summary | None,
    work: Work | None,
    marks: Marks,
    decisions: InForce,
) -> dict[str, QuestionGrade]:
    scores = summary.scores if summary else {}
    found = {
        q.name: _written(book, q, work, marks) if q.written else _automatic(q, scores.get(q.name))
        for q in questions
    }
    for (kind, name), decision in decisions.items():
        if kind is DecisionKind.OVERRIDE and name in found:
            found[name].override, found[name].points = decision, float(decision.value or 0)
    return found


def _automatic(question: QuestionRecord, score: QuestionScore | None) -> QuestionGrade:
    """A run from before the points were changed keeps its share, so a class has one maximum."""
    points = score.points if score else None
    if score and points and score.max_points != question.points:
        points = round(points * question.points / score.max_points, _DIGITS)
    return QuestionGrade(points, question.points, score=score)


def _written(
    book: Gradebook, question: QuestionRecord, work: Work | None, marks: Marks
) -> QuestionGrade:
    grade, name = QuestionGrade(None, question.points, written=True), question.name
    if work is None:
        return grade
    grade.answer, grade.answer_group = work.answers.get(name), marks.answer_group(work, name)
    versions = marks.log.versions(name, grade.answer_group)
    earlier = None if versions else marks.earlier_mark(work.student, name)
    if earlier and earlier[1] == work.files_digest:
        grade.answer_group = _marked_group(book, work, name, marks) or grade.answer_group
    grade.mark = marks.mark(name, grade.answer_group)
    held = marks.rubrics[name].standing(grade.answer_group).hold
    if grade.mark:
        grade.points = grade.mark.points
    elif grade.answer and grade.answer.blank and not held:
        grade.points = 0.0
    elif earlier:
        grade.outdated_mark, grade.outdated_files = earlier
    return grade


def _marked_group(book: Gradebook, work: Work, name: str, marks: Marks) -> str | None:
    """Where a mark lies that was given to these very files, when they were read another way.

    A zero for all who left the question blank is no verdict on prose that has since been found.
    """
    for answers in reversed(answers_in(book, work.files_digest)):
        group, old = marks.answer_group(work._replace(answers=answers), name), answers.get(name)
        mark = marks.mark(name, group)
        if mark and (mark.points or not (old and old.blank and group == old.digest)):
            return group
    return None


def _hold(grade: Grade, unsettled: list[OpenDoubt]) -> None:
    undecided = [
        name for name, q in grade.questions.items() if q.points != q.max_points and not q.override
    ]
    grade.doubts = [each for each in unsettled if could_change(each.questions, undecided)]
    if kinds := tuple(sorted({each.kind for each in grade.doubts})):
        grade.pending.append(Pending(Reason.DOUBT, kinds))


def _add_up(grade: Grade, decisions: InForce, percent_of: str) -> None:
    questions = grade.questions
    grade.max_points = round(sum(each.max_points for each in questions.values()), _DIGITS)
    if excusal := decisions.get((DecisionKind.EXCUSAL, "")):
        grade.status, grade.reason = GradeStatus.EXCUSED, excusal.reason
        return
    if grade.override or all(q.points is not None for q in questions.values() if not q.written):
        if grade.override or any(each.override for each in questions.values()):
            grade.status, grade.reason = GradeStatus.GRADED, ""  # staff gave what grading could not
    if grade.status is not GradeStatus.GRADED:
        grade.pending.append(Pending(Reason.NO_SCORE, (grade.reason,)))
        return

    grade.earned = round(sum(each.points or 0.0 for each in questions.values()), _DIGITS)
    files_digest = grade.submission.files_digest if grade.submission else ""
    overrides = [grade.override] if grade.override else [q.override for q in questions.values()]
    if any(each and each.files_digest != files_digest for each in overrides):
        grade.pending.append(Pending(Reason.OLD_OVERRIDE))
    if grade.override:
        grade.total = float(grade.override.value or 0)
        return

    base = grade.max_points if percent_of == "maximum" else grade.earned
    grade.penalty = round(min(base * grade.late.percent / 100, grade.earned), _DIGITS)
    grade.total = round(grade.earned - grade.penalty, _DIGITS)
    for reason, written in (Reason.UNMARKED, True), (Reason.NEW_QUESTION, False):
        if names := tuple(name for name in grade.unmarked if questions[name].written == written):
            grade.pending.append(Pending(reason, names))
    if grade.late.unknown:
        grade.pending.append(grade.late.unknown)

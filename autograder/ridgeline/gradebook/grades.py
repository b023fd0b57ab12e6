"""Derives each student's grade on a set from runs, marks, decisions and the course's rules."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from msgspec.structs import replace

from ridgeline.course.policy import Policy, read_policy
from ridgeline.gradebook.best_attempt import (
    BestOf,
    Standing,
    contenders,
    decisions_for_earlier,
    is_moot,
)
from ridgeline.gradebook.decisions import (
    EVERYONE,
    Decision,
    DecisionKind,
    InForce,
    decision_history,
    in_force,
)
from ridgeline.gradebook.doubts import Doubts
from ridgeline.gradebook.flaws import Remedy, not_dropped, outdated_totals, remedies
from ridgeline.gradebook.groups import counted_submissions, groups_of
from ridgeline.gradebook.lateness import (
    Lateness,
    SlipDays,
    days_late,
    earlier_days_late,
    slip_order,
    with_penalty,
)
from ridgeline.gradebook.marking.marks import Marks, Work
from ridgeline.gradebook.marking.rubric import Rubric
from ridgeline.gradebook.pending import Pending, Reason
from ridgeline.gradebook.people.students import students
from ridgeline.gradebook.requests import requests_in
from ridgeline.gradebook.runs import QuestionScore, Summary, answers_in, load_summary
from ridgeline.gradebook.sets import QuestionRecord, graded_set
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import Submission, sheet_times
from ridgeline.gradebook.totals import (
    DIGITS,
    Grade,
    GradeStatus,
    QuestionGrade,
    add_up,
    hold,
    most_possible,
)

__all__ = [
    "Grade",
    "GradeStatus",
    "QuestionGrade",
    "graded_submissions",
    "grades",
    "slip_days",
    "written_grades",
]


def grades(
    book: Gradebook,
    set_name: str,
    *,
    written: bool = True,
    only: Collection[int] | None = None,
    runs: Mapping[int, int] | None = None,
) -> list[Grade]:
    """Everyone's grade on a set, or that of `only` some, in order of key.

    `written=False` leaves written questions out, as the course's own switch does.
    `runs` gives, by the id of a submission, a run to use in place of its own.
    """
    policy = read_policy(book.course)
    with book.transaction(write=False):
        on_set = _SetGrades(book, policy, set_name, written, runs or {})
        wanted = on_set.everyone.keys() if only is None else set(only)
        return [on_set.grade(id) for id in on_set.everyone if id in wanted]


def graded_submissions(book: Gradebook, set_name: str) -> dict[int, Submission]:
    """By student, the attempt that the grade is of: the best one, where the course counts that."""
    latest = counted_submissions(book, set_name)
    if not (latest and read_policy(book.course).counts_best(set_name)):
        return latest
    return {each.student.id: each.submission for each in grades(book, set_name) if each.submission}


def written_grades(
    book: Gradebook, set_name: str, counted: Mapping[int, Submission]
) -> tuple[dict[int, dict[str, QuestionGrade]], dict[str, Rubric]]:
    """By student, the written questions alone, of which one who is excused has none.

    Also gives each question's rubric.
    """
    with book.transaction(write=False):
        on_set = _SetGrades(book, read_policy(book.course), set_name, True, {})
        return {id: on_set.written(id, each) for id, each in counted.items()}, on_set.marks.rubrics


def slip_days(book: Gradebook, only: Collection[int] | None = None) -> dict[int, SlipDays]:
    """By student, for the term so far. It is empty if the course gives none."""
    policy = read_policy(book.course)
    if not policy.late.slip_days:
        return {}
    wanted, names = students(book) if only is None else only, slip_order(book, policy)
    if not names:
        return dict.fromkeys(wanted, SlipDays(0, policy.late.slip_days))
    last = _SetGrades(book, policy, names[-1], True, {})
    return {student: last.slip_days(student) for student in wanted}


class _SetGrades:
    """All that the grades on one set are derived from, read once."""

    def __init__(
        self, book: Gradebook, policy: Policy, name: str, written: bool, runs: Mapping[int, int]
    ) -> None:
        self._book, self._policy, self._name, self._runs = book, policy, name, runs
        self._graded, self._due = graded_set(book, name), policy.due(name)
        self.everyone, self._group_of = students(book, name), groups_of(book, name)
        self._latest, self._times = counted_submissions(book, name), sheet_times(book, name)
        history = decision_history(book, name)
        self._decisions = in_force(history)
        self._history: defaultdict[int, list[Decision]] = defaultdict(list)
        for each in history:
            self._history[each.student].append(each)
        written = written and policy.counts_written(name)
        kept = not_dropped(self._graded.questions, self._decisions[EVERYONE])
        self._questions = [each for each in kept if written or not each.written]
        self._credited = remedies(self._decisions[EVERYONE], Remedy.CREDIT)
        self._outdated_totals = outdated_totals(history)
        self.marks = Marks(book, self._graded, self._group_of)
        self._doubts = Doubts(book, name, self.everyone, self._group_of)
        self._spent: dict[int, SlipDays] = {}

    def grade(self, student: int) -> Grade:
        latest = self._latest.get(student)
        if latest and self._policy.counts_best(self._name):
            attempts = contenders(self._doubts.attempts(student), latest, self._decisions[student])
            if len(attempts) > 1:
                return self._best(student, attempts, latest)
        return self._on(student, latest, {})

    def written(self, student: int, submission: Submission) -> dict[str, QuestionGrade]:
        decisions = self._decisions_on(student, submission)
        if (DecisionKind.EXCUSAL, "") in decisions:
            return {}
        asked = [each for each in self._questions if each.written]
        return self._grade_questions(
            asked, student, submission, self._summary(submission), decisions
        )

    def _best(self, student: int, attempts: Mapping[int, Submission], latest: Submission) -> Grade:
        summaries = {each.files_digest: self._summary(each) for each in attempts.values()}
        suites_differ = len({each.exam_digest for each in attempts.values()}) > 1
        found, standings = {}, {}
        for number, each in attempts.items():
            summary = summaries[each.files_digest]
            if each is latest or summary.has_work or summary.status == GradeStatus.GRADER_FAULT:
                grade = found[number] = self._on(student, each, summaries)
                if each is not latest and grade.late.unknown and grade.late.days is None:
                    grade.pending = [why for why in grade.pending if why != grade.late.unknown]
                    grade.pending.append(Pending(Reason.ATTEMPT_LATE, (str(number),)))
                if grade.stale and suites_differ:
                    grade.pending.append(Pending(Reason.ATTEMPT_STALE, (str(number),)))
                most, days = most_possible(grade, self._policy.late.percent_of), grade.late.days
                earliness = -math.inf if days is None else -days
                standings[number] = Standing(most, grade.final, earliness, each is latest)
        number = max(standings, key=standings.__getitem__)
        best = found[number]
        so_far = max(
            (each.total for each in found.values() if each.total is not None), default=None
        )
        days_may_change = not best.final and any(
            each.late.days != best.late.days and standings[other].most >= (best.total or 0)
            for other, each in found.items()
        )
        best.best_of = BestOf(number, len(self._doubts.attempts(student)), so_far, days_may_change)
        best.beaten = _other_marked_answers(best, found.values())
        return best

    def _on(
        self, student: int, submission: Submission | None, rivals: Mapping[str, Summary]
    ) -> Grade:
        """The grade if this attempt counts. `rivals` has those that compete, by their files."""
        latest, decisions = self._latest.get(student), self._decisions_on(student, submission)
        summary = regrade = None
        late = Lateness()
        if submission and latest:
            summary, late = self._summary(submission), self._late(student, submission, decisions)
            last = decisions.get((DecisionKind.REGRADE, ""))
            regrade = last if last and last.files_digest == submission.files_digest else None
        grade = Grade(
            student=self.everyone[student],
            status=GradeStatus(summary.status) if summary else GradeStatus.MISSING,
            reason=summary.reason if summary else "Nothing was handed in.",
            submission=submission,
            group=self._group_of.get(student),
            questions=self._grade_questions(
                self._questions, student, submission, summary, decisions
            ),
            max_points=0.0,
            earned=None,
            late=late,
            penalty=0.0,
            total=None,
            override=decisions.get((DecisionKind.OVERRIDE, "")),
            regraded=regrade,
            pending=[],
            stale=submission is not None and submission.exam_digest != self._graded.exam,
            flaws=list(self._decisions[EVERYONE].values()),
            requests=requests_in(self._history[student]),
        )
        add_up(grade, decisions, self._policy.late.percent_of, latest)
        outdated = grade.override and student in self._outdated_totals
        if grade.total is not None and (outdated or _is_over_maximum(grade)):
            grade.pending.append(Pending(Reason.OTHER_MAXIMUM))
        if old := tuple(self._doubts.earlier_term.old_decisions(submission, decisions)):
            grade.pending.append(Pending(Reason.OLD_DECISION, old))
        if submission and summary and grade.total is not None and not grade.override:
            unsettled = self._doubts.unsettled(student, submission, summary, late, decisions)
            hold(grade, [d for d in unsettled if not is_moot(d, summary, rivals.get(d.subject))])
        return grade

    def _decisions_on(self, student: int, submission: Submission | None) -> InForce:
        latest, decisions = self._latest.get(student), self._decisions[student]
        if submission and latest and submission.id != latest.id:
            return decisions_for_earlier(submission, latest, decisions, self._history[student])
        return decisions

    def _grade_questions(
        self,
        questions: list[QuestionRecord],
        student: int,
        submission: Submission | None,
        summary: Summary | None,
        decisions: InForce,
    ) -> dict[str, QuestionGrade]:
        work = (
            Work(student, submission.files_digest, summary.answers)
            if submission and summary
            else None
        )
        scores = summary.scores if summary else {}
        found = {
            q.name: _written(self._book, q, work, self.marks)
            if q.written
            else _automatic(q, scores.get(q.name))
            for q in questions
        }
        for name in found.keys() & self._credited if submission else ():
            if (DecisionKind.OVERRIDE, name) not in decisions:
                found[name].points, found[name].credited = found[name].max_points, True
        for (kind, name), decision in decisions.items():
            if kind is DecisionKind.OVERRIDE and name in found:
                found[name].override, found[name].points = decision, float(decision.value or 0)
        return found

    def _summary(self, submission: Submission) -> Summary:
        return load_summary(self._book, self._runs.get(submission.id, submission.run))

    def _late(self, student: int, submission: Submission, decisions: InForce) -> Lateness:
        policy, rate = self._policy, self._policy.percent_per_day(self._name)
        latest = self._latest[student]
        time = self._times.get(student) or self._times.get(latest.student)  # a group's sender
        late = days_late(policy, self._due, latest, time, self._decisions[student])
        if submission is not latest:
            late = earlier_days_late(policy, self._due, submission, late, decisions)
        if not rate or late.days == 0:
            return late
        return with_penalty(late, submission, policy, rate, self._slip_days_before(student))

    def _slip_days_before(self, student: int) -> SlipDays:
        if self._previous:
            return self._previous.slip_days(student)
        return SlipDays(0, self._policy.late.slip_days)

    @cached_property
    def _previous(self) -> "_SetGrades | None":
        """The set that slip days go to just before this one."""
        names = slip_order(self._book, self._policy)
        if self._name not in names[1:]:
            return None
        return _SetGrades(self._book, self._policy, names[names.index(self._name) - 1], True, {})

    def slip_days(self, student: int) -> SlipDays:
        """Those spent up to and including this set."""
        if student not in self._spent:
            before, grade = self._slip_days_before(student), self.grade(student)
            days, best = grade.late.slip_days, grade.best_of
            is_open = before.left and (grade.late.days is None or (best and best.days_may_change))
            open_set = self._name if is_open else before.open_set
            self._spent[student] = SlipDays(before.used + days, before.left - days, open_set)
        return self._spent[student]


def _is_over_maximum(grade: Grade) -> bool:
    """No override is saved so, but the points may have been lowered since."""
    if grade.override:
        return (grade.total or 0) > grade.max_points
    return any(q.override and (q.points or 0) > q.max_points for q in grade.questions.values())


def _other_marked_answers(best: Grade, attempts: Iterable[Grade]) -> list[Grade]:
    """A mark that made an attempt lose may be a slip or half made, so markers still see it."""
    seen, found = {(name, q.answer_group) for name, q in best.questions.items()}, []
    for grade in attempts:
        marked = {
            n: q for n, q in grade.questions.items() if q.mark and (n, q.answer_group) not in seen
        }
        if marked:
            seen.update((name, q.answer_group) for name, q in marked.items())
            found.append(replace(grade, questions=marked))
    return found


def _automatic(question: QuestionRecord, score: QuestionScore | None) -> QuestionGrade:
    """A run from before the points were changed keeps its share, so a class has one maximum."""
    points = score.points if score else None
    if score and points and score.max_points != question.points:
        points = round(points * question.points / score.max_points, DIGITS)
    return QuestionGrade(points, question.points, score=score)


def _written(
    book: Gradebook, question: QuestionRecord, work: Work | None, marks: Marks
) -> QuestionGrade:
    grade, name = QuestionGrade(None, question.points, written=True), question.name
    if work is None:
        return grade
    grade.answer, grade.answer_group = work.answers.get(name), marks.answer_group(work, name)
    earlier = None
    if not (marks.has_one_run(work.student) or marks.log.versions(name, grade.answer_group)):
        earlier = marks.earlier_mark(work.student, name)
    if earlier and earlier[1] == work.files_digest:
        grade.answer_group = _marked_group(book, work, name, marks) or grade.answer_group
    grade.mark = marks.mark(name, grade.answer_group)
    is_blank = grade.answer and grade.answer.blank
    if grade.mark:
        grade.points = grade.mark.points
    elif is_blank and not marks.rubrics[name].standing(grade.answer_group).hold:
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

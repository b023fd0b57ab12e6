"""Records every attempt in a download, and decides which of a student's counts from now on."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from ridgeline.checker.exam.model import Exam
from ridgeline.checker.exam.results import Status
from ridgeline.course.policy import read_policy
from ridgeline.gradebook import submissions
from ridgeline.gradebook.decisions import (
    Decision,
    DecisionKind,
    add_decision,
    decision_history,
    keep_days_late,
)
from ridgeline.gradebook.earlier_term import due_day
from ridgeline.gradebook.groups import set_group
from ridgeline.gradebook.lateness import may_be_late
from ridgeline.gradebook.people.matching import moodle_groups, student_of
from ridgeline.gradebook.runs import SavedRun, Summary, load_summary
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import Origin, Submission
from ridgeline.intake.attempts import Attempt
from ridgeline.intake.unpack import may_hold_work
from ridgeline.platforms import Platform


@dataclass
class Recorded:
    rows: list[tuple[str, int]] = field(default_factory=list)  # label and student
    notes: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)  # by a changed suite, before any export
    held: list[str] = field(default_factory=list)  # exported, so left for `regrade`
    faults: list[str] = field(default_factory=list)  # where an exported grade still stands
    replaced: int = 0  # earlier submissions


def record(
    book: Gradebook, exam: Exam, attempts: Sequence[Attempt], saved: Sequence[SavedRun]
) -> Recorded:
    """Each student's attempts come oldest first."""
    groups = moodle_groups(book, exam.name)
    by_student: defaultdict[int, list[tuple[Attempt, SavedRun]]] = defaultdict(list)
    for pair in zip(attempts, saved):
        by_student[student_of(book, exam.name, pair[0], groups)].append(pair)
    recorder = _Recorder(book, exam, {id: own[-1][0].group for id, own in by_student.items()})
    for student, own in by_student.items():
        recorder.add(student, own)
    recorder.recorded.rows.sort()
    return recorder.recorded


class _Recorder:
    def __init__(self, book: Gradebook, exam: Exam, groups: Mapping[int, str | None]) -> None:
        self._book, self._exam, self.recorded = book, exam, Recorded()
        self._counts_best = read_policy(book.course).counts_best(exam.name)
        self._before = submissions.current_submissions(book, exam.name)
        self._regrouped = _regrouped(self._before, groups)
        self._due = due_day(book, exam.name)
        self._decisions: defaultdict[int, list[Decision]] = defaultdict(list)
        for each in decision_history(book, exam.name):
            self._decisions[each.student].append(each)

    def add(self, student: int, own: Sequence[tuple[Attempt, SavedRun]]) -> None:
        book, name = self._book, self._exam.name
        known = submissions.submissions_of(book, student, name)
        kept = [(attempt, self._keep(student, attempt, saved)) for attempt, saved in own]
        before = self._before.get(student)
        counts = submissions.submission(book, before.id) if before else kept[0][1]
        for _, each in kept:
            if each.id != counts.id and self._displaces(each, counts, known):
                counts = each
        for attempt, each in kept:
            if each.id == counts.id and attempt.platform.facts.download_has_groups:
                if student in self._regrouped:  # or else what staff have said since stands
                    set_group(book, name, [student], attempt.group)
        if not before or counts.id != before.id:
            self._replace(before, counts, is_new=all(counts.id != each.id for each in known))
        if (last := kept[-1][1]).id != counts.id:
            self.recorded.notes.append(f"{kept[-1][0].label}: {self._why_not(last, counts)}")
        labels = {attempt.label for attempt, _ in own}
        self.recorded.rows += [(label, student) for label in labels]

    def _keep(self, student: int, attempt: Attempt, saved: SavedRun) -> Submission:
        """The attempt's row, which is added unless an earlier download had it."""
        book, exam, origin = self._book, self._exam, replace(_origin(attempt), due=self._due)
        current = self._before.get(student)
        for each in reversed(submissions.submissions_of(book, student, exam.name)):
            if each.origin.is_later_than(origin) or origin.is_later_than(each.origin):
                continue
            if each.files_digest == saved.files_digest:
                origin = replace(origin, due=each.origin.due)
                submissions.correct_origin(book, each.id, _as_late_as(origin, each))
                if each.exported or (current and each.id == current.id):
                    _same_files(book, exam, attempt.label, each, saved.run, self.recorded)
                else:
                    submissions.count_run(book, each.id, saved.run, exam.digest)
                return submissions.submission(book, each.id)
            if each.files_digest == saved.code_digest and not each.origin.documents_kept:
                if each.origin.names == origin.names:
                    return each
        origin = _as_late_as(origin, current)
        if current and current.files_digest == saved.files_digest:  # handed in again, unchanged
            copy = submissions.add_copy(book, exam.name, replace(current, origin=origin))
            _same_files(book, exam, attempt.label, copy, saved.run, self.recorded)
            return submissions.submission(book, copy.id)
        return submissions.add_submission(book, exam.name, student, saved, origin, exam.digest)

    def _displaces(self, new: Submission, counts: Submission, known: Sequence[Submission]) -> bool:
        """`known` has the attempts that were on record before this download."""
        is_old = any(e.id == new.id or e.origin.is_later_than(new.origin) for e in known)
        if self._is_settled(counts) and (is_old or _has_files(known, new)):
            return False
        if self._has_work(new) != self._has_work(counts):
            return self._has_work(new)
        was_mended = is_old and _is_plain(counts) and not _is_plain(new)
        return not was_mended and not counts.origin.is_later_than(new.origin)

    def _is_settled(self, counts: Submission) -> bool:
        kinds = DecisionKind.ACCEPTANCE, DecisionKind.CHOICE
        decisions = self._decisions[counts.student]
        return any(e.kind in kinds and e.files_digest == counts.files_digest for e in decisions)

    def _has_work(self, submission: Submission) -> bool:
        return load_summary(self._book, submission.run).has_work

    def _replace(self, before: Submission | None, counts: Submission, *, is_new: bool) -> None:
        book, name, origin = self._book, self._exam.name, counts.origin
        submissions.make_current(book, name, counts)
        if before is None or before.files_digest == counts.files_digest:
            return
        self.recorded.replaced += 1
        is_timed = origin.submitted or origin.late or may_be_late(origin)
        if has_own_time := is_timed and not _is_plain(counts):  # a sheet's may be the old files'
            submissions.forget_sheet_time(book, name, counts.student)
        as_late = is_new and not has_own_time
        keep_days_late(
            book, name, self._decisions[counts.student], counts.files_digest, as_late=as_late
        )

    def _why_not(self, passed: Submission, counts: Submission) -> str:
        names = ", ".join(counts.origin.names[:3])
        if self._counts_best and not self._is_settled(counts):
            return f"the gradebook also holds {names}, and the best attempt counts."
        if counts.origin.is_later_than(passed.origin):
            return f"the gradebook holds a later attempt, {names}, which counts."
        if self._is_settled(counts):
            return f"{names} still counts, as was settled in `ridgeline review`."
        if self._has_work(passed) or (_is_plain(counts) and not _is_plain(passed)):
            return f"{names} was graded in place of these files, and still counts."
        return f"the last attempt has no work to grade, so {names} counts."


def _regrouped(before: Mapping[int, Submission], groups: Mapping[int, str | None]) -> set[int]:
    """Those whom a download puts with other partners than they last handed in with."""
    then: defaultdict[object, set[int]] = defaultdict(set)
    now: defaultdict[object, set[int]] = defaultdict(set)
    for student, each in before.items():
        then[each.attempt].add(student)
    for student, group in groups.items():
        now[group or student].add(student)
    return {
        student
        for members in now.values()
        for student in members
        if members != (then[before[student].attempt] if student in before else {student})
    }


def _has_files(among: Sequence[Submission], submission: Submission) -> bool:
    return any(each.files_digest == submission.files_digest for each in among)


def _is_plain(submission: Submission) -> bool:
    return submission.origin.platform is Platform.PLAIN


def _origin(attempt: Attempt) -> Origin:
    def unlikely(path: str) -> tuple[bool, bool, str]:
        return not path.lower().endswith(".ipynb"), not may_hold_work(path), path

    names = tuple(sorted((entry.path for _, entry in attempt.files), key=unlikely)[:20])
    stamps = attempt.submitted, attempt.late, attempt.order
    origin = Origin(attempt.platform, names, *stamps, attempt.label, documents_kept=True)
    return replace(origin, time_damaged=attempt.time_damaged)


def _as_late_as(origin: Origin, mended: Submission | None) -> Origin:
    """A plainly named file is as late as the one that it mends."""
    if mended is None or origin.platform is not Platform.PLAIN:
        return origin
    late = origin.late or mended.origin.late
    unknown = not mended.origin.submitted and may_be_late(mended.origin)
    return replace(origin, submitted=mended.origin.submitted, late=late, time_damaged=unknown)


def _same_files(
    book: Gradebook, exam: Exam, label: str, current: Submission, run: int, recorded: Recorded
) -> None:
    if run == current.run and current.exam_digest == exam.digest:
        return
    before, after = load_summary(book, current.run), load_summary(book, run)
    if before.status is Status.GRADER_FAULT or _marks(before) == _marks(after):
        submissions.count_run(book, current.id, run, exam.digest, current.prior_run)
    elif current.exam_digest == exam.digest:
        pass  # `regrade --never-lower` chose the earlier run
    elif not current.exported:
        submissions.count_run(book, current.id, run, exam.digest, current.prior_run or current.run)
        recorded.changed.append(f"{label}: {_score(before)} → {_score(after)}")
        note_regrade(book, exam.name, current, f"{_score(before)} → {_score(after)}", "", "grade")
    elif after.status is Status.GRADER_FAULT:
        recorded.faults.append(f"{label}: {after.reason}")
    else:
        recorded.held.append(f"{label}: {_score(before)} would become {_score(after)}")


def note_regrade(
    book: Gradebook, set_name: str, submission: Submission, change: str, reason: str, author: str
) -> None:
    student, files = submission.student, submission.files_digest
    decision = Decision(DecisionKind.REGRADE, change, reason, author, "", student, files)
    add_decision(book, set_name, decision)


def _marks(summary: Summary) -> object:
    """As shares, since new points apply to the whole class whichever run counts."""
    scores = summary.scores.items()
    return summary.status, {n: s.points and round(s.points / s.max_points, 6) for n, s in scores}


def _score(summary: Summary) -> str:
    return summary.status.value if summary.points is None else f"{summary.points:g}"

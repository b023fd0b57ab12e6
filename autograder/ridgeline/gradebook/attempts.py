"""Decides, for each graded attempt, what counts in the gradebook from now on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from ridgeline.checker.exam.model import Exam
from ridgeline.checker.exam.results import Status
from ridgeline.gradebook import submissions
from ridgeline.gradebook.decisions import Decision, DecisionKind, add_decision
from ridgeline.gradebook.groups import set_group
from ridgeline.gradebook.people.matching import moodle_groups, student_of
from ridgeline.gradebook.runs import SavedRun, Summary, load_summary
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import Origin, Submission
from ridgeline.intake.attempts import Attempt
from ridgeline.intake.unpack import may_hold_work
from ridgeline.platforms import Platform


@dataclass
class Recorded:
    rows: list[tuple[str, int, int]] = field(default_factory=list)  # label, student, submission
    notes: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)  # by a changed suite, before any export
    held: list[str] = field(default_factory=list)  # exported, so left for `regrade`
    faults: list[str] = field(default_factory=list)  # where an exported grade still stands
    replaced: int = 0  # earlier submissions


def record(
    book: Gradebook, exam: Exam, attempts: Sequence[Attempt], saved: Sequence[SavedRun]
) -> Recorded:
    recorded = Recorded()
    current = submissions.current_submissions(book, exam.name)
    groups = moodle_groups(book, exam.name)
    by_student: defaultdict[int, list[tuple[Attempt, SavedRun]]] = defaultdict(list)
    for pair in zip(attempts, saved):
        by_student[student_of(book, exam.name, pair[0], groups)].append(pair)
    for student, own in by_student.items():
        attempt, result = _choose(own, current.get(student), recorded)
        submission = _record_one(
            book, exam, student, attempt, result, current.get(student), recorded
        )
        recorded.rows += [(each.label, student, submission) for each, _ in own]
    recorded.rows.sort()
    return recorded


def _origin(attempt: Attempt) -> Origin:
    def unlikely(path: str) -> tuple[bool, bool, str]:
        return not path.lower().endswith(".ipynb"), not may_hold_work(path), path

    names = tuple(sorted((entry.path for _, entry in attempt.files), key=unlikely)[:20])
    return Origin(
        attempt.platform, names, attempt.submitted, attempt.late, attempt.order, attempt.label
    )


def _choose(
    own: list[tuple[Attempt, SavedRun]], current: Submission | None, recorded: Recorded
) -> tuple[Attempt, SavedRun]:
    """Linked records may each have files in one download."""
    chosen = next(
        (pair for pair in own if current and pair[1].files_digest == current.files_digest), own[0]
    )
    if len(own) > 1:
        for pair in own:
            if _origin(pair[0]).is_later_than(_origin(chosen[0])):
                chosen = pair
        recorded.notes.append(
            f"{' and '.join(each.label for each, _ in own)} are one student, and "
            f"{chosen[0].label} counts. If the other should, grade it by itself."
        )
    return chosen


def _record_one(
    book: Gradebook,
    exam: Exam,
    student: int,
    attempt: Attempt,
    saved: SavedRun,
    current: Submission | None,
    recorded: Recorded,
) -> int:
    origin = _origin(attempt)
    if (
        current and origin.platform is Platform.PLAIN
    ):  # a mended file is as late as the one it mends
        origin = replace(origin, submitted=current.origin.submitted, late=current.origin.late)
    elif current and _was_mended(book, exam.name, current, saved.files_digest, origin):
        recorded.notes.append(
            f"{attempt.label}: {', '.join(current.origin.names)} was graded in place of these "
            "files, and still counts."
        )
        return current.id
    older = current is not None and current.origin.is_later_than(origin)
    if current and older and origin.submitted:
        recorded.notes.append(
            f"{attempt.label}: the gradebook holds a later attempt ({current.origin.submitted}), "
            f"which counts in place of this one ({origin.submitted})."
        )
        return current.id
    if attempt.platform.facts.download_has_groups:
        set_group(book, exam.name, [student], attempt.group)
    if current and current.files_digest == saved.files_digest:
        if origin != current.origin:
            submissions.correct_origin(book, current.id, origin)
        _same_files(book, exam, attempt.label, current, saved.run, recorded)
        return current.id
    if older:
        recorded.notes.append(
            f"{attempt.label}: these files now count, but were uploaded before those graded last. "
            "If this download is an old one, grade the newest again."
        )
    if current and attempt.platform.facts.has_worksheet:  # its time may be the old files'
        submissions.forget_sheet_time(book, exam.name, student)
    recorded.replaced += current is not None
    return submissions.add_submission(
        book, exam.name, student, saved.files_digest, origin, saved.run, exam.digest
    )


def _was_mended(
    book: Gradebook, set_name: str, current: Submission, files_digest: str, origin: Origin
) -> bool:
    """Whether staff have already put a file of their own in place of this very attempt."""
    return current.origin.platform is Platform.PLAIN and any(
        (each.files_digest, each.origin) == (files_digest, origin)
        for each in submissions.submissions_of(book, current.student, set_name)
    )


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
    return summary.status, {name: (s.points, s.max_points) for name, s in summary.scores.items()}


def _score(summary: Summary) -> str:
    if summary.status is not Status.GRADED:
        return summary.status.value
    return f"{sum(each.points or 0 for each in summary.scores.values()):g}"

"""Grades the stored files on the suite as it is now, and shows or applies the difference."""

from dataclasses import dataclass

from msgspec.structs import replace

from ridgeline.checker.exam.model import Exam
from ridgeline.course.paths import ProblemSet
from ridgeline.freeze.load import load_exam
from ridgeline.gradebook.attempts import note_regrade
from ridgeline.gradebook.grades import Grade, GradeStatus, grades
from ridgeline.gradebook.groups import counted_submissions
from ridgeline.gradebook.runs import load_summary
from ridgeline.gradebook.sets import graded_set, save_set
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import Submission, count_run, current_submissions
from ridgeline.workflows.grade_all import CachedGrader, Options, grade_all
from ridgeline.workflows.transactions import changing, viewing


@dataclass(frozen=True)
class Change:
    before: Grade
    after: Grade  # on the suite as it is now, or on the run that never-lower goes back to
    kept: bool  # never-lower leaves `before` in place

    @property
    def questions(self) -> dict[str, tuple[float | None, float | None]]:
        """Points before and after, where they differ."""
        old, new = (
            {n: q.points for n, q in s.questions.items()} for s in (self.before, self.after)
        )
        return {n: (old.get(n), new.get(n)) for n in old | new if old.get(n) != new.get(n)}


@dataclass(frozen=True)
class Regraded:
    count: int
    changes: list[Change]
    faults: list[str]  # these keep the grade that they had


def regrade(
    problem_set: ProblemSet, options: Options, *, apply: bool, never_lower: bool, author: str
) -> Regraded:
    course, name = problem_set.course, problem_set.name
    with viewing(course) as book:
        graded_set(book, name)
        digests = sorted({each.files_digest for each in current_submissions(book, name).values()})
    exam = load_exam(problem_set)
    saved = grade_all(course, CachedGrader(course).stored, digests, exam, [], options)
    runs = {files_digest: each.run for files_digest, each in zip(digests, saved)}
    with changing(course, name) as book:
        regraded = _count_new_runs(book, exam, runs, never_lower, author)
        if not apply:  # a preview is the real thing, undone
            book.db.rollback()
    return regraded


def _count_new_runs(
    book: Gradebook, exam: Exam, runs: dict[str, int], never_lower: bool, author: str
) -> Regraded:
    counted = {
        s: each
        for s, each in counted_submissions(book, exam.name).items()
        if each.files_digest in runs
    }

    def on(chosen: dict[int, Submission]) -> dict[int, Grade]:
        found = grades(book, exam.name, only=chosen, instead=chosen)
        return {each.student.id: each for each in found}

    before = on(counted)
    save_set(book, exam)
    after = on({s: replace(each, run=runs[each.files_digest]) for s, each in counted.items()})
    prior = on({s: replace(e, run=e.prior_run) for s, e in counted.items() if e.prior_run})
    changes, faults, held = [], [], set[int]()
    for student, old in before.items():
        submission, new = counted[student], after[student]
        summary = load_summary(book, runs[submission.files_digest])
        if summary.status == GradeStatus.GRADER_FAULT:
            faults.append(f"{old.student.key}: {summary.reason}")
            continue
        # An earlier never-lower stands until the suite changes again.
        if submission.exam_digest == exam.digest and _worth(book, old) > _worth(book, new):
            new = old
        if never_lower:
            new = max([new, prior.get(student, new)], key=lambda each: _worth(book, each))
        change = Change(old, new, never_lower and _worth(book, old) > _worth(book, new))
        winner = (old if change.kept else new).submission
        assert winner is not None
        if submission.id not in held:  # for another member of the group
            count_run(book, submission.id, winner.run, exam.digest)
        held |= {submission.id} if change.kept else set()
        if change.questions or (old.total, old.status) != (new.total, new.status):
            changes.append(change)
            reason = "the higher grade was kept" if change.kept else ""
            text = f"{grade_text(old)} → {grade_text(new)}"
            note_regrade(
                book, exam.name, replace(submission, student=student), text, reason, author
            )
    return Regraded(len(before), changes, faults)


def _worth(book: Gradebook, grade: Grade) -> tuple[float, float]:
    """The grade; and the run's own points, for where an override or an excusal hides them."""
    assert grade.submission is not None
    scores = load_summary(book, grade.submission.run).scores.values()
    own = round(sum(each.points or 0 for each in scores), 6) if scores else -1
    return -1 if grade.total is None else grade.total, own


def grade_text(grade: Grade) -> str:
    return grade.status.value if grade.total is None else f"{grade.total:g}"

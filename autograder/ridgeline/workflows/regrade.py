"""Grades the stored files on the suite as it is now, and shows or applies the difference."""

from collections import defaultdict
from dataclasses import dataclass

from msgspec.structs import replace

from ridgeline.checker.exam.model import Exam
from ridgeline.checker.exam.results import Status
from ridgeline.course.paths import ProblemSet
from ridgeline.course.policy import read_policy
from ridgeline.freeze.load import load_exam
from ridgeline.gradebook.attempts import note_regrade
from ridgeline.gradebook.grades import Grade, grades
from ridgeline.gradebook.groups import counted_submissions
from ridgeline.gradebook.people.students import students
from ridgeline.gradebook.runs import load_summary, with_new_questions
from ridgeline.gradebook.sets import graded_set, save_set
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import Submission, all_submissions, count_run
from ridgeline.workflows.grade_all import CachedGrader, Options, grade_all
from ridgeline.workflows.transactions import changing, viewing


@dataclass(frozen=True)
class Change:
    before: Grade
    after: Grade  # on the suite as it is now, or on the run that never-lower goes back to
    kept: bool  # never-lower leaves `before` in place

    @property
    def gain(self) -> float:
        before, after = self.before.total, self.after.total
        return (-1 if after is None else after) - (-1 if before is None else before)

    @property
    def loses(self) -> bool:
        return not self.kept and self.gain < 0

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
        digests = sorted({each.files_digest for each in _may_count(book, name)})
    exam = load_exam(problem_set)
    saved = grade_all(course, CachedGrader(course).stored, digests, exam, [], options)
    runs = {files_digest: each.run for files_digest, each in zip(digests, saved)}
    with changing(course, "regrade", name) as book:
        regraded = _count_new_runs(book, exam, runs, never_lower, author)
        if not apply:  # a preview is the real thing, undone
            book.db.rollback()
    return regraded


def _may_count(book: Gradebook, set_name: str) -> list[Submission]:
    if read_policy(book.course).counts_best(set_name):
        return list(all_submissions(book, set_name).values())
    return list({each.id: each for each in counted_submissions(book, set_name).values()}.values())


def _count_new_runs(
    book: Gradebook, exam: Exam, runs: dict[str, int], never_lower: bool, author: str
) -> Regraded:
    def on(chosen: dict[int, int]) -> dict[int, Grade]:
        found = grades(book, exam.name, runs=chosen)
        return {each.student.id: each for each in found if each.submission}

    before, everyone = on({}), students(book)
    save_set(book, exam)  # new points and rubrics hold for everyone, whichever run counts
    newest, faults, settled = {}, {}, defaultdict(list)
    for grade in before.values():
        assert grade.submission is not None
        settled[grade.submission.id].append(_settled(grade))
    for each in (each for each in _may_count(book, exam.name) if each.files_digest in runs):
        new = runs[each.files_digest]
        if (summary := load_summary(book, new)).status is Status.GRADER_FAULT:
            faults[each.id] = f"{everyone[each.student].key}: {summary.reason}"
            continue
        # An earlier never-lower stands until the suite changes again.
        stands = each.exam_digest == exam.digest
        older = [each.run] * (never_lower or stands) + [each.prior_run] * never_lower
        candidates = [new, *(with_new_questions(book, run, new) for run in older if run)]
        best = _best_run(book, exam, candidates, each.run, settled[each.id])
        count_run(book, each.id, best, exam.digest)
        if best != new and not stands:
            newest[each.id] = new
    changes, unprotected = [], on(newest)
    for student, after in on({}).items():
        old = before[student]
        assert after.submission is not None
        if after.submission.id in faults:
            continue
        kept = after.submission.id in newest and after.total == old.total
        change = Change(old, unprotected[student] if kept else after, kept)
        if change.questions or (old.total, old.status) != (change.after.total, change.after.status):
            changes.append(change)
            text = f"{grade_text(old)} → {grade_text(change.after)}"
            reason = "the higher grade was kept" if kept else ""
            note_regrade(
                book, exam.name, replace(after.submission, student=student), text, reason, author
            )
    return Regraded(len(before), changes, list(faults.values()))


def _settled(grade: Grade) -> set[str]:
    """The questions on which no run changes this grade: dropped, credited or overridden."""
    overridden = (name for name, each in grade.questions.items() if each.override)
    return {*overridden, *(each.question for each in grade.flaws)}


def _best_run(
    book: Gradebook, exam: Exam, runs: list[int], current: int, settled: list[set[str]]
) -> int:
    """The best for whoever gains least. `settled` has an entry for each who shares the work."""

    def rank(run: int) -> tuple[float, float]:
        gains = (_worth(book, exam, run, own) - _worth(book, exam, current, own) for own in settled)
        return min(gains, default=0), _worth(book, exam, run, set())

    return max(runs, key=rank) if len(set(runs)) > 1 else runs[0]


def _worth(book: Gradebook, exam: Exam, run: int, without: set[str]) -> float:
    """The run's automatic points, as the questions are weighted now."""
    scores, points = load_summary(book, run).scores, exam.automatic_points
    earned = [
        (each.points or 0) * points[name] / each.max_points
        for name, each in scores.items()
        if name in points and name not in without and each.max_points
    ]
    return round(sum(earned), 6) if scores else -1


def grade_text(grade: Grade) -> str:
    return grade.status.value if grade.total is None else f"{grade.total:g}"

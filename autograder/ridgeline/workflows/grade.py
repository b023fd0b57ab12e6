"""`grade`: takes a download through intake and the graders, into the gradebook."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ridgeline.common.errors import UserError
from ridgeline.course.git import keep_out_of_git
from ridgeline.course.paths import ProblemSet
from ridgeline.freeze.load import load_exam
from ridgeline.gradebook.attempts import Recorded, record
from ridgeline.gradebook.folders import folder_rows, folders_of
from ridgeline.gradebook.grades import Grade, GradeStatus, grades
from ridgeline.gradebook.people.ids import logins
from ridgeline.gradebook.people.matching import join_to_roster
from ridgeline.gradebook.runs import SavedRun, load_summary
from ridgeline.gradebook.sets import graded_sets, save_set
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import all_submissions, current_submissions
from ridgeline.intake.download import Context, Download, read_download
from ridgeline.reports.folder import assign_folder, prepare_folder
from ridgeline.workflows.grade_all import CachedGrader, Options, grade_all
from ridgeline.workflows.transactions import changing, viewing


@dataclass(frozen=True)
class Graded:
    download: Download
    recorded: Recorded
    rows: list[tuple[str, Grade]]  # by label: the folder's students, or else the download's
    everyone: list[Grade]
    fresh: int  # how many were graded just now; the rest were on record
    removed_pages: int  # of students who are not in this download
    new_rubrics: list[str]  # by question
    new_points: list[str]  # the other questions that are new, gone, or worth other points

    @property
    def faulted(self) -> bool:
        faults = (each for _, each in self.rows if each.status is GradeStatus.GRADER_FAULT)
        return bool(self.recorded.faults or any(faults))


def grade(problem_set: ProblemSet, path: Path, out: Path | None, options: Options) -> Graded:
    """With no `out`, the grades go to the gradebook alone."""
    course, name = problem_set.course, problem_set.name
    with viewing(course) as book:
        context = Context(name, {"check.py", *problem_set.public_files()}, logins(book), out)
    download = read_download(path, context)
    keep_out_of_git(course, path)
    exam = load_exam(problem_set)
    if out:
        prepare_folder(out)
    task = CachedGrader(course, download.files).attempt
    attempts = [each for last in download.attempts for each in (*last.others, last)]
    saved = grade_all(course, task, attempts, exam, [path, out or path], options)
    latest = {attempt.label: run for attempt, run in zip(attempts, saved)}.values()
    with changing(course, f"grade {name}") as book:
        _refuse_other_work(book, name, path, list(latest))
        old_points, new_rubrics = _points(book, name), save_set(book, exam)
        moved = {each for each, _ in old_points ^ _points(book, name)} if old_points else set()
        is_ours = out and out.resolve() in map(Path.resolve, folders_of(book, name))
        recorded = record(book, exam, attempts, saved)
        removed, current = 0, current_submissions(book, name)
        if out:
            shown = [(row.label, row.student) for row in folder_rows(book, out) if is_ours]
            # One file, from a student whom the folder has, leaves the rest of the class in it.
            one_file = path.is_file() and path.suffix.lower() != ".zip"
            mends = one_file and recorded.rows[0][1] in dict(shown).values()
            removed = assign_folder(book, name, out, shown if mends else recorded.rows)
        join_to_roster(book)
        if out:
            owners = [(each.label, each.student) for each in folder_rows(book, out)]
        else:  # the roster's students may have taken over some of the submissions
            joined = all_submissions(book, name)
            owners = [(label, joined[current[id].id].student) for label, id in recorded.rows]
        everyone = {each.student.id: each for each in grades(book, name)}
        rows = [(label, everyone[student]) for label, student in owners]
    fresh = len({attempt.label for attempt, run in zip(attempts, saved) if run.fresh})
    changes = new_rubrics, sorted(moved.difference(new_rubrics))
    return Graded(download, recorded, rows, list(everyone.values()), fresh, removed, *changes)


def _points(book: Gradebook, name: str) -> set[tuple[str, float]]:
    graded = graded_sets(book).get(name)
    return {(each.name, each.points) for each in graded.questions} if graded else set()


def _refuse_other_work(book: Gradebook, name: str, path: Path, saved: Sequence[SavedRun]) -> None:
    """One student may hand in the wrong file. When most have, it is the wrong download."""
    summaries = [load_summary(book, each.run) for each in saved]
    others = Counter(each.other_work for each in summaries if each.other_work is not None)
    if others.total() > max(sum(bool(each.scores) for each in summaries), 1):
        ((other, _),) = others.most_common(1)
        raise UserError(
            f"{others.total()} of the {len(saved)} submissions in {path} are not work on {name}"
            f"{f', but on {other}' if other else ''}. No grade was changed. "
            "Check the set's name and the download."
        )

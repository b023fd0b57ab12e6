"""`grade`: takes a download through intake and the graders, into the gradebook."""

from dataclasses import dataclass
from pathlib import Path

from ridgeline.course.git import keep_out_of_git
from ridgeline.course.paths import ProblemSet
from ridgeline.freeze.load import load_exam
from ridgeline.gradebook.attempts import Recorded, record
from ridgeline.gradebook.folders import folder_rows
from ridgeline.gradebook.grades import Grade, GradeStatus, grades
from ridgeline.gradebook.people.ids import logins
from ridgeline.gradebook.people.matching import join_to_roster
from ridgeline.gradebook.sets import save_set
from ridgeline.intake.download import Context, Download, read_download
from ridgeline.reports.folder import assign_folder, prepare_folder
from ridgeline.workflows.grade_all import CachedGrader, Options, grade_all
from ridgeline.workflows.transactions import changing, viewing


@dataclass(frozen=True)
class Graded:
    download: Download
    recorded: Recorded
    rows: list[tuple[str, Grade]]  # this download's students, by label
    everyone: list[Grade]
    fresh: int  # how many were graded just now; the rest were on record
    removed_pages: int  # of students who are not in this download

    @property
    def faulted(self) -> bool:
        faults = (each for _, each in self.rows if each.status is GradeStatus.GRADER_FAULT)
        return bool(self.recorded.faults or any(faults))


def grade(problem_set: ProblemSet, path: Path, out: Path, options: Options) -> Graded:
    course, name = problem_set.course, problem_set.name
    with viewing(course) as book:
        context = Context(name, {"check.py", *problem_set.public_files()}, logins(book), out)
    download = read_download(path, context)
    keep_out_of_git(course, path)
    exam = load_exam(problem_set)
    prepare_folder(out)
    task = CachedGrader(course, download.files).attempt
    saved = grade_all(course, task, download.attempts, exam, [path, out], options)
    with changing(course, f"grade {name}") as book:
        save_set(book, exam)
        recorded = record(book, exam, download.attempts, saved)
        removed = assign_folder(book, name, out, recorded.rows)
        join_to_roster(book)
        everyone = {each.student.id: each for each in grades(book, name)}
        rows = [(each.label, everyone[each.student]) for each in folder_rows(book, out)]
    fresh = sum(each.fresh for each in saved)
    return Graded(download, recorded, rows, list(everyone.values()), fresh, removed)

"""`ridgeline grade`, as a function."""

from dataclasses import dataclass
from pathlib import Path

from ridgeline.course.paths import ProblemSet
from ridgeline.course.policy import read_policy
from ridgeline.freeze.load import load_exam
from ridgeline.gradebook.attempts import Recorded, record
from ridgeline.gradebook.grades import Grade, GradeStatus, grades
from ridgeline.gradebook.people.matching import join_to_roster
from ridgeline.gradebook.sets import save_set
from ridgeline.gradebook.store import open_gradebook
from ridgeline.intake.download import Context, Download, read_download
from ridgeline.reports import folder
from ridgeline.workflows.grade_all import CachedGrader, Options, grade_all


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


def grade_download(problem_set: ProblemSet, path: Path, out: Path, options: Options) -> Graded:
    course, name = problem_set.course, problem_set.name
    read_policy(course)  # a mistake in it should show before the work, not after
    with folder.open_up_to_date(course) as book:
        logins = {value for (value,) in book.db.execute("SELECT value FROM ids WHERE kind='login'")}
    handouts = {"check.py", *problem_set.public_files()}
    download = read_download(path, Context(name, handouts, logins, out))
    exam = load_exam(problem_set)
    folder.prepare_folder(out)
    task = CachedGrader(course, download.files).attempt
    judged = grade_all(course, task, download.attempts, exam, [path, out], options)

    with open_gradebook(course) as book:
        with book.transaction():
            save_set(book, exam)
            recorded = record(book, exam, download.attempts, judged)
            removed = folder.assign_folder(book, name, out, recorded.rows)
            join_to_roster(book)
        rows = folder.write_folder(book, name, out)
        folder.refresh_other_sets(book, name, [each.student.id for _, each in rows])
        everyone = grades(book, name)
    return Graded(download, recorded, rows, everyone, sum(each.fresh for each in judged), removed)

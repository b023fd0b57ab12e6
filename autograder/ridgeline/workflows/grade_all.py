"""Reads and grades submissions in the graders' processes, and saves each run as it finishes."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from ridgeline.batch.grader import Grader
from ridgeline.batch.pool import run_batch
from ridgeline.checker.exam.model import Exam
from ridgeline.checker.exam.results import Result, Status
from ridgeline.checker.notebook.read import Notebook
from ridgeline.checker.notebook.written import find_written
from ridgeline.common.errors import Unreadable
from ridgeline.common.text import clipped
from ridgeline.course.paths import Course
from ridgeline.gradebook import runs
from ridgeline.gradebook.runs import SavedRun
from ridgeline.gradebook.store import Gradebook, open_gradebook, storage_errors
from ridgeline.intake.attempts import Attempt
from ridgeline.intake.download import Files
from ridgeline.intake.unpack import may_hold_work
from ridgeline.sandbox.choose import choose_launcher

Item = TypeVar("Item")


@dataclass(frozen=True)
class Options:
    sandbox: bool = True
    jobs: int | None = None
    progress: Callable[[int, int], None] = lambda done, count: None


Found = SavedRun | runs.NewRun  # on record, or still to be saved


class CachedGrader:
    """Made before the graders start. Each opens the gradebook for itself, on first use."""

    def __init__(self, course: Course, files: Files | None = None) -> None:
        self._course = course
        self._files = files

    @cached_property
    def _book(self) -> Gradebook:
        return Gradebook(self._course)

    def attempt(self, grader: Grader, attempt: Attempt) -> Found:
        assert self._files is not None
        try:
            files, problem = self._files.read(attempt), ""
        except Unreadable as error:
            files, problem = {}, clipped(str(error), 1000)
        with storage_errors(self._course):
            found = self._grade(grader, files, problem)
        code = {path: data for path, data in files.items() if may_hold_work(path)}
        if 0 < len(code) < len(files):
            return found._replace(code_digest=runs.digest_files(runs.file_digests(code)))
        return found

    def given(self, grader: Grader, files: Mapping[str, bytes]) -> Found:
        with storage_errors(self._course):
            return self._grade(grader, files, "")

    def stored(self, grader: Grader, files_digest: str) -> Found:
        with storage_errors(self._course):
            if run := runs.find_run(self._book, files_digest, grader.exam.digest):
                return SavedRun(files_digest, run, False)
            files = runs.load_files(self._book, files_digest)
            return self._grade(
                grader, files, "" if files else runs.problem_of(self._book, files_digest)
            )

    def _grade(self, grader: Grader, files: Mapping[str, bytes], problem: str) -> Found:
        book, exam = self._book, grader.exam
        digests = runs.file_digests(files)
        files_digest = runs.digest_files(digests, problem)
        if run := runs.find_run(book, files_digest, exam.digest):
            return SavedRun(files_digest, run, False)
        unread = Result(Status.UNREADABLE, problem), None
        earlier = runs.latest_result(book, files_digest)
        result, notebook = unread if problem else grader.grade_files(files, earlier)
        answers = _written_answers(notebook, exam, files_digest, result) if notebook else {}
        with book.transaction():
            runs.save_files(book, files_digest, files, digests)
        candidates = notebook.candidates if notebook else ()
        return runs.new_run(files_digest, exam.digest, result, answers, candidates)


def _written_answers(
    notebook: Notebook, exam: Exam, files_digest: str, result: Result
) -> dict[str, runs.Answer]:
    try:
        found = find_written(notebook, exam)
    except Exception:  # our own failure sends the notebook to a marker, and stops nobody else's
        return dict.fromkeys(exam.written, runs.Answer(files_digest, found=False, blank=False))
    result.written = {name: each.text for name, each in found.items() if each.text}
    return {name: runs.Answer(each.digest, each.found, each.blank) for name, each in found.items()}


def grade_all(
    course: Course,
    task: Callable[[Grader, Item], Found],
    items: Sequence[Item],
    exam: Exam,
    private: Sequence[Path],
    options: Options,
) -> list[SavedRun]:
    """In the order of `items`. No gradebook may be open, as this forks.

    Only this process saves runs. A grader that is being stopped may take that for a student's
    crash, and by then nothing here is listening.
    """
    make_launcher = choose_launcher(exam, [course.root, *private], sandbox=options.sandbox)
    done: dict[int, SavedRun] = {}
    with ExitStack() as stack:
        book = None
        for item, found in run_batch(task, items, exam, make_launcher, options.jobs):
            book = book or stack.enter_context(open_gradebook(course))  # the graders have started
            if isinstance(found, runs.NewRun):
                run = runs.save_run(book, found)
                found = SavedRun(found.files_digest, run, True, found.code_digest)
            done[id(item)] = found
            options.progress(len(done), len(items))
    return [done[id(item)] for item in items]

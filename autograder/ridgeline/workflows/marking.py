"""`mark`, `share-marking` and `merge-marking`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course
from ridgeline.course.policy import read_policy
from ridgeline.freeze.load import load_exam
from ridgeline.gradebook.sets import graded_set
from ridgeline.gradebook.store import open_gradebook
from ridgeline.marking import share_and_merge
from ridgeline.marking.gradebook_store import GradebookStore
from ridgeline.marking.share_and_merge import Conflict, Merged
from ridgeline.marking.share_file import open_share
from ridgeline.reports.folder import refresh_folders


@contextmanager
def open_marking(course: Course, set_name: str, *, names: bool = False) -> Iterator[GradebookStore]:
    """Each use of the store is a transaction of its own. The folders catch up at the end."""
    with open_gradebook(course) as book:
        if not any(each.written for each in graded_set(book, set_name).questions):
            raise UserError(f"{set_name} has no written questions, so there is nothing to mark.")
        if not read_policy(course).counts_written(set_name):
            raise UserError(
                f"{course.settings_file} switches off the written questions of {set_name}. "
                "Set written = true there to mark them."
            )
        exam = load_exam(course.problem_set(set_name))
        store = GradebookStore(book, exam, refresh_folders, names=names)
        try:
            yield store
        finally:
            store.catch_up()


def share(
    course: Course,
    set_name: str,
    markers: Sequence[str],
    questions: Sequence[str],
    out: Path,
    names: bool,
) -> dict[str, tuple[int, Path]]:
    with open_marking(course, set_name, names=names) as store, store.current(write=True):
        return share_and_merge.deal(store, markers, questions, out, names)


def share_rubric(course: Course, set_name: str, out: Path) -> Path:
    with open_marking(course, set_name) as store, store.current():
        return share_and_merge.write_rubric(store, out)


def take_rubric(share: Path, rubric: Path) -> int:
    """Gives the number of rubric edits that were new to the share."""
    with open_share(share) as own, open_share(rubric) as source:
        return own.take_rubric(source)


def recall(
    course: Course, set_name: str, markers: Sequence[str], questions: Sequence[str]
) -> Counter[str]:
    with open_marking(course, set_name) as store, store.current(write=True):
        return share_and_merge.recall(store, markers, questions)


def merge(
    course: Course, set_name: str, paths: Sequence[Path]
) -> tuple[list[Merged], list[Conflict], dict[str, Counter[str]]]:
    """Take in all the files, or none. Also gives what is left to mark."""
    with open_marking(course, set_name) as store:
        with store.current(write=True):
            merged = [share_and_merge.merge(store, path) for path in paths]
            conflicts = list(share_and_merge.conflicts(store))
        sent = [m._replace(rubric_sent=share_and_merge.send_rubric(store, m.path)) for m in merged]
        return sent, conflicts, share_and_merge.left_to_mark(store)

"""`upgrade` and `backup`: keeping a course and its gradebook from one release to the next."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from ridgeline.common.errors import UserError
from ridgeline.common.files import unused_path
from ridgeline.course.git import keep_out_of_git
from ridgeline.course.paths import Course
from ridgeline.course.releases import releases
from ridgeline.course.upgrade import Upgrade, apply_upgrade, plan_upgrade
from ridgeline.gradebook import backups
from ridgeline.gradebook.sets import graded_sets
from ridgeline.gradebook.store import gradebook_path, open_gradebook
from ridgeline.reports.folder import refresh_folders
from ridgeline.workflows.transactions import viewing


def upgrade(course: Course, also: Sequence[str], *, apply: bool) -> tuple[Upgrade, Path | None]:
    """A set that students are working on, or that is graded, is changed only if it is in `also`."""
    in_use = {each.name for each in course.sets() if releases(each)}
    if gradebook_path(course).exists():
        with viewing(course) as book:
            in_use |= graded_sets(book).keys()
    plan = plan_upgrade(course, in_use - {course.problem_set(name).name for name in also})
    return plan, apply_upgrade(course, plan) if apply else None


def backup(course: Course, out: Path | None) -> Path:
    """`out` is a file or a folder. No file is ever overwritten."""
    if not gradebook_path(course).exists():
        raise UserError("Nothing is graded yet, so there is no gradebook to back up.")
    path = out or course.root / "backups"
    if path.is_dir() or not path.suffix:
        path /= f"gradebook-{date.today()}.sqlite"
    path = unused_path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    keep_out_of_git(course, path)
    with open_gradebook(course) as book:
        book.copy_to(path)
    return path


def restore(course: Course, path: Path) -> Path | None:
    """Gives the place where the gradebook that it replaced is kept."""
    kept = backups.restore(course, path)
    with open_gradebook(course) as book:
        refresh_folders(book)
    return kept

"""`new-term`: archives the term that ends, and readies the course for the next.

The archive gets its name last. Until then every step can be taken again, and nothing is deleted
that the archive lacks, so the same command finishes one that was killed.
"""

import re
import shutil
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path

from ridgeline.common.errors import UserError
from ridgeline.common.files import write_whole
from ridgeline.course.create import PARTS, draw_seed
from ridgeline.course.due_dates import due_dates, moved_settings
from ridgeline.course.git import keep_out_of_git
from ridgeline.course.paths import SETTINGS_FILE, Course
from ridgeline.course.policy import read_policy
from ridgeline.course.releases import record_file
from ridgeline.freeze.stamp import read_stamp
from ridgeline.gradebook.archive import make_one_file, move_gradebook
from ridgeline.gradebook.store import gradebook_path
from ridgeline.workflows.uploads import served_folder

_NAME = re.compile(r"[^\W_]([\w.-]{0,58}\w)?")
_UNFINISHED = "_unfinished"
_RECORDS = ("autograder/cases", "autograder/releases", "autograder/.audits")


@dataclass(frozen=True)
class NewTerm:
    archive: Course
    had_gradebook: bool
    due: dict[str, datetime]  # in the new term


def new_term(course: Course, name: str, move: date | timedelta | None) -> NewTerm:
    """`name` is that of the term that ends. `move` is the new first due date, or a shift."""
    _check(course, name)
    draft = Course(course.terms / _UNFINISHED)
    # The new seed is the first change to the course, and follows a whole copy.
    begun = draft.seed_file.exists() and not _same(course.seed_file, draft.seed_file)
    settings = moved_settings(draft if begun else course, move)
    has_gradebook = gradebook_path(course).exists() and not gradebook_path(draft).exists()
    if has_gradebook:
        make_one_file(course)  # so that one in use, or damaged, is refused before any change
    keep_out_of_git(course, course.terms)
    if not begun:
        _copy(course, draft)
        draw_seed(course)
    if _same(course.settings_file, draft.settings_file):
        write_whole(course.settings_file, settings)
    for each in draft.sets():
        record = course.root / record_file(each).relative_to(draft.root)
        if _same(record, record_file(each)):
            record.unlink()
    if has_gradebook:
        move_gradebook(course, draft)
    if served_folder(course).exists():
        served_folder(course).rename(served_folder(draft))
    archive = Course(draft.root.rename(course.terms / name))
    return NewTerm(archive, gradebook_path(archive).exists(), due_dates(read_policy(course)))


def _check(course: Course, name: str) -> None:
    live = Course(course.root.parent.parent)
    if live.terms == course.root.parent and live.settings_file.exists():
        raise UserError(f"{course.root} is an archived term. Run this in {live.root}.")
    if not _NAME.fullmatch(name):
        raise UserError(
            f"{name!r} cannot name a term's folder. Use up to 60 letters, digits, dots, hyphens "
            "and underscores, with a letter or digit at each end, as in 2030-autumn."
        )
    for taken in course.terms.glob("*"):
        if taken.name.casefold() == name.casefold():
            raise UserError(f"{taken} already exists. Give the term that ends another name.")


def _copy(course: Course, draft: Course) -> None:
    read = {path for each in course.sets() for path in read_stamp(each).files}  # by the suites
    elsewhere = [path for path in read if not any(map(Path(path).is_relative_to, PARTS))]
    parts = [course.root / each for each in (*PARTS, *_RECORDS, *elsewhere, SETTINGS_FILE)]
    for path in {*parts, course.starter_copy} - {course.seed_file}:
        target = draft.root / path.relative_to(course.root)
        if path.is_dir():
            ignore = shutil.ignore_patterns("__pycache__", ".#*")  # an editor's lock is a dead link
            shutil.copytree(
                path, target, ignore=ignore, copy_function=shutil.copyfile, dirs_exist_ok=True
            )
        elif path.is_file():
            write_whole(target, path.read_bytes())
    write_whole(draft.seed_file, course.seed_file.read_bytes())


def _same(one: Path, other: Path) -> bool:
    return one.is_file() and other.is_file() and one.read_bytes() == other.read_bytes()

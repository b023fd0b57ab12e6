"""Moves a gradebook and its graded folders to a copy of its course. Each step can be repeated."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from ridgeline.common.files import file_digest
from ridgeline.course.paths import Course
from ridgeline.gradebook.store import Gradebook, gradebook_path, open_gradebook

_GRADED_FILES = ("grades*.csv", "results*.jsonl", "feedback/**/*")


def make_one_file(course: Course) -> None:
    """Fold SQLite's log into the gradebook. It fails while another command has that open."""
    with open_gradebook(course) as book:
        book.db.execute("PRAGMA journal_mode = DELETE")


def move_gradebook(course: Course, archive: Course) -> None:
    with open_gradebook(course) as book:
        query = "SELECT folder FROM output_rows UNION SELECT folder FROM output_files"
        for (key,) in book.db.execute(query).fetchall():
            _move_folder(book, key, archive)
    make_one_file(course)
    gradebook_path(course).rename(gradebook_path(archive))


def _move_folder(book: Gradebook, key: bytes, archive: Course) -> None:
    """Other files stay, since a graded folder may be any folder, even the course's own."""
    place = Path(os.fsdecode(key))
    folder = book.course.root / place
    if place.is_absolute():  # the archive must never write where the next term does
        place = Path(f"graded-{place.name}-{file_digest(key)[:6]}")
    for path in [each for pattern in _GRADED_FILES for each in folder.glob(pattern)]:
        if path.is_file():
            target = archive.root / place / path.relative_to(folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(path, target)
    with suppress(OSError):  # not empty
        (folder / "feedback").rmdir()
        folder.rmdir()
    new = os.fsencode(place.as_posix())
    with book.transaction():
        for table in book.tables_with("folder"):
            query = f"UPDATE {table} SET folder = ? WHERE folder = ?"
            book.db.execute(query, (new, key))
        # Or `undo` would bring the old place back.
        query = """UPDATE changes SET old = replace(old, quote(?1), quote(?2)),
                   new = replace(new, quote(?1), quote(?2)) WHERE table_name = 'output_rows'"""
        book.db.execute(query, (key, new))

"""Puts a backup in the gradebook's place."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from ridgeline.common.errors import UserError
from ridgeline.common.files import unused_path
from ridgeline.course.paths import Course
from ridgeline.gradebook.store import FILE_NAME, Gradebook, gradebook_path, open_gradebook


def restore(course: Course, backup: Path) -> Path | None:
    """The backup is tried on a copy first. Gives the place of the gradebook that it replaced."""
    if not backup.is_file():
        raise UserError(f"There is no file {backup}. Give one that `ridgeline backup` wrote.")
    with tempfile.TemporaryDirectory() as folder, closing(_trial(backup, Path(folder)).db) as trial:
        kept = _keep_present(course, trial)
        with closing(sqlite3.connect(gradebook_path(course))) as present:
            trial.backup(present)
    return kept


def _trial(backup: Path, folder: Path) -> Gradebook:
    problem = (
        f"{backup} is damaged, or is not a gradebook. Nothing was changed. Give another backup."
    )
    shutil.copyfile(backup, folder / FILE_NAME)
    try:
        book = Gradebook(Course(folder))
        if not backup.stat().st_size or book.value("PRAGMA integrity_check") != "ok":
            book.db.close()
            raise UserError(problem)
    except sqlite3.DatabaseError as error:
        raise UserError(problem) from error
    except UserError as error:
        raise UserError(str(error).replace(str(folder / FILE_NAME), str(backup))) from error
    # The graded folders have been written since, so what it knows of their files is out of date.
    book.run_script("UPDATE output_files SET source = '', digest = ''; DELETE FROM output_rules")
    return book


def _keep_present(course: Course, trial: sqlite3.Connection) -> Path | None:
    path = gradebook_path(course)
    if not path.exists():
        return None
    kept = unused_path(path.with_name(f"{FILE_NAME}.before-restore.bak"))
    try:
        with open_gradebook(course) as book:
            book.copy_to(kept)
            # Only it knows what is in the graded folders now, which would else seem edited.
            written = book.db.execute("SELECT folder, name, '', digest FROM output_files")
            query = "REPLACE INTO output_files (folder, name, source, digest) VALUES (?, ?, ?, ?)"
            trial.executemany(query, written)
    except UserError:  # it is damaged, which is why it is being restored
        for ending in "", "-wal", "-shm":
            if (part := Path(f"{path}{ending}")).exists():
                part.replace(f"{kept}{ending}")
    return kept

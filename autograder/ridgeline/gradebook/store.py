"""Opens the gradebook, and brings one from an earlier release up to date."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

from ridgeline.common.errors import UserError
from ridgeline.common.files import unused_path
from ridgeline.course.paths import Course
from ridgeline.gradebook.database import Database
from ridgeline.gradebook.migrations import MIGRATIONS

FILE_NAME = "gradebook.sqlite"
_APPLICATION = 0x52494447  # "RIDG"


class Gradebook(Database):
    """An open gradebook. The modules beside this one read and write it.

    A table with a column called `student` follows that student when two records are linked.
    With one called `answer` too, its rows follow that answer when the link is cleared.
    """

    def __init__(self, course: Course) -> None:
        super().__init__(gradebook_path(course))
        self.course = course
        try:
            if self._version() < len(MIGRATIONS):
                self._migrate()
            self._use_write_ahead_log()
            self.db.execute("PRAGMA synchronous = NORMAL")
        except BaseException:
            self.db.close()
            raise

    def _version(self) -> int:
        with self.transaction(write=False):
            if not self.value("SELECT count(*) FROM sqlite_master"):
                return 0
            if self.value("PRAGMA application_id") != _APPLICATION:
                raise UserError(
                    f"{self.path} is not a Ridgeline gradebook. Move it out of the course."
                )
            if (version := self.value("PRAGMA user_version")) > len(MIGRATIONS):
                raise UserError(f"{self.path} was written by a newer Ridgeline. Upgrade Ridgeline.")
            return version

    def _migrate(self) -> None:
        self.db.execute("PRAGMA page_size = 16384")  # only a new file takes it
        with self.transaction():
            version = self._version()  # again, as another command may have been quicker
            if 0 < version < len(MIGRATIONS):
                self.copy_to(unused_path(self.path.with_name(f"{FILE_NAME}.version-{version}.bak")))
            for migrate in MIGRATIONS[version:]:
                migrate(self)
            self.run_script("DELETE FROM commands; DELETE FROM changes")  # they had older columns
            self.db.execute(f"PRAGMA application_id = {_APPLICATION}")
            self.db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def copy_to(self, path: Path) -> None:
        # Through another connection, since one that is writing cannot be copied.
        with closing(sqlite3.connect(self.path)) as old, closing(sqlite3.connect(path)) as copy:
            shutil.copymode(self.path, path)
            old.backup(copy)

    def _use_write_ahead_log(self) -> None:
        while self.value("PRAGMA journal_mode") != "wal":
            try:
                self.db.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                with self.transaction():  # this pragma does not wait for a lock by itself
                    pass

    def tables_with(self, column: str) -> set[str]:
        return {table for table, columns in self.columns.items() if column in columns}

    @cached_property
    def columns(self) -> dict[str, list[str]]:
        """By table."""
        query = """SELECT t.name, group_concat(c.name) FROM sqlite_master t,
                   pragma_table_info(t.name) c WHERE t.type = 'table' GROUP BY t.name"""
        return {table: columns.split(",") for table, columns in self.db.execute(query)}


def gradebook_path(course: Course) -> Path:
    return course.root / FILE_NAME


@contextmanager
def open_gradebook(course: Course) -> Iterator[Gradebook]:
    """The course's gradebook, made if need be. Close it before forking."""
    with storage_errors(course):
        book = Gradebook(course)
        try:
            yield book
        finally:
            book.db.close()


@contextmanager
def storage_errors(course: Course) -> Iterator[None]:
    """Turn what the disk does to SQLite into a message."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        full = "The disk may be full. Make room, and run the same command again."
        closed = "Check that the disk has room and that you may write in the course's folder."
        damaged = "Restore it from a backup, or move it away and grade again."
        remedy = {
            sqlite3.SQLITE_FULL: full,
            sqlite3.SQLITE_IOERR: full,
            sqlite3.SQLITE_BUSY: "Another command is holding it. Try again when that has ended.",
            sqlite3.SQLITE_CANTOPEN: closed,
            sqlite3.SQLITE_READONLY: closed,
            sqlite3.SQLITE_CORRUPT: damaged,
            sqlite3.SQLITE_NOTADB: damaged,
        }.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if remedy is None:
            raise
        raise UserError(f"Cannot use {gradebook_path(course)}: {error}. {remedy}") from error

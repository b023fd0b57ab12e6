"""Opens the gradebook, and holds its schema."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course

FORMAT = 1
FILE_NAME = "gradebook.sqlite"
_APPLICATION = 0x52494447  # "RIDG"
_WAIT_SECONDS = 120  # for another command's write

_SCHEMA = """
CREATE TABLE sets (
    name TEXT PRIMARY KEY, title TEXT NOT NULL, exam TEXT NOT NULL, questions BLOB NOT NULL);
CREATE TABLE students (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, name TEXT NOT NULL,
    enrolled INTEGER NOT NULL DEFAULT 0);
CREATE TABLE ids (
    kind TEXT NOT NULL, value TEXT NOT NULL, set_name TEXT NOT NULL, student INTEGER NOT NULL,
    PRIMARY KEY (kind, value, set_name));
CREATE INDEX ids_by_student ON ids (student);
CREATE TABLE teams (
    set_name TEXT NOT NULL, student INTEGER NOT NULL, team TEXT NOT NULL,
    PRIMARY KEY (student, set_name));
CREATE TABLE sheet_times (
    set_name TEXT NOT NULL, student INTEGER NOT NULL, submitted TEXT NOT NULL,
    PRIMARY KEY (student, set_name));
CREATE TABLE contents (digest TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE files (
    work TEXT NOT NULL, path TEXT NOT NULL, digest TEXT NOT NULL, PRIMARY KEY (work, path));
CREATE TABLE runs (
    id INTEGER PRIMARY KEY, work TEXT NOT NULL, exam TEXT NOT NULL, status TEXT NOT NULL,
    at TEXT NOT NULL, summary BLOB NOT NULL, result BLOB NOT NULL);
CREATE INDEX runs_by_work ON runs (work, exam);
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY, set_name TEXT NOT NULL, student INTEGER NOT NULL,
    current INTEGER NOT NULL, work TEXT NOT NULL, origin BLOB NOT NULL, run INTEGER NOT NULL,
    prior_run INTEGER, checked TEXT NOT NULL, released INTEGER NOT NULL DEFAULT 0,
    at TEXT NOT NULL);
CREATE INDEX submissions_by_student ON submissions (student, set_name);
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY, set_name TEXT NOT NULL, student INTEGER NOT NULL, kind TEXT NOT NULL,
    question TEXT NOT NULL, value, work TEXT NOT NULL, reason TEXT NOT NULL,
    author TEXT NOT NULL, at TEXT NOT NULL);
CREATE TABLE marks (
    id INTEGER PRIMARY KEY, set_name TEXT NOT NULL, student INTEGER NOT NULL,
    question TEXT NOT NULL, points REAL, comment TEXT NOT NULL, marker TEXT NOT NULL,
    answer TEXT NOT NULL, at TEXT NOT NULL);
CREATE INDEX decisions_by_student ON decisions (student);
CREATE INDEX marks_by_student ON marks (student);
CREATE TABLE output_rows (
    folder TEXT NOT NULL, set_name TEXT NOT NULL, student INTEGER NOT NULL,
    submission INTEGER NOT NULL, label TEXT NOT NULL, page TEXT NOT NULL);
CREATE INDEX output_rows_by_student ON output_rows (student);
CREATE TABLE output_rules (policy BLOB NOT NULL);
CREATE TABLE links (
    id INTEGER PRIMARY KEY, student INTEGER NOT NULL, other INTEGER NOT NULL,
    before BLOB NOT NULL, cleared INTEGER NOT NULL);
CREATE INDEX links_by_student ON links (student);
"""


class Gradebook:
    """An open gradebook. The modules beside this one read and write it.

    A table with a column called `student` follows that student when two records are linked.
    With one called `answer` too, its rows follow that answer when the link is cleared.
    """

    def __init__(self, course: Course) -> None:
        self.course = course
        self._tables: dict[tuple[int, str], set[str]] = {}
        self.db = sqlite3.connect(
            gradebook_path(course), timeout=_WAIT_SECONDS, isolation_level=None
        )
        try:
            self._prepare()
        except BaseException:
            self.db.close()
            raise

    def _prepare(self) -> None:
        if not self.value("SELECT count(*) FROM sqlite_master"):
            self.db.execute("PRAGMA page_size = 16384")
            with self.transaction():
                if not self.value("SELECT count(*) FROM sqlite_master"):
                    for statement in _SCHEMA.split(";"):
                        self.db.execute(statement)
                    self.db.execute(f"PRAGMA application_id = {_APPLICATION}")
                    self.db.execute(f"PRAGMA user_version = {FORMAT}")
        path = gradebook_path(self.course)
        if self.value("PRAGMA application_id") != _APPLICATION:
            raise UserError(f"{path} is not a Ridgeline gradebook. Move it out of the course.")
        if self.value("PRAGMA user_version") > FORMAT:
            raise UserError(f"{path} was written by a newer Ridgeline. Upgrade Ridgeline.")
        self._use_write_ahead_log()
        self.db.execute("PRAGMA synchronous = NORMAL")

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

    def value(self, query: str, *arguments: object) -> Any:
        """The first column of the first row, or None."""
        row = self.db.execute(query, arguments).fetchone()
        return row and row[0]

    def tables_with(self, column: str) -> set[str]:
        """Found once for each schema, as a roster may link thousands of records."""
        key = self.value("PRAGMA schema_version"), column
        if key not in self._tables:
            query = """SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c
                       WHERE t.type = 'table' AND c.name = ?"""
            self._tables[key] = {name for (name,) in self.db.execute(query, (column,))}
        return self._tables[key]

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All or nothing; with `write=False`, one steady view. An inner one joins the outer."""
        if self.db.in_transaction:
            yield
            return
        try:
            self.db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield
            self.db.commit()
        finally:
            self.db.rollback()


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


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")

"""The gradebook's schema, as the steps that build it. Its version is the number of steps taken.

A step that has been released never changes, and uses nothing that a later release may change.
"""

import json
from collections import defaultdict
from collections.abc import Callable

from ridgeline.gradebook.database import Database

_VERSION_1 = """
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

# Version 1 made the first three only when marking began. `marks` remains, as history alone.
_VERSION_2 = """
CREATE TABLE IF NOT EXISTS marking_entries (
    set_name TEXT NOT NULL, id TEXT NOT NULL, entry BLOB NOT NULL, UNIQUE (set_name, id));
CREATE TABLE IF NOT EXISTS marking_shares (
    set_name TEXT NOT NULL, question TEXT NOT NULL, pile TEXT NOT NULL, marker TEXT NOT NULL,
    PRIMARY KEY (set_name, question, pile));
CREATE TABLE IF NOT EXISTS marking_given (
    set_name, student, question, answer, pile, points, comment);
CREATE TABLE marked_apart (
    id INTEGER PRIMARY KEY, set_name TEXT NOT NULL, student INTEGER NOT NULL,
    question TEXT NOT NULL, answer TEXT NOT NULL, pile TEXT NOT NULL);
CREATE INDEX marked_apart_by_student ON marked_apart (student);
INSERT INTO marked_apart (set_name, student, question, answer, pile)
    SELECT set_name, student, question, answer, pile FROM marking_given WHERE pile != answer;
DROP TABLE output_rules;
CREATE TABLE output_rules (folder BLOB PRIMARY KEY, set_name TEXT NOT NULL, policy BLOB NOT NULL);
ALTER TABLE output_rows RENAME TO old_rows;
CREATE TABLE output_rows (
    folder BLOB NOT NULL, set_name TEXT NOT NULL, student INTEGER NOT NULL, label TEXT NOT NULL,
    page TEXT NOT NULL);
INSERT INTO output_rows (folder, set_name, student, label, page)
    SELECT CAST(replace(CAST(folder AS TEXT), char(92), '/') AS BLOB),
    set_name, student, label, page FROM old_rows ORDER BY rowid;
DROP TABLE old_rows;
CREATE INDEX output_rows_by_student ON output_rows (student);
CREATE TABLE output_files (
    folder BLOB NOT NULL, name TEXT NOT NULL, source TEXT NOT NULL, digest TEXT NOT NULL,
    PRIMARY KEY (folder, name));
INSERT OR IGNORE INTO output_files (folder, name, source, digest)
    SELECT folder, 'feedback/' || page, '', '' FROM output_rows;
CREATE TABLE commands (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, at TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0);
CREATE TABLE changes (
    id INTEGER PRIMARY KEY, command INTEGER, table_name TEXT NOT NULL, row_id INTEGER NOT NULL,
    old TEXT, new TEXT);
CREATE INDEX changes_by_command ON changes (command);
"""


def _version_1(book: Database) -> None:
    book.run_script(_VERSION_1)


def _version_2(book: Database) -> None:
    """Marks are stored once, in the markers' log. Those that came from a CSV enter it here."""
    book.run_script(_VERSION_2)
    columns = "set_name, student, question, answer, points, comment"
    logged = set(book.db.execute(f"SELECT {columns} FROM marking_given"))
    query = f"""SELECT {columns}, marker, at, max(id) FROM marks
                GROUP BY set_name, student, question, answer ORDER BY max(id)"""
    latest = book.db.execute(query).fetchall()
    marked, members = {row[:4] for row in latest}, defaultdict(list)
    for set_name, student, other in book.db.execute(
        """SELECT set_name, one.student, other.student FROM teams one JOIN teams other
           USING (set_name, team) WHERE one.student != other.student"""
    ):
        members[set_name, student].append(other)
    for set_name, student, question, answer, points, comment, marker, at, number in latest:
        if (set_name, student, question, answer, points, comment) in logged:
            continue
        id, value = f"mark-{number}", {"type": "verdict", "extra": points, "comment": comment}
        edit = {"id": id, "question": question, "subject": id, "value": value, "replaces": []}
        entry = json.dumps(edit | {"marker": marker, "at": at}).encode()
        book.insert("marking_entries", set_name=set_name, id=id, entry=entry)
        # It counted for those of the student's group who had no mark of their own, too.
        place = {"set_name": set_name, "question": question, "answer": answer, "pile": id}
        for each in [student, *members[set_name, student]]:
            if each == student or (set_name, each, question, answer) not in marked:
                book.insert("marked_apart", student=each, **place)
    book.db.execute("DROP TABLE marking_given")


MIGRATIONS: list[Callable[[Database], None]] = [_version_1, _version_2]

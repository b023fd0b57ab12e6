"""A version 1 gradebook and share open whole."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from ridgeline.common.shipping import ENGINE
from ridgeline.gradebook.migrations import MIGRATIONS
from support import read_results, run_here

QUESTION = "why_one_miss_matters"


def test_every_grade_and_its_history_is_shown_as_it_was(version_1):
    shown = json.loads((version_1 / "shown.json").read_text(encoding="utf-8"))
    assert len(shown) == 14
    for student, text in shown.items():
        now = run_here(version_1 / "course", "show", student, "errors")
        assert re.sub(r"  Attempts:\n(?:    \d.*\n)+", "", now) == text


def test_the_exports_and_the_graded_folder_are_as_they_were(version_1):
    course = version_1 / "course"
    run_here(course, "export", "term", "--out", version_1 / "again.csv")
    assert (version_1 / "again.csv").read_bytes() == (version_1 / "term.csv").read_bytes()
    before = (course / "graded/grades.csv").read_bytes()
    (course / "graded/grades.csv").unlink()
    run_here(course, "feedback", "errors")
    assert (course / "graded/grades.csv").read_bytes() == before


def test_a_share_is_merged_with_its_marks_and_its_conflict(version_1):
    course = version_1 / "course"
    said = run_here(course, "merge-marking", "errors", version_1 / "errors-second_marker.marking")
    assert "first_marker: 0 | second_marker: 2" in said
    rows = read_results(course / "graded")
    assert rows["sample9"]["questions"][QUESTION]["points"] == 1.5
    assert QUESTION not in rows["sample11"]["questions"]
    assert rows["sample7"]["questions"][QUESTION]["points"] == 1.5
    assert rows["sample14"]["total"] == 8


def test_a_link_can_be_cleared_and_the_work_keeps_its_mark(version_1):
    course = version_1 / "course"
    run_here(course, "link", "sample6", "nickname", "--clear")
    assert "errors: missing" in run_here(course, "show", "sample6")
    assert "errors: 6.5 / 8 (final)" in run_here(course, "show", "nickname")


def test_the_stored_files_are_graded_again_to_the_same_marks(version_1):
    assert "No grade would change" in run_here(version_1 / "course", "regrade", "errors")


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone(), list(db.iterdump())


def test_the_gradebook_is_copied_once_before_it_is_migrated(version_1):
    course = version_1 / "course"
    before = dump(course / "gradebook.sqlite")
    for _ in range(2):
        run_here(course, "roster")
    (backup,) = course.glob("*.bak")
    assert dump(backup) == before != dump(course / "gradebook.sqlite")


def test_a_migration_that_fails_half_way_changes_nothing(version_1, monkeypatch):
    course = version_1 / "course"
    before = dump(course / "gradebook.sqlite")
    monkeypatch.setattr("ridgeline.gradebook.store.MIGRATIONS", [*MIGRATIONS, lambda _: 1 / 0])
    with pytest.raises(ZeroDivisionError):
        run_here(course, "roster")
    assert dump(course / "gradebook.sqlite") == before


def test_a_gradebook_that_was_never_marked_in_the_browser_keeps_its_marks(version_1):
    """Version 1 made the marking tables on first use, and a CSV's mark reached a whole group."""
    course = version_1 / "course"
    with closing(sqlite3.connect(course / "gradebook.sqlite", isolation_level=None)) as db:
        for table in "entries", "given", "shares":
            db.execute(f"DROP TABLE marking_{table}")
        db.execute(
            "DELETE FROM marks WHERE student IN (SELECT id FROM students WHERE key='sample8')"
        )
    run_here(course, "export", "term", "--out", version_1 / "again.csv")
    assert (version_1 / "again.csv").read_bytes() == (version_1 / "term.csv").read_bytes()


def test_no_statement_depends_on_the_order_of_columns():
    source = "".join(path.read_text(encoding="utf-8") for path in ENGINE.rglob("*.py"))
    assert not re.findall(r"SELECT \*.*|INTO \w+\s+(?:VALUES|SELECT).*", source)

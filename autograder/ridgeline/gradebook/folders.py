"""The folders that hold grades and feedback: whom each describes, and whether it is current."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ridgeline.gradebook.store import Gradebook


class FolderRow(NamedTuple):
    label: str
    student: int
    submission: int  # or ANY_SUBMISSION
    page: str
    shown: str = ""  # a digest of what the page says


def _key(book: Gradebook, folder: Path) -> bytes:
    """Relative to the course where it lies inside, so that a course can be moved."""
    folder, root = folder.resolve(), book.course.root.resolve()
    return os.fsencode(folder.relative_to(root) if folder.is_relative_to(root) else folder)


def folder_rows(book: Gradebook, folder: Path) -> list[FolderRow]:
    query = """SELECT label, student, submission, page, shown FROM output_rows
               WHERE folder = ? ORDER BY rowid"""
    return [FolderRow(*row) for row in book.db.execute(query, (_key(book, folder),))]


def save_rows(book: Gradebook, set_name: str, folder: Path, rows: Iterable[FolderRow]) -> None:
    key = _key(book, folder)
    book.db.execute("DELETE FROM output_rows WHERE folder = ?", (key,))
    for row in rows:
        book.insert("output_rows", folder=key, set_name=set_name, **row._asdict())


def folders_of(book: Gradebook, set_name: str) -> list[Path]:
    """Those that still exist, and describe a submission that still counts."""
    query = """SELECT DISTINCT folder FROM output_rows WHERE set_name = :name AND submission NOT IN
               (SELECT id FROM submissions WHERE set_name = :name AND NOT current) ORDER BY 1"""
    keys = book.db.execute(query, {"name": set_name})
    folders = [book.course.root / os.fsdecode(key) for (key,) in keys]
    return [folder for folder in folders if (folder / "feedback").is_dir()]


def forget_pages(book: Gradebook, set_name: str) -> None:
    """So that each is written again, as someone may have changed or removed it."""
    book.db.execute("UPDATE output_rows SET shown = '' WHERE set_name = ?", (set_name,))


def mark_stale(book: Gradebook, set_name: str | None) -> None:
    """One set's folders, or with None every set's."""
    book.db.execute("DELETE FROM output_rules WHERE set_name = coalesce(?, set_name)", (set_name,))


def stale_sets(book: Gradebook, policy: bytes) -> list[str]:
    """Those that changed since their folders were written, or were written under other rules."""
    query = """SELECT name FROM sets WHERE name NOT IN
               (SELECT set_name FROM output_rules WHERE policy = ?) ORDER BY name"""
    return [name for (name,) in book.db.execute(query, (policy,))]


def mark_current(book: Gradebook, set_name: str, policy: bytes) -> None:
    book.insert("output_rules", "REPLACE", set_name=set_name, policy=policy)

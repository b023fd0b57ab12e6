"""The folders that hold grades and feedback: whom each describes, and what we wrote there."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ridgeline.gradebook.store import Gradebook


class FolderRow(NamedTuple):
    label: str
    student: int
    page: str


class OurFile(NamedTuple):
    source: str = ""  # a digest of what it was made from
    digest: str = ""  # of its contents


def _key(book: Gradebook, folder: Path) -> bytes:
    """Relative to the course where it lies inside, so that a course can move, even to Windows."""
    folder, root = folder.resolve(), book.course.root.resolve()
    return os.fsencode(
        (folder.relative_to(root) if folder.is_relative_to(root) else folder).as_posix()
    )


def _reachable(book: Gradebook, key: bytes) -> Path | None:
    folder = book.course.root / os.fsdecode(key)
    return folder if (folder / "feedback").is_dir() else None


def folder_rows(book: Gradebook, folder: Path) -> list[FolderRow]:
    query = "SELECT label, student, page FROM output_rows WHERE folder = ? ORDER BY rowid"
    return [FolderRow(*row) for row in book.db.execute(query, (_key(book, folder),))]


def save_rows(book: Gradebook, set_name: str, folder: Path, rows: Sequence[FolderRow]) -> None:
    key = _key(book, folder)
    book.db.execute("DELETE FROM output_rows WHERE folder = ?", (key,))
    for row in rows:
        book.insert("output_rows", folder=key, set_name=set_name, **row._asdict())
    forget_sources(book, folder)


def folders_of(book: Gradebook, set_name: str) -> list[Path]:
    query = "SELECT DISTINCT folder FROM output_rows WHERE set_name = ? ORDER BY folder"
    return [f for (key,) in book.db.execute(query, (set_name,)) if (f := _reachable(book, key))]


def our_files(book: Gradebook, folder: Path) -> dict[str, OurFile]:
    query = "SELECT name, source, digest FROM output_files WHERE folder = ?"
    return {row[0]: OurFile(*row[1:]) for row in book.db.execute(query, (_key(book, folder),))}


def save_files(book: Gradebook, folder: Path, files: Mapping[str, OurFile]) -> None:
    key, before = _key(book, folder), our_files(book, folder)
    for name in before.keys() - files.keys():
        book.db.execute("DELETE FROM output_files WHERE folder = ? AND name = ?", (key, name))
    for name, each in files.items() - before.items():
        book.insert("output_files", "REPLACE", folder=key, name=name, **each._asdict())


def forget_sources(book: Gradebook, folder: Path) -> None:
    """So that each file is made again, as someone may have removed it."""
    key = _key(book, folder)
    book.db.execute("UPDATE output_files SET source = '' WHERE folder = ?", (key,))
    book.db.execute("DELETE FROM output_rules WHERE folder = ?", (key,))


def mark_stale(book: Gradebook, set_name: str | None) -> None:
    """One set's folders, or with None every set's."""
    book.db.execute("DELETE FROM output_rules WHERE set_name = coalesce(?, set_name)", (set_name,))


def stale_folders(book: Gradebook, policy: bytes) -> dict[Path, str]:
    """Each with its set, which is empty once it describes nobody.

    One that this machine cannot reach stays stale, for a machine that can.
    """
    query = """SELECT folder, max(set_name) FROM
               (SELECT folder, set_name FROM output_rows UNION SELECT folder, '' FROM output_files)
               WHERE folder NOT IN (SELECT folder FROM output_rules WHERE policy = ?)
               GROUP BY folder"""
    rows = book.db.execute(query, (policy,))
    return {folder: name for key, name in rows if (folder := _reachable(book, key))}


def mark_current(book: Gradebook, set_name: str, folder: Path, policy: bytes) -> None:
    key = _key(book, folder)
    book.insert("output_rules", "REPLACE", folder=key, set_name=set_name, policy=policy)

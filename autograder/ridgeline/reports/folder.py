"""Writes grades.csv, results.jsonl and feedback/, and keeps them in step with the gradebook."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ridgeline.common.errors import UserError
from ridgeline.common.files import PARTIAL_FILES, write_whole
from ridgeline.course.policy import read_policy
from ridgeline.gradebook import folders
from ridgeline.gradebook.folders import FolderRow
from ridgeline.gradebook.grades import Grade, grades
from ridgeline.gradebook.sets import GradedSet, graded_set
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import (
    replaced_submissions,
)
from ridgeline.reports.tables import grades_csv, result_line

_UNSAFE = re.compile(
    r'[/\\:*?"<>|\x00-\x1f]|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))' if os.name == "nt" else "/"
)
_MOST_NAME_BYTES = 250
_OUR_MARK = b'<meta name="generator" content="Ridgeline">'


def prepare_folder(folder: Path) -> None:
    try:
        (folder / "feedback").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(
            f"Cannot make {folder / 'feedback'}: {error.strerror}. Give --out another folder."
        ) from error


def assign_folder(
    book: Gradebook, set_name: str, folder: Path, rows: Sequence[tuple[str, int, int]]
) -> int:
    """Say whom `folder` describes from now on: label, student and submission for each.

    Removes the pages that we wrote there for anyone else, and gives their number.
    """
    pages = _page_names(folder, [label for label, _, _ in rows])
    earlier = {each.page for each in folders.folder_rows(book, folder)}
    folders.save_rows(book, set_name, folder, (FolderRow(*r, p) for r, p in zip(rows, pages)))
    return sum(_remove_page(folder / "feedback" / page) for page in earlier.difference(pages))


def _remove_page(path: Path) -> bool:
    with suppress(OSError):
        with path.open("rb") as file:
            ours = _OUR_MARK in file.read(200)
        if ours:
            path.unlink()
            return True
    return False


def _page_names(folder: Path, labels: Sequence[str]) -> list[str]:
    """Each label as it is, where this file system can hold it and tell it from the others."""
    ignores_case = (folder / "FEEDBACK").exists()

    def seen_as(name: str) -> str:
        return unicodedata.normalize("NFD", name).casefold() if ignores_case else name

    names = [_UNSAFE.sub("_", label.replace("\0", "_")) for label in labels]
    owners: dict[str, str] = {}
    for label, name in sorted(zip(labels, names), key=lambda pair: pair[0] != pair[1]):
        owners.setdefault(seen_as(name), label)
    return [
        f"{name}.html"
        if owners[seen_as(name)] == label and len(name.encode()) <= _MOST_NAME_BYTES
        else f"{name[:50]}-{hashlib.sha256(label.encode()).hexdigest()[:12]}.html"
        for label, name in zip(labels, names)
    ]


def refresh_folders(book: Gradebook) -> None:
    """Rewrite whatever the gradebook or ridgeline.toml has left behind, even before a crash."""
    policy, failure = msgspec.json.encode(read_policy(book.course)), None
    for name in folders.stale_sets(book, policy):
        # Under the write lock, so that an older grade is never written over a newer one.
        with book.transaction():
            failed = False
            for folder in folders.folders_of(book, name):
                try:
                    _write_folder(book, graded_set(book, name), folder)
                except OSError as error:
                    failed = True
                    failure = UserError(
                        f"Cannot write in {folder}: {error.strerror}. The grades are safe in the "
                        f"gradebook. Mend that, and run `ridgeline feedback {name}`."
                    )
            if not failed:
                folders.mark_current(book, name, policy)
    if failure:
        raise failure


def _write_folder(book: Gradebook, graded: GradedSet, folder: Path) -> None:
    listed, replaced = folders.folder_rows(book, folder), replaced_submissions(book, graded.name)
    # A folder goes on describing the files that it was graded from.
    instead = {r.student: replaced[r.submission] for r in listed if r.submission in replaced}
    found = grades(book, graded.name, only=[row.student for row in listed], instead=instead)
    by_student = {each.student.id: each for each in found}
    for partial in (*folder.glob(PARTIAL_FILES), *folder.glob(f"feedback/{PARTIAL_FILES}")):
        partial.unlink(missing_ok=True)
    written = [_write_page(book, graded, by_student[row.student], folder, row) for row in listed]
    rows = [(row.label, by_student[row.student]) for row in listed]
    _write(folder / "grades.csv", grades_csv(rows))
    _write(folder / "results.jsonl", "".join(result_line(*row) for row in rows))
    if written != listed:
        folders.save_rows(book, graded.name, folder, written)


def _write_page(
    book: Gradebook, graded: GradedSet, grade: Grade, folder: Path, row: FolderRow
) -> FolderRow:
    submission = grade.submission and replace(grade.submission, exported=False)
    facts = msgspec.json.encode((graded, replace(grade, submission=submission)))
    shown = hashlib.sha256(facts).hexdigest()[:32]
    if shown != row.shown:
        from ridgeline.reports.feedback import feedback_page  # slow, and often needless

        _write(folder / "feedback" / row.page, feedback_page(book, graded, grade))
    return row._replace(shown=shown)


def _write(path: Path, text: str) -> None:
    data = text.encode(errors="replace")
    with suppress(OSError):
        if path.stat().st_size == len(data) and path.read_bytes() == data:
            return
    write_whole(path, data)

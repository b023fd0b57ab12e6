"""Writes grades.csv, results.jsonl and feedback/, and keeps them in step with the gradebook."""

import hashlib
import logging
import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ridgeline.common.errors import UserError, error_message
from ridgeline.common.files import PARTIAL_FILES, file_digest, unused_path, utf8_path, write_whole
from ridgeline.common.text import printable
from ridgeline.course.git import keep_out_of_git
from ridgeline.course.policy import read_policy
from ridgeline.gradebook import folders
from ridgeline.gradebook.folders import FolderRow, OurFile
from ridgeline.gradebook.grades import Grade, grades
from ridgeline.gradebook.sets import GradedSet, graded_set
from ridgeline.gradebook.store import Gradebook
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


def page_names(labels: Sequence[str], *, ignore_case: bool) -> list[str]:
    """Each label as it is, where this file system can hold it and tell it from the others."""

    def seen_as(name: str) -> str:
        return unicodedata.normalize("NFD", name).casefold() if ignore_case else name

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


def assign_folder(
    book: Gradebook, set_name: str, folder: Path, rows: Sequence[tuple[str, int]]
) -> int:
    """Say whom `folder` describes from now on: a label and a student for each.

    Gives the number of those whom it described before, and whose pages will go.
    """
    pages = page_names([label for label, _ in rows], ignore_case=(folder / "FEEDBACK").exists())
    earlier = {each.page for each in folders.folder_rows(book, folder)}
    folders.save_rows(book, set_name, folder, [FolderRow(*r, p) for r, p in zip(rows, pages)])
    keep_out_of_git(
        book.course, *(folder / name for name in ("grades*.csv", "results*.jsonl", "feedback"))
    )
    return len(earlier.difference(pages))


def refresh_folders(book: Gradebook) -> None:
    """Rewrite whatever the gradebook or ridgeline.toml has left behind, even before a crash."""
    policy, failure = msgspec.json.encode(read_policy(book.course)), None
    if not folders.stale_folders(book, policy):
        return
    # Under the write lock, so that an older grade is never written over a newer one.
    with book.transaction():
        for folder, name in folders.stale_folders(book, policy).items():
            files = folders.our_files(book, folder)
            try:
                _write_folder(book, name, folder, files)
                folders.mark_current(book, name, folder, policy)
            except OSError as error:
                failure = UserError(
                    f"{error_message(error)}\nThe grades are safe in the gradebook. "
                    f"`ridgeline status` will bring {folder} up to date."
                )
            folders.save_files(book, folder, files)
    if failure:
        raise failure


def _write_folder(book: Gradebook, set_name: str, folder: Path, files: dict[str, OurFile]) -> None:
    """Keeps `files` true to what is on disk, even if it fails half way."""
    for litter in (*folder.glob(PARTIAL_FILES), *folder.glob(f"feedback/{PARTIAL_FILES}")):
        litter.unlink(missing_ok=True)
    wanted = dict(_contents(book, set_name, folder)) if set_name else {}
    for name in files.keys() - wanted.keys():
        path = utf8_path(folder, name)
        if path.is_file() and _is_ours(path.read_bytes(), files[name]):
            path.unlink()
        del files[name]
    for name, (source, text) in wanted.items():
        ours = files.get(name, OurFile())
        if not source or source != ours.source:
            data = text().encode(errors="replace")
            _replace(utf8_path(folder, name), data, ours)
            files[name] = OurFile(source, file_digest(data))


def _contents(
    book: Gradebook, set_name: str, folder: Path
) -> Iterator[tuple[str, tuple[str, Callable[[], str]]]]:
    """Each file's name, a digest of what it is made from where that saves time, and its maker."""
    graded, listed = graded_set(book, set_name), folders.folder_rows(book, folder)
    found = grades(book, set_name, only=[row.student for row in listed])
    by_student = {each.student.id: each for each in found}
    about_set = file_digest(msgspec.json.encode(graded))
    for row in listed:
        grade = by_student[row.student]
        submission = grade.submission and replace(grade.submission, exported=False)
        made_from = about_set, replace(grade, submission=submission)
        source = file_digest(msgspec.json.encode(made_from))
        yield f"feedback/{row.page}", (source, partial(_page, book, graded, grade))
    rows = [(row.label, by_student[row.student]) for row in listed]
    yield "grades.csv", ("", lambda: grades_csv(rows))
    yield "results.jsonl", ("", lambda: "".join(result_line(*row) for row in rows))


def _page(book: Gradebook, graded: GradedSet, grade: Grade) -> str:
    from ridgeline.reports.feedback import feedback_page  # slow to import, and often needless

    return feedback_page(book, graded, grade)


def _is_ours(data: bytes, ours: OurFile) -> bool:
    """Version 1 recorded no digests, but its pages are marked."""
    return file_digest(data) == ours.digest if ours.digest else _OUR_MARK in data[:200]


def _replace(path: Path, data: bytes, ours: OurFile) -> None:
    """A file that someone has edited, or that is their own, is moved aside first."""
    old = path.read_bytes() if path.exists() else None
    if old == data:
        return
    if old and not _is_ours(old, ours):
        kept = path.rename(unused_path(path.with_stem(f"{path.stem[:50]}-edited")))
        marks = " To take written marks from it, use `ridgeline import-marks`." * (
            path.suffix == ".csv"
        )
        note = f"{path} was not as Ridgeline left it, so it is kept as {kept.name}.{marks}"
        logging.getLogger(__name__).warning("%s", printable(note))
    write_whole(path, data)

"""Writes grades.csv, results.jsonl and feedback/, and keeps them in step with the gradebook."""

import csv
import hashlib
import io
import json
import os
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from ridgeline.checker.exam.results import Outcome
from ridgeline.common.errors import UserError
from ridgeline.common.files import write_whole
from ridgeline.course.paths import Course
from ridgeline.course.policy import read_policy
from ridgeline.gradebook.grades import Grade, GradeStatus, QuestionGrade, grades
from ridgeline.gradebook.sets import graded_set, graded_sets
from ridgeline.gradebook.store import Gradebook, open_gradebook
from ridgeline.gradebook.submissions import (
    ANY_SUBMISSION,
    all_submissions,
    current_submissions,
    teams,
)
from ridgeline.reports.feedback import PAGE_START, feedback_page
from ridgeline.sheets.cells import safe_cell

Rows = list[tuple[str, Grade]]  # each student's label, and grade

_UNSAFE = re.compile(
    r'[/\\:*?"<>|\x00-\x1f]|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))' if os.name == "nt" else "/"
)
_MOST_NAME_BYTES = 250
_PARTIAL = ".[0-9]*[0-9].partial"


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
    key, pages = _key(book, folder), _page_names(folder, [label for label, _, _ in rows])
    query = "DELETE FROM output_rows WHERE folder = ? RETURNING page"
    earlier = {page for (page,) in book.db.execute(query, (key,)).fetchall()}
    book.db.executemany(
        "INSERT INTO output_rows VALUES (?, ?, ?, ?, ?, ?)",
        [(key, set_name, *row[1:], row[0], page) for row, page in zip(rows, pages)],
    )
    return sum(_remove_page(folder / "feedback" / page) for page in earlier.difference(pages))


def _remove_page(path: Path) -> bool:
    with suppress(OSError):
        with path.open("rb") as file:
            ours = file.read(len(PAGE_START)) == PAGE_START.encode()
        if ours:
            path.unlink()
            return True
    return False


def _key(book: Gradebook, folder: Path) -> bytes:
    """Relative to the course where it lies inside, so that a course can be moved."""
    folder, root = folder.resolve(), book.course.root.resolve()
    return os.fsencode(folder.relative_to(root) if folder.is_relative_to(root) else folder)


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


def write_folder(
    book: Gradebook, set_name: str, folder: Path, students: Collection[int] | None = None
) -> Rows:
    """Write the two tables, and everyone's pages or those of `students`."""
    # Under the write lock, so that an older grade is never written over a newer one.
    with book.transaction():
        query = """SELECT label, student, submission, page FROM output_rows
                   WHERE folder = ? AND set_name = ? ORDER BY rowid"""
        listed = book.db.execute(query, (_key(book, folder), set_name)).fetchall()
        current = {each.id for each in current_submissions(book, set_name).values()}
        replaced = [(s, id) for _, s, id, _ in listed if id != ANY_SUBMISSION and id not in current]
        earlier = all_submissions(book, set_name) if replaced else {}
        instead = {student: earlier[id] for student, id in replaced}
        found = grades(book, set_name, only=[row[1] for row in listed], instead=instead)
        by_student, graded = {each.student.id: each for each in found}, graded_set(book, set_name)
        rows = [(label, by_student[student]) for label, student, _, _ in listed]
        try:
            if students is None:  # what a killed command was in the middle of
                for partial in (*folder.glob(_PARTIAL), *folder.glob(f"feedback/{_PARTIAL}")):
                    partial.unlink(missing_ok=True)
            for _, student, _, page in listed:
                if students is None or student in students:
                    text = feedback_page(book, graded, by_student[student])
                    _write(folder / "feedback" / page, text)
            if rows:
                _write(folder / "grades.csv", _grades_csv(rows))
                _write(folder / "results.jsonl", "".join(_result_line(*row) for row in rows))
        except OSError as error:
            raise UserError(
                f"Cannot write in {folder}: {error.strerror}. The grades are safe in the gradebook."
                f" Mend that, and run `ridgeline feedback {set_name}`."
            ) from error
    return rows


def _write(path: Path, text: str) -> None:
    data = text.encode(errors="replace")
    with suppress(OSError):
        if path.stat().st_size == len(data) and path.read_bytes() == data:
            return
    write_whole(path, data)


def refresh_outputs(
    book: Gradebook, set_name: str, students: Collection[int] | None = None
) -> list[Path]:
    """Call this after anything that changes a grade. Gives the folders that it wrote in."""
    if rewritten := follow_settings(book):
        return rewritten.get(set_name, [])
    refresh_other_sets(book, set_name, students)
    return _refresh(book, set_name, students)


def refresh_other_sets(book: Gradebook, set_name: str, students: Collection[int] | None) -> None:
    """Slip days tie each set's penalty to the others."""
    if read_policy(book.course).late.slip_days:
        for name in graded_sets(book).keys() - {set_name}:
            _refresh(book, name, students)


def refresh_every_set(book: Gradebook) -> dict[str, list[Path]]:
    """Gives the folders that it wrote in, by set."""
    policy = _policy_text(book)
    folders = {name: _refresh(book, name, None) for name in graded_sets(book)}
    with book.transaction():
        book.db.execute("DELETE FROM output_rules")
        book.db.execute("INSERT INTO output_rules VALUES (?)", (policy,))
    return folders


def follow_settings(book: Gradebook) -> dict[str, list[Path]]:
    """Rewrite the folders if ridgeline.toml has changed since, as when a deadline is moved."""
    changed = book.value("SELECT policy FROM output_rules") != _policy_text(book)
    return refresh_every_set(book) if changed else {}


def _policy_text(book: Gradebook) -> bytes:
    return msgspec.json.encode(read_policy(book.course))


@contextmanager
def open_up_to_date(course: Course) -> Iterator[Gradebook]:
    """For a command that shows grades, so that the folders never say otherwise."""
    with open_gradebook(course) as book:
        follow_settings(book)
        yield book


def _refresh(book: Gradebook, set_name: str, students: Collection[int] | None) -> list[Path]:
    wanted = None if students is None else _with_groups(book, set_name, students)
    query = """SELECT folder, student FROM output_rows WHERE set_name = ?1 AND submission NOT IN
               (SELECT id FROM submissions WHERE set_name = ?1 AND NOT current)"""
    keys = {key for key, s in book.db.execute(query, (set_name,)) if wanted is None or s in wanted}
    folders = [book.course.root / os.fsdecode(key) for key in sorted(keys)]
    folders = [folder for folder in folders if (folder / "feedback").is_dir()]
    for folder in folders:
        write_folder(book, set_name, folder, wanted)
    return folders


def _with_groups(book: Gradebook, set_name: str, students: Collection[int]) -> set[int]:
    team_of = teams(book, set_name)
    touched = {team_of[student] for student in students if student in team_of}
    return {*students, *(student for student, team in team_of.items() if team in touched)}


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.6f}".rstrip("0").rstrip(".")


def _grades_csv(rows: Rows) -> str:
    names = list(dict.fromkeys(name for _, each in rows for name in each.questions))
    penalized = any(each.penalty for _, each in rows)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["student", *names, *["late_penalty"] * penalized, "total", "status"])
    for label, each in rows:
        points = {name: q.points for name, q in each.questions.items() if each.total is not None}
        numbers = [*map(points.get, names), *[each.penalty] * penalized, each.total]
        writer.writerow([safe_cell(label), *map(_number, numbers), each.status])
    return text.getvalue()


def _result_line(label: str, grade: Grade) -> str:
    questions = {
        name: _question(each)
        for name, each in grade.questions.items()
        if each.outcome or each.mark or each.override
    }
    line = {"student": label, "status": grade.status, "total": grade.total}
    reason = None if grade.status is GradeStatus.GRADED else grade.reason
    return json.dumps(line | {"questions": questions, "reason": reason}) + "\n"


def _question(each: QuestionGrade) -> dict[str, Any]:
    by_person = Outcome.PASSED if each.points == each.max_points else Outcome.WRONG
    return {
        "points": each.points,
        "max_points": each.max_points,
        "outcome": each.outcome or by_person,
        "mistake": each.mistake,
    }

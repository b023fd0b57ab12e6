"""Makes two records one student, and takes that back."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import msgspec

from ridgeline.common.errors import UserError
from ridgeline.gradebook.decisions import DecisionKind
from ridgeline.gradebook.people.ids import ACCOUNTS, IdRow, differ, give_ids, id_rows, ids_of, owner
from ridgeline.gradebook.people.students import Student, add_student, free_key, name_key
from ridgeline.gradebook.runs import load_summary
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import Submission, sets_of, submissions_of

# Their rows keep their ids.
_APPENDED = ("submissions", "decisions", "marks", "marked_apart", "links")
_FOLLOW_FILES = (
    DecisionKind.OVERRIDE,
    DecisionKind.DAYS_LATE,
    DecisionKind.REGRADE,
    DecisionKind.REQUEST,
    DecisionKind.ANSWER,
)


class _Before(msgspec.Struct):
    """What a link took from the record that it removed."""

    key: str
    name: str
    enrolled: int
    ids: list[IdRow]
    moved: dict[str, list[int]]  # by table
    grouped_in: list[str] = msgspec.field(name="teams")  # the sets in which it had a group


def link_by_hand(book: Gradebook, one: Student, other: Student) -> Student:
    """Gives the record that stays: the roster's, or else the first."""
    ours, theirs = ids_of(book, one.id), ids_of(book, other.id)
    if one.enrolled and other.enrolled and differ(ours, theirs):
        raise UserError(
            f"{one.key} and {other.key} are two people on the roster, with different ids. "
            "If they worked together, use `ridgeline group`."
        )
    accounts = [row for row in ours if row[0] in ACCOUNTS]
    if differ(accounts, theirs) and (both := sets_of(book, one.id) & sets_of(book, other.id)):
        raise UserError(
            f"{one.key} and {other.key} each handed in {min(both)}, from different accounts, so "
            "they are two people. If an earlier link was wrong, give it again with --clear."
        )
    if other.enrolled and not one.enrolled:
        one, other = other, one
    link(book, one.id, other.id)
    return one


def link(book: Gradebook, student: int, other: int) -> None:
    """Make two records one, which keeps the first's key."""
    with book.transaction():
        for set_name in sets_of(book, student) & sets_of(book, other):
            _keep_the_later(book, set_name, student, other)
        ids = ids_of(book, other)
        moved = {table: _column(book, "id", table, other) for table in _APPENDED}
        grouped_in = _column(book, "set_name", "teams", other)
        for table in book.tables_with("student"):
            query = f'UPDATE OR REPLACE "{table}" SET student = ? WHERE student = ?'
            book.db.execute(query, (student, other))
        query = "SELECT key, name, enrolled FROM students WHERE id = ?"
        key, name, enrolled = book.db.execute(query, (other,)).fetchone()
        book.db.execute("DELETE FROM students WHERE id = ?", (other,))
        give_ids(book, student, [("student", key, "")], take=False)
        book.db.execute(
            """UPDATE students SET enrolled = max(enrolled, :enrolled), name = CASE
               WHEN name = '' OR :enrolled > enrolled AND :name != '' THEN :name ELSE name END
               WHERE id = :id""",
            {"name": name, "enrolled": enrolled, "id": student},
        )
        # "ann (2)" was numbered only to tell it from the record that has just gone.
        query = "UPDATE students SET key = ?1 WHERE id = ?2 AND key = ?1 || ' (2)'"
        book.db.execute(query, (key, student))
        before = msgspec.json.encode(_Before(key, name, enrolled, ids, moved, grouped_in))
        book.insert("links", student=student, other=other, before=before, cleared=False)


def _keep_the_later(book: Gradebook, set_name: str, *students: int) -> None:
    """Of two submissions that count, and are becoming one student's."""
    works = [each for student in students for each in submissions_of(book, student, set_name)]
    if len(both := _current(book, works)) == 2:
        first, second = sorted(both, key=lambda each: each.id)
        loser = second if first.origin.is_later_than(second.origin) else first
        book.db.execute("UPDATE submissions SET current = 0 WHERE id = ?", (loser.id,))


def reassign(
    book: Gradebook, set_name: str, work: Submission, name: str, ids: dict[str, str]
) -> None:
    """Give work to whoever has an id, if its name in the download was misread."""
    rows, holder, label = id_rows(ids, set_name), work.student, work.origin.label
    student = owner(book, rows[0])
    if student == holder:
        return
    enrolled = book.value("SELECT enrolled FROM students WHERE id = ?", holder)
    if not enrolled and sets_of(book, holder) == {set_name}:  # a record made for this work alone
        book.db.execute("DELETE FROM ids WHERE student = ? AND kind != 'student'", (holder,))
        if student:
            link(book, student, holder)
        give_ids(book, student or holder, rows, take=False)
        return
    student = student or add_student(book, label, name)
    give_ids(book, student, rows, take=False)
    split = _Split(book, holder, student)
    split.move("ids", "kind = 'student' AND value = ?", label)
    split.move_work(set_name, {label})
    _keep_the_later(book, set_name, student)


def _column(book: Gradebook, column: str, table: str, student: int) -> list[Any]:
    rows = book.db.execute(f"SELECT {column} FROM {table} WHERE student = ?", (student,))
    return [value for (value,) in rows]


def _current(book: Gradebook, among: Iterable[Submission]) -> list[Submission]:
    query = "SELECT current FROM submissions WHERE id = ?"
    return [each for each in among if book.value(query, each.id)]


def kept_apart(book: Gradebook) -> set[frozenset[int]]:
    """Pairs whose link was taken back, which no likeness of names may join again."""
    return set(map(frozenset, book.db.execute("SELECT student, other FROM links WHERE cleared")))


def unlink(book: Gradebook, student: Student, names: Iterable[str]) -> str:
    """Give back the linked record that one of `names` meant, with its work. Gives its key."""
    link_id, other, before = _find_link(book, student, names)
    split, sets = _Split(book, student.id, other), sets_of(book, student.id)
    with book.transaction():
        key = free_key(book, before.key)
        book.insert("students", id=other, key=key, name=before.name, enrolled=before.enrolled)
        book.db.execute("UPDATE links SET cleared = 1 WHERE id = ?", (link_id,))
        ids = [*before.ids, ("student", before.key, "")]
        for each in ids:
            split.move("ids", "kind = ? AND value = ? AND set_name = ?", *each)
        for table, rows in before.moved.items():
            for id in rows:
                split.move(table, "id = ?", id)
        for set_name in before.grouped_in:
            split.move("teams", "set_name = ?", set_name)
        for set_name in sets:
            split.move_work(set_name, {value for kind, value, _ in ids if kind == "student"})
    return key


@dataclass(frozen=True)
class _Split:
    book: Gradebook
    student: int
    other: int

    def move(self, table: str, where: str, *values: object) -> None:
        query = f"UPDATE {table} SET student = ? WHERE student = ? AND {where}"
        self.book.db.execute(query, (self.other, self.student, *values))

    def move_work(self, set_name: str, labels: set[str]) -> None:
        """Move the submissions that a download named by one of `labels`, even since the link.

        Then move the marks and decisions that were made for files which only `other` now has.
        """
        book = self.book
        for each in submissions_of(book, self.student, set_name):
            if each.origin.label in labels:
                self.move("submissions", "id = ?", each.id)
        own, theirs = (submissions_of(book, each, set_name) for each in (self.student, self.other))
        for digest in _answers(book, theirs) - _answers(book, own):
            for table in book.tables_with("student") & book.tables_with("answer"):
                self.move(table, "set_name = ? AND answer = ?", set_name, digest)
        for digest in {each.files_digest for each in theirs} - {each.files_digest for each in own}:
            for kind in _FOLLOW_FILES:
                where = "set_name = ? AND work = ? AND kind = ?"
                self.move("decisions", where, set_name, digest, kind)
        for each in theirs:
            self.move("output_rows", "label = ?", each.origin.label)
        for works in (own, theirs):
            if works and not _current(book, works):
                book.db.execute("UPDATE submissions SET current = 1 WHERE id = ?", (works[-1].id,))


def _find_link(book: Gradebook, student: Student, names: Iterable[str]) -> tuple[int, int, _Before]:
    query = "SELECT id, other, before FROM links WHERE student = ? AND NOT cleared ORDER BY id DESC"
    links = [
        (id, other, msgspec.json.decode(before, type=_Before))
        for id, other, before in book.db.execute(query, (student.id,))
    ]
    wanted = set(map(name_key, names))
    for id, other, before in links:
        if wanted & {name_key(text) for text in (before.key, *(row[1] for row in before.ids))}:
            return id, other, before
    linked = ", ".join(repr(before.key) for _, _, before in links) or "no other record"
    raise UserError(f"There is no such link to clear. {student.key} is linked to {linked}.")


def _answers(book: Gradebook, works: Iterable[Submission]) -> set[str]:
    return {a.digest for each in works for a in load_summary(book, each.run).answers.values()}

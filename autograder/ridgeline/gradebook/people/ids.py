"""The ids by which platforms know students."""

from collections.abc import Mapping, Sequence

from ridgeline.gradebook.store import Gradebook
from ridgeline.platforms import Platform

IdRow = tuple[str, str, str]
ACCOUNTS = tuple(each.facts.account for each in Platform if each.facts.account)
# The surest first. One more kind, "student", is a file's or folder's name, and may be any of these.
ID_KINDS = (*ACCOUNTS, "anonymous", "sis", "login", "github", "email")
PER_SET = ("moodle", "anonymous", "team")  # for one set only. A "team" id is a group's name
_ANY_CASE = ("login", "github", "email")


def id_rows(ids: Mapping[str, str], set_name: str) -> list[IdRow]:
    """Kind, value and set, as the gradebook keeps them, the surest first."""
    rank = {kind: place for place, kind in enumerate(ID_KINDS)}
    return [
        (kind, value.lower() if kind in _ANY_CASE else value, set_name if kind in PER_SET else "")
        for kind, value in sorted(ids.items(), key=lambda pair: rank.get(pair[0], len(rank)))
        if value
    ]


def ids_of(book: Gradebook, student: int) -> list[IdRow]:
    query = "SELECT kind, value, set_name FROM ids WHERE student = ?"
    return book.db.execute(query, (student,)).fetchall()


def logins(book: Gradebook) -> set[str]:
    return {value for (value,) in book.db.execute("SELECT value FROM ids WHERE kind = 'login'")}


def owner(book: Gradebook, row: IdRow) -> int | None:
    return book.value("SELECT student FROM ids WHERE kind = ? AND value = ? AND set_name = ?", *row)


def owners(book: Gradebook, rows: list[IdRow]) -> list[int]:
    """Those who have one of these ids, and no surer id that says they are someone else."""
    found = dict.fromkeys(filter(None, (owner(book, row) for row in rows)))
    return [each for each in found if not differ(rows, ids_of(book, each))]


def differ(one: Sequence[IdRow], other: Sequence[IdRow]) -> bool:
    """The surest kind of id that both have settles it."""
    for kind in ID_KINDS:
        ours, theirs = ({row for row in rows if row[0] == kind} for rows in (one, other))
        if {row[2] for row in ours} & {row[2] for row in theirs}:
            return not ours & theirs
    return False


def give_ids(book: Gradebook, student: int, rows: list[IdRow], *, take: bool) -> None:
    """With `take`, an id moves from whoever had it, unless it is all that names their work."""
    book.db.executemany(
        """INSERT INTO ids (kind, value, set_name, student) VALUES (?, ?, ?, ?)
           ON CONFLICT (kind, value, set_name) DO UPDATE SET student = excluded.student
           WHERE ? AND (SELECT enrolled FROM students WHERE id = ids.student)""",
        [(*row, student, take) for row in rows],
    )

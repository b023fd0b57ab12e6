"""Decides which downloads and roster rows are the same person. A doubt keeps them apart."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import TYPE_CHECKING

from ridgeline.checker.errors import UserError
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.students import ID_KINDS, Student, add_student, id_rows, name_key
from ridgeline.gradebook.submissions import all_submissions, set_team, teams

if TYPE_CHECKING:
    from ridgeline.sheets.roster import RosterEntry

IdRow = tuple[str, str, str]
_TYPED_IDS = ("student", "login", "sis", "email", "github")  # what a file may be named after


def identify(book: Gradebook, set_name: str, key: str, name: str, ids: Mapping[str, str]) -> int:
    """The student whom a download names, added if need be."""
    rows = id_rows(ids, set_name)
    owners = _owners(book, rows)
    student = owners[0] if owners else add_student(book, key, name)
    _give_ids(book, student, [*rows, ("student", key, "")], take=False)
    return student


def enrol(
    book: Gradebook, entries: Sequence["RosterEntry"], set_name: str = "", *, groups: bool = False
) -> list[int]:
    """Put a sheet's students on the roster and join them to their work. Gives each entry's student.

    Moodle's worksheet also gives the set's groups and times; with `groups`, any sheet gives groups.
    """
    if not set_name and (groups or any("moodle" in each.ids for each in entries)):
        raise UserError("This sheet's groups or ids hold for one set only. Name it with --set.")
    rows = [id_rows(each.ids, set_name) for each in entries]
    uses = Counter(row for distinct in set(map(tuple, rows)) for row in distinct)
    with book.transaction():
        _recognize_moodle_groups(book, entries, set_name)
        kept = [[row for row in own if uses[row] == 1] or own[:1] for own in rows]
        known = {id for (id,) in book.db.execute("SELECT id FROM students WHERE enrolled")}
        found = [_enrol_one(book, entry, own) for entry, own in zip(entries, kept)]
        for entry, student in zip(entries, found):
            if entry.platform == "moodle" or groups:
                set_team(book, set_name, [student], entry.group or None)
            if entry.submitted and set_name:
                row = (set_name, student, entry.submitted.isoformat())
                book.db.execute("INSERT OR REPLACE INTO sheet_times VALUES (?, ?, ?)", row)
        _join_rosters(book, set(found), known)
        join_to_roster(book)
        return [_owner(book, own[0]) or 0 for own in kept]


def _enrol_one(book: Gradebook, entry: "RosterEntry", rows: list[IdRow]) -> int:
    student, *others = _owners(book, rows) or [add_student(book, _handle(entry), entry.name)]
    for other in others:
        if not _sets_of(book, student) & _sets_of(book, other):
            link(book, student, other)
    _give_ids(book, student, rows, take=True)
    book.db.execute(
        "UPDATE students SET enrolled = 1, name = coalesce(nullif(?, ''), name) WHERE id = ?",
        (entry.name, student),
    )
    return student


def _handle(entry: "RosterEntry") -> str:
    typed = (entry.ids[kind] for kind in _TYPED_IDS if kind in entry.ids)
    return next(typed, f"{entry.name or 'Participant'}_{next(iter(entry.ids.values()))}")


def _recognize_moodle_groups(
    book: Gradebook, entries: Sequence["RosterEntry"], set_name: str
) -> None:
    """A group's folder looks like a student's, and its number may be some participant's too."""
    groups = {name_key(each.group): each.group for each in entries if each.platform == "moodle"}
    query = """SELECT student, name FROM ids JOIN students ON student = students.id
               WHERE kind IN ('moodle', 'team') AND set_name = ? AND NOT enrolled"""
    for student, name in book.db.execute(query, (set_name,)).fetchall():
        if group := groups.get(name_key(name)):
            book.db.execute("DELETE FROM ids WHERE student = ? AND kind = 'moodle'", (student,))
            _give_ids(book, student, [("team", name_key(name), set_name)], take=True)
            set_team(book, set_name, [student], group)


def moodle_groups(book: Gradebook, set_name: str) -> dict[str, str]:
    """The set's known groups, by the `name_key` of their names."""
    return {name_key(team): team for team in teams(book, set_name).values()}


def _owner(book: Gradebook, row: IdRow) -> int | None:
    return book.value("SELECT student FROM ids WHERE kind = ? AND value = ? AND set_name = ?", *row)


def _owners(book: Gradebook, rows: list[IdRow]) -> list[int]:
    """Those who have one of these ids, and no surer id that says they are someone else."""
    found = dict.fromkeys(filter(None, (_owner(book, row) for row in rows)))
    query = "SELECT kind, value, set_name FROM ids WHERE student = ?"
    return [s for s in found if not _differ(rows, book.db.execute(query, (s,)).fetchall())]


def _differ(one: Sequence[IdRow], other: Sequence[IdRow]) -> bool:
    """The surest kind of id that both have settles it."""
    for kind in ID_KINDS:
        ours, theirs = ({row for row in rows if row[0] == kind} for rows in (one, other))
        if {row[2] for row in ours} & {row[2] for row in theirs}:
            return not ours & theirs
    return False


def _give_ids(book: Gradebook, student: int, rows: list[IdRow], *, take: bool) -> None:
    """With `take`, an id moves from whoever had it, unless it is all that names their work."""
    book.db.executemany(
        """INSERT INTO ids VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET student = excluded.student
           WHERE ? AND (SELECT enrolled FROM students WHERE id = ids.student)""",
        [(*row, student, take) for row in rows],
    )


def _sets_of(book: Gradebook, student: int) -> set[str]:
    query = "SELECT set_name FROM submissions WHERE student = ?"
    return {name for (name,) in book.db.execute(query, (student,))}


@dataclass
class _Person:
    id: int
    name: str
    enrolled: bool
    ids: list[IdRow] = field(default_factory=list)
    sets: set[str] = field(default_factory=set)

    def could_be(self, other: "_Person") -> bool:
        return not self.sets & other.sets and not _differ(self.ids, other.ids)

    def has(self, kind: str) -> bool:
        return any(row[0] == kind for row in self.ids)


def _people(book: Gradebook) -> list[_Person]:
    rows = book.db.execute("SELECT id, name, enrolled FROM students")
    people = {id: _Person(id, name, bool(enrolled)) for id, name, enrolled in rows}
    for kind, value, set_name, student in book.db.execute("SELECT * FROM ids"):
        people[student].ids.append((kind, value, set_name))
    for student, set_name in book.db.execute("SELECT student, set_name FROM submissions"):
        people[student].sets.add(set_name)
    return list(people.values())


def _join_rosters(book: Gradebook, listed: set[int], known: set[int]) -> None:
    """Two sheets may share no kind of id. A name that is alone in each of them then joins."""
    by_name: defaultdict[str, list[_Person]] = defaultdict(list)
    for each in _people(book) if listed - known and known - listed else ():
        if each.enrolled and each.name:
            by_name[_letters(name_key(each.name))].append(each)
    for namesakes in by_name.values():
        old = [each for each in namesakes if each.id not in listed]
        new = [each for each in namesakes if each.id not in known]
        if len(namesakes) == 2 and len(old) == len(new) == 1 and old[0].could_be(new[0]):
            link(book, old[0].id, new[0].id)


def join_to_roster(book: Gradebook) -> None:
    """Join work that no id ties to the roster: by its file's name, or by a name that is unique."""
    if not book.value("SELECT min(enrolled) < max(enrolled) FROM students"):
        return
    people = _people(book)
    roster: defaultdict[tuple[str, str], dict[int, _Person]] = defaultdict(dict)
    for each in people:
        for sign in _roster_signs(each) if each.enrolled else ():
            roster[sign][each.id] = each
    claims: defaultdict[int, list[_Person]] = defaultdict(list)
    for each in people:
        if not each.enrolled and not each.has("team"):
            found = next((roster[sign] for sign in _download_signs(each) if sign in roster), {})
            if len(found) == 1:
                claims[next(iter(found))].append(each)
    for each in people:
        claimants = claims.get(each.id, [])
        if all(a.could_be(b) for a, b in combinations([each, *claimants], 2)):
            for claimant in claimants:
                link(book, each.id, claimant.id)


def _roster_signs(person: _Person) -> Iterator[tuple[str, str]]:
    for kind, value, _ in person.ids:
        if kind in (*_TYPED_IDS, "canvas"):
            yield "id", value.casefold()
        if kind == "email":
            yield "mailbox", value.partition("@")[0]
        if kind in ("github", "login"):
            yield "clone", value
    if words := name_key(person.name).split():
        yield "name", _letters("".join(words))
        for cut in range(len(words)):  # Canvas puts the family name first, however long it is
            yield "squashed", _letters("".join(words[cut:] + words[:cut]))


def _download_signs(person: _Person) -> Iterator[tuple[str, str]]:
    """The surest first."""
    typed = [value.casefold() for kind, value, _ in person.ids if kind in _TYPED_IDS]
    yield from (("id", value) for value in typed)
    yield from (("mailbox", value) for value in typed)
    if person.name:
        yield "squashed" if person.has("canvas") else "name", _letters(name_key(person.name))
    else:
        yield from (("name", _letters(name_key(value))) for value in typed)
    for kind, value, _ in person.ids:
        if kind == "repository":  # called <assignment>-<login>, and both may hold hyphens
            yield from (("clone", value[m.end() :].lower()) for m in re.finditer("-", value))


def _letters(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", name) if c.isalnum())


def check_linkable(book: Gradebook, one: Student, other: Student) -> None:
    query = "SELECT kind, value, set_name FROM ids WHERE student = ?"
    ours, theirs = (book.db.execute(query, (each.id,)).fetchall() for each in (one, other))
    if one.enrolled and other.enrolled and _differ(ours, theirs):
        raise UserError(
            f"{one.key} and {other.key} are two people on the roster, with different ids. "
            "If they worked together, use `ridgeline group`."
        )


def link(book: Gradebook, student: int, other: int) -> None:
    """Make two records one, which keeps the first's key."""
    with book.transaction():
        for set_name in _sets_of(book, student) & _sets_of(book, other):
            _keep_later_attempt(book, set_name, student, other)
        tables = """SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c
                    WHERE t.type = 'table' AND c.name = 'student'"""
        for (table,) in book.db.execute(tables).fetchall():
            query = f'UPDATE OR REPLACE "{table}" SET student = ? WHERE student = ?'
            book.db.execute(query, (student, other))
        key, name, enrolled = book.db.execute(
            "DELETE FROM students WHERE id = ? RETURNING key, name, enrolled", (other,)
        ).fetchall()[0]
        _give_ids(book, student, [("student", key, "")], take=False)
        book.db.execute(
            """UPDATE students SET name = iif(name = '' OR ?2 > enrolled AND ?1 != '', ?1, name),
               enrolled = max(enrolled, ?2) WHERE id = ?3""",
            (name, enrolled, student),
        )


def _keep_later_attempt(book: Gradebook, set_name: str, student: int, other: int) -> None:
    query = "SELECT id FROM submissions WHERE student IN (?, ?) AND set_name = ? AND current"
    ids = sorted(id for (id,) in book.db.execute(query, (student, other, set_name)))
    first, second = map(all_submissions(book, set_name).__getitem__, ids)
    loser = second if first.origin.is_later_than(second.origin) else first
    book.db.execute("UPDATE submissions SET current = 0 WHERE id = ?", (loser.id,))

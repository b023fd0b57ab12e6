"""Decides which downloads and roster rows are the same person. A doubt keeps them apart."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import TYPE_CHECKING

from ridgeline.common.errors import UserError
from ridgeline.gradebook.groups import set_group
from ridgeline.gradebook.people.canvas import canvas_ids, correct_canvas_owners
from ridgeline.gradebook.people.ids import IdRow, differ, give_ids, id_rows, owner, owners
from ridgeline.gradebook.people.links import kept_apart, link
from ridgeline.gradebook.people.moodle import correct_moodle_owners, folder_owner, follow_groups
from ridgeline.gradebook.people.moodle import moodle_groups as moodle_groups
from ridgeline.gradebook.people.students import add_student, name_key
from ridgeline.gradebook.sets import graded_sets
from ridgeline.gradebook.sheet_dates import follow_dates
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import sets_of
from ridgeline.platforms import Platform

if TYPE_CHECKING:
    from ridgeline.intake.attempts import Attempt
    from ridgeline.sheets.roster import RosterEntry

_TYPED_IDS = ("student", "login", "sis", "email", "github")  # what a file may be named after


def identify(book: Gradebook, set_name: str, key: str, name: str, ids: Mapping[str, str]) -> int:
    """The student whom a download names, added if need be."""
    rows = id_rows(ids, set_name)
    known = owners(book, rows)
    if not known and ids.get("login") == key:  # an earlier download could not be sure of it
        known = owners(book, [("student", key, ""), *rows])
    student = known[0] if known else add_student(book, key, name)
    give_ids(book, student, [*rows, ("student", key, "")], take=False)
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
        has_worksheet = any(each.platform.facts.has_worksheet for each in entries)
        if has_worksheet:
            entries = correct_moodle_owners(book, set_name, entries)
        if users := {each.ids["canvas"]: each.name for each in entries if "canvas" in each.ids}:
            correct_canvas_owners(book, list(graded_sets(book)), users)
        kept = [[row for row in own if uses[row] == 1] or own[:1] for own in rows]
        known = {id for (id,) in book.db.execute("SELECT id FROM students WHERE enrolled")}
        found = [_enrol_one(book, entry, own) for entry, own in zip(entries, kept)]
        members = {student: entry.group for entry, student in zip(entries, found)}
        if groups or (has_worksheet and any(members.values())):
            follow_groups(book, set_name, members)
        if set_name:
            follow_dates(book, set_name, dict(zip(found, entries)))
        _join_rosters(book, set(found), known)
        join_to_roster(book)
        return [owner(book, own[0]) or 0 for own in kept]


def _enrol_one(book: Gradebook, entry: "RosterEntry", rows: list[IdRow]) -> int:
    student, *others = owners(book, rows) or [add_student(book, _handle(entry), entry.name)]
    for other in others:
        if not sets_of(book, student) & sets_of(book, other):
            link(book, student, other)
    give_ids(book, student, rows, take=True)
    book.db.execute(
        "UPDATE students SET enrolled = 1, name = coalesce(nullif(?, ''), name) WHERE id = ?",
        (entry.name, student),
    )
    return student


def _handle(entry: "RosterEntry") -> str:
    typed = (entry.ids[kind] for kind in _TYPED_IDS if kind in entry.ids)
    return next(typed, f"{entry.name or 'Participant'}_{next(iter(entry.ids.values()))}")


@dataclass
class _Person:
    id: int
    name: str
    enrolled: bool
    ids: list[IdRow] = field(default_factory=list)
    sets: set[str] = field(default_factory=set)

    def could_be(self, other: "_Person") -> bool:
        return not self.sets & other.sets and not differ(self.ids, other.ids)

    def has(self, kind: str) -> bool:
        return any(row[0] == kind for row in self.ids)


def _people(book: Gradebook) -> list[_Person]:
    rows = book.db.execute("SELECT id, name, enrolled FROM students")
    people = {id: _Person(id, name, bool(enrolled)) for id, name, enrolled in rows}
    for kind, value, set_name, student in book.db.execute(
        "SELECT kind, value, set_name, student FROM ids"
    ):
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
    people, apart = _people(book), kept_apart(book)
    roster: defaultdict[tuple[str, str], dict[int, _Person]] = defaultdict(dict)
    for each in people:
        for sign in _roster_signs(each) if each.enrolled else ():
            roster[sign][each.id] = each
    claims: defaultdict[int, list[_Person]] = defaultdict(list)
    for each in people:
        if not each.enrolled and not each.has("team"):
            found = next((roster[sign] for sign in _download_signs(each) if sign in roster), {})
            if len(found) == 1 and {each.id, *found} not in apart:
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
            yield "account", value
    if words := name_key(person.name).split():
        yield "name", _letters("".join(words))
        for cut in range(len(words)):  # the family name may come first, however long it is
            yield "squashed", _letters("".join(words[cut:] + words[:cut]))


def _download_signs(person: _Person) -> Iterator[tuple[str, str]]:
    """The surest first."""
    for kind, value, _ in person.ids:
        if kind == "prefixed":  # Blackboard's <title>_<login>, and both may hold underscores
            yield from (("account", value[m.end() :].lower()) for m in re.finditer("_", value))
    typed = [value.casefold() for kind, value, _ in person.ids if kind in _TYPED_IDS]
    yield from (("id", value) for value in typed)
    yield from (("mailbox", value) for value in typed)
    if person.name:
        any_order = person.has("canvas") or person.has("brightspace")
        yield "squashed" if any_order else "name", _letters(name_key(person.name))
    else:
        yield from (("name", _letters(name_key(value))) for value in typed)
    for kind, value, _ in person.ids:
        if kind == "repository":  # called <assignment>-<login>, and both may hold hyphens
            yield from (("account", value[m.end() :].lower()) for m in re.finditer("-", value))


def _letters(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", name) if c.isalnum())


def student_of(book: Gradebook, set_name: str, attempt: "Attempt", groups: dict[str, str]) -> int:
    ids, group = attempt.ids, None
    if attempt.platform is Platform.MOODLE:
        ids, group = folder_owner(book, set_name, attempt, groups)
    elif attempt.platform is Platform.CANVAS and attempt.files:
        ids = canvas_ids(book, attempt.files[0][1].path, attempt.label, {}) or ids
    key = f"{attempt.label} ({set_name})" if "team" in ids else attempt.label
    student = identify(book, set_name, key, attempt.name, ids or {"student": attempt.label})
    if group:
        set_group(book, set_name, [student], group)
    return student

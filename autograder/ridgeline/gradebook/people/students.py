"""Students, and finding them by what a person types."""

import re
import unicodedata
from collections import defaultdict

import msgspec

from ridgeline.common.errors import UserError
from ridgeline.gradebook.store import Gradebook


class Student(msgspec.Struct, frozen=True):
    id: int
    key: str  # unique, and what commands print and take
    name: str
    enrolled: bool  # on a roster
    ids: dict[str, str]  # by kind

    @property
    def is_group(self) -> bool:
        """Whether this record stands for a group, as a platform's download may name one."""
        return "team" in self.ids

    @property
    def is_person(self) -> bool:
        """Someone on the roster stays one when a group's folder is linked to them."""
        return self.enrolled or not self.is_group


def students(book: Gradebook, set_name: str = "") -> dict[int, Student]:
    """Everyone, by id, with the ids that hold in `set_name`."""
    ids: defaultdict[int, dict[str, str]] = defaultdict(dict)
    query = "SELECT student, kind, value FROM ids WHERE set_name IN ('', ?) ORDER BY rowid"
    for student, kind, value in book.db.execute(query, (set_name,)):
        ids[student][kind] = value
    rows = book.db.execute("SELECT id, key, name, enrolled FROM students ORDER BY key")
    return {id: Student(id, key, name, bool(enrolled), ids[id]) for id, key, name, enrolled in rows}


def free_key(book: Gradebook, wanted: str) -> str:
    key, count = wanted, 1
    while book.value("SELECT 1 FROM students WHERE key = ?", key):
        count += 1
        key = f"{wanted} ({count})"
    return key


def add_student(book: Gradebook, key: str, name: str) -> int:
    return book.insert("students", key=free_key(book, key), name=name)


def name_key(name: str) -> str:
    """The same for "Quill, Mara" and "mara quill"."""
    family, _, given = unicodedata.normalize("NFKC", name).casefold().partition(",")
    return " ".join(re.split(r"[\s_]+", f"{given} {family}".strip()))


class Directory:
    """Finds students by whatever a person types: a key, any id, or a name."""

    def __init__(self, book: Gradebook, set_name: str = "", *, unpadded: bool = False) -> None:
        """`unpadded` also finds an id that a spreadsheet has robbed of its leading zeros."""
        self._students = students(book, set_name)
        self._keys = {each.key: each for each in self._students.values()}
        self._ids: defaultdict[str, set[int]] = defaultdict(set)
        self._names: defaultdict[str, set[int]] = defaultdict(set)
        query = "SELECT student, value FROM ids WHERE ?1 = '' OR set_name IN ('', ?1)"
        for student, value in book.db.execute(query, (set_name,)):
            self._ids[name_key(value)].add(student)
            if unpadded:
                self._ids[name_key(value).lstrip("0")].add(student)
        for each in self._students.values():
            self._ids[name_key(each.key)].add(each.id)
            self._names[name_key(each.name)].add(each.id)

    def matches(self, text: str) -> list[Student]:
        named = self._names.get(name_key(text), set())
        if text in self._keys:
            return [self._keys[text]]
        found = self._ids.get(name_key(text), set()) | named
        return [self._students[each] for each in sorted(found)]

    def find(self, text: str) -> Student:
        found = self.matches(text)
        if len(found) == 1:
            return found[0]
        if found:
            raise UserError(f"{text!r} could be {_either(found)}. Give one of those.")
        part = name_key(text)
        near = [s for s in self._students.values() if part in name_key(f"{s.key} {s.name}")]
        hint = f"Do you mean {_either(near[:5])}?" if near else "`ridgeline roster` lists everyone."
        raise UserError(f"The gradebook has no student {text!r}. {hint}")


def _either(found: list[Student]) -> str:
    return " or ".join(repr(each.key) for each in found)

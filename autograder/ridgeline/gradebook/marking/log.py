"""Every tick, comment and rubric edit, appended and never changed.

An entry names the entries that its marker saw and replaced. So merging two ledgers is their union,
which is safe to repeat, and a conflict is two entries that differ and that nothing has replaced.
"""

import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from typing import Annotated

import msgspec

from ridgeline.gradebook.store import now

Points = Annotated[float, msgspec.Meta(ge=-10_000, le=10_000)]
Comment = Annotated[str, msgspec.Meta(max_length=200_000)]

TABLE = """CREATE TABLE IF NOT EXISTS marking_entries (
    set_name TEXT NOT NULL, id TEXT NOT NULL, entry BLOB NOT NULL, UNIQUE (set_name, id))"""


class Item(msgspec.Struct, frozen=True, tag="item"):
    points: Points
    comment: Comment
    removed: bool = False


class Verdict(msgspec.Struct, frozen=True, tag="verdict"):
    items: tuple[str, ...] = ()  # sorted
    zero: bool = False  # read, and it earns no item
    extra: Points | None = None  # beside the items' points
    comment: Comment = ""

    @property
    def is_mark(self) -> bool:
        """A comment alone must not become a zero."""
        return bool(self.items) or self.zero or self.extra is not None


class Entry(msgspec.Struct, frozen=True):
    id: str
    question: str
    subject: str  # a rubric item's id, or a pile's
    value: Item | Verdict
    replaces: tuple[str, ...]
    marker: str  # empty for the set's own rubric
    at: str


_decode = msgspec.json.Decoder(Entry).decode


def new_entry(
    question: str, subject: str, value: Item | Verdict, replaces: Iterable[str], marker: str
) -> Entry:
    return Entry(secrets.token_hex(10), question, subject, value, tuple(replaces), marker, now())


class Ledger:
    """One set's entries, read once. Call `add` inside a transaction."""

    def __init__(self, db: sqlite3.Connection, set_name: str) -> None:
        self._db, self._set_name = db, set_name
        self.entries: dict[str, Entry] = {}
        self._replaced: set[str] = set()
        self._heads: defaultdict[str, dict[str, list[Entry]]] = defaultdict(dict)
        self._items: defaultdict[str, dict[str, None]] = defaultdict(dict)
        query = "SELECT entry FROM marking_entries WHERE set_name = ? ORDER BY rowid"
        for (data,) in db.execute(query, (set_name,)):
            self._take(_decode(data))

    def _take(self, entry: Entry) -> None:
        self.entries[entry.id] = entry
        self._replaced.update(entry.replaces)
        heads = [*self.heads(entry.question, entry.subject), entry]
        self._heads[entry.question][entry.subject] = [
            each for each in heads if each.id not in self._replaced
        ]
        if isinstance(entry.value, Item):
            self._items[entry.question][entry.subject] = None

    def add(self, entries: Iterable[Entry]) -> list[Entry]:
        """Gives those that were new."""
        added = []
        for entry in entries:
            if entry.id not in self.entries:
                row = self._set_name, entry.id, msgspec.json.encode(entry)
                self._db.execute("INSERT INTO marking_entries VALUES (?, ?, ?)", row)
                self._take(entry)
                added.append(entry)
        return added

    def item_ids(self, question: str) -> list[str]:
        """In the order that they were made."""
        return list(self._items[question])

    def heads(self, question: str, subject: str) -> list[Entry]:
        """What nothing has replaced."""
        return self._heads[question].get(subject, [])

    def head_ids(self, question: str, subject: str) -> list[str]:
        return [each.id for each in self.heads(question, subject)]

    def versions(self, question: str, subject: str) -> list[Entry]:
        """The heads that say something different. More than one is a conflict."""
        distinct: dict[Item | Verdict, Entry] = {}
        for entry in self.heads(question, subject):
            if entry.value != Verdict():
                distinct.setdefault(entry.value, entry)
        return list(distinct.values())

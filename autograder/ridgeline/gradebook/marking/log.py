"""Every tick, comment and rubric edit, appended and never changed.

An edit names the edits that its marker saw and replaced. So merging two logs is their union,
which is safe to repeat, and a conflict is two edits that differ and that nothing has replaced.
"""

import secrets
from collections import defaultdict
from collections.abc import Iterable
from typing import Annotated

import msgspec

from ridgeline.gradebook.database import Database, now

Points = Annotated[float, msgspec.Meta(ge=-10_000, le=10_000)]
Comment = Annotated[str, msgspec.Meta(max_length=200_000)]


class RubricItem(msgspec.Struct, frozen=True, tag="item"):
    points: Points
    comment: Comment
    removed: bool = False


class RubricChoice(msgspec.Struct, frozen=True, tag="verdict"):
    items: tuple[str, ...] = ()  # sorted
    zero: bool = False  # read, and it earns no item
    extra: Points | None = None  # beside the items' points
    comment: Comment = ""

    @property
    def is_mark(self) -> bool:
        """A comment alone must not become a zero."""
        return bool(self.items) or self.zero or self.extra is not None


class Edit(msgspec.Struct, frozen=True):
    id: str
    question: str
    subject: str  # a rubric item's id, or an answer group's
    value: RubricItem | RubricChoice
    replaces: tuple[str, ...]
    marker: str  # empty for the set's own rubric
    at: str


_decode = msgspec.json.Decoder(Edit).decode


def new_edit(
    question: str,
    subject: str,
    value: RubricItem | RubricChoice,
    replaces: Iterable[str],
    marker: str,
) -> Edit:
    return Edit(secrets.token_hex(10), question, subject, value, tuple(replaces), marker, now())


class MarkingLog:
    """One set's edits, read once. Call `add` inside a transaction."""

    def __init__(self, database: Database, set_name: str) -> None:
        self._database, self._set_name = database, set_name
        self.edits: dict[str, Edit] = {}
        self._replaced: set[str] = set()
        self._heads: defaultdict[str, dict[str, list[Edit]]] = defaultdict(dict)
        self._items: defaultdict[str, dict[str, None]] = defaultdict(dict)
        query = "SELECT entry FROM marking_entries WHERE set_name = ? ORDER BY rowid"
        for (data,) in database.db.execute(query, (set_name,)):
            self._take(_decode(data))

    def _take(self, edit: Edit) -> None:
        self.edits[edit.id] = edit
        self._replaced.update(edit.replaces)
        heads = [*self.heads(edit.question, edit.subject), edit]
        self._heads[edit.question][edit.subject] = [
            each for each in heads if each.id not in self._replaced
        ]
        if isinstance(edit.value, RubricItem):
            self._items[edit.question][edit.subject] = None

    def add(self, edits: Iterable[Edit]) -> list[Edit]:
        """Gives those that were new."""
        added = []
        for edit in edits:
            if edit.id not in self.edits:
                row = {
                    "set_name": self._set_name,
                    "id": edit.id,
                    "entry": msgspec.json.encode(edit),
                }
                self._database.insert("marking_entries", **row)
                self._take(edit)
                added.append(edit)
        return added

    def write(
        self, question: str, subject: str, value: RubricItem | RubricChoice, marker: str
    ) -> None:
        """Replace whatever stands there."""
        self.add([new_edit(question, subject, value, self.head_ids(question, subject), marker)])

    def item_ids(self, question: str) -> list[str]:
        """In the order that they were made."""
        return list(self._items[question])

    def heads(self, question: str, subject: str) -> list[Edit]:
        """What nothing has replaced."""
        return self._heads[question].get(subject, [])

    def head_ids(self, question: str, subject: str) -> list[str]:
        return [each.id for each in self.heads(question, subject)]

    def versions(self, question: str, subject: str) -> list[Edit]:
        """The heads that say something different. More than one is a conflict."""
        distinct: dict[RubricItem | RubricChoice, Edit] = {}
        for edit in self.heads(question, subject):
            if edit.value != RubricChoice():
                distinct.setdefault(edit.value, edit)
        return list(distinct.values())

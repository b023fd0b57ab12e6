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

FORMAT = 2  # of the edits that are written now
OWN = "set-"  # starts the ids of the set's own items, and of the edits that bring them in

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


class Edit(msgspec.Struct, frozen=True):
    id: str
    question: str
    subject: str  # a rubric item's id, or an answer group's
    value: RubricItem | RubricChoice
    replaces: tuple[str, ...]
    marker: str  # empty for the set's own rubric
    at: str
    revision: int = 0  # how often the set's author had changed the question's rubric by then
    format: int = 1


_decode = msgspec.json.Decoder(Edit).decode


def last_edit(database: Database) -> int | None:
    """A number that grows with each new edit."""
    return database.value("SELECT max(rowid) FROM marking_entries")


class MarkingLog:
    """One set's edits, read once. Call `add` inside a transaction."""

    def __init__(self, database: Database, set_name: str) -> None:
        self._database, self._set_name = database, set_name
        self.edits: dict[str, Edit] = {}
        self._replaced: set[str] = set()
        self._heads: defaultdict[str, dict[str, list[Edit]]] = defaultdict(dict)
        self._items: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._set_edits: defaultdict[str, list[tuple[Edit, RubricItem]]] = defaultdict(list)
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
            if edit.id.startswith(OWN):
                self._set_edits[edit.question].append((edit, edit.value))

    def is_whole(self) -> bool:
        """Whether the file has neither gained nor lost an edit since it was read."""
        query = "SELECT count(*) FROM marking_entries WHERE set_name = ?"
        return self._database.value(query, self._set_name) == len(self.edits)

    def new_edit(
        self,
        question: str,
        subject: str,
        value: RubricItem | RubricChoice,
        replaces: Iterable[str],
        marker: str,
    ) -> Edit:
        id, revision = secrets.token_hex(10), self.revision(question)
        return Edit(id, question, subject, value, tuple(replaces), marker, now(), revision, FORMAT)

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
        heads = self.head_ids(question, subject)
        self.add([self.new_edit(question, subject, value, heads, marker)])

    def set_edits(self, question: str) -> list[tuple[Edit, RubricItem]]:
        """The history of the set's own rubric, oldest first."""
        return self._set_edits[question]

    def revision(self, question: str) -> int:
        return max((edit.revision for edit, _ in self._set_edits[question]), default=0)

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

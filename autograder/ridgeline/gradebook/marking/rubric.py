"""A question's rubric as it stands, and the points and comment that a verdict comes to."""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from ridgeline.gradebook.marking.log import Entry, Item, Ledger, Verdict
from ridgeline.gradebook.store import now

OWN = "set-"  # starts the ids of the set's own items, and of the entries that bring them in


class Score(NamedTuple):
    points: float | None  # None while it is unmarked or in conflict
    comment: str = ""


def follow_set(ledger: Ledger, question: str, rubric: Mapping[str, float]) -> None:
    """Bring in the set's own rubric, and any change that its author has made since."""
    last = {
        each.subject: each
        for each in ledger.entries.values()
        if each.question == question and each.id.startswith(OWN)
    }
    wanted = {_own_id(comment): Item(float(points), comment) for comment, points in rubric.items()}
    for subject, entry in last.items():
        assert isinstance(entry.value, Item)
        wanted.setdefault(subject, replace(entry.value, removed=True))
    for subject, item in wanted.items():
        if subject not in last or last[subject].value != item:
            before = (last[subject].id,) if subject in last else ()
            id = _own_id(repr((question, item, before)))  # the same in every gradebook
            ledger.add([Entry(id, question, subject, item, before, "", now())])


def _own_id(text: str) -> str:
    return OWN + hashlib.sha256(text.encode()).hexdigest()[:16]


class Rubric:
    def __init__(self, ledger: Ledger, question: str, most: float) -> None:
        self._ledger, self._question, self._most = ledger, question, most
        self.items: dict[str, Item] = {}
        self._disputed: set[str] = set()
        for id in ledger.item_ids(question):
            versions = [e.value for e in ledger.versions(question, id) if isinstance(e.value, Item)]
            self.items[id] = versions[0]
            if len({each.points for each in versions}) > 1:
                self._disputed.add(id)

    def verdict(self, pile: str) -> Verdict | None:
        """None in a conflict."""
        values = [each.value for each in self._ledger.versions(self._question, pile)] or [Verdict()]
        return values[0] if len(values) == 1 and isinstance(values[0], Verdict) else None

    def score(self, verdict: Verdict | None) -> Score:
        if verdict is None or not verdict.is_mark or self._disputed.intersection(verdict.items):
            return Score(None)
        ticked = [item for id, item in self.items.items() if id in verdict.items]
        total = sum(item.points for item in ticked) + (verdict.extra or 0)
        points = round(min(max(total, 0.0), self._most), 6)
        lines = [f"{_signed(item.points)}{item.comment}" for item in ticked]
        if ticked and verdict.extra:
            lines.append(f"{_signed(verdict.extra)}The marker's adjustment.")
        if points < self._most and (ticked or verdict.zero):
            lines += [
                f"Not earned: {item.comment}"
                for id, item in self.items.items()
                if id.startswith(OWN) and id not in verdict.items
                if item.points > 0 and not item.removed
            ]
        return Score(points, "\n".join(filter(None, [*lines, verdict.comment])))


def _signed(points: float) -> str:
    return f"{points:+g}: " if points else ""

"""A question's rubric as it stands, and the points and comment that a choice comes to."""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from ridgeline.gradebook.database import now
from ridgeline.gradebook.marking.log import Edit, MarkingLog, RubricChoice, RubricItem

OWN = "set-"  # starts the ids of the set's own items, and of the edits that bring them in


class RubricScore(NamedTuple):
    points: float | None  # None while it is unmarked or in conflict
    comment: str = ""


def follow_set(log: MarkingLog, question: str, rubric: Mapping[str, float]) -> None:
    """Bring in the set's own rubric, and any change that its author has made since."""
    last = {
        each.subject: each
        for each in log.edits.values()
        if each.question == question and each.id.startswith(OWN)
    }
    wanted = {
        _own_id(comment): RubricItem(float(points), comment) for comment, points in rubric.items()
    }
    for subject, edit in last.items():
        assert isinstance(edit.value, RubricItem)
        wanted.setdefault(subject, replace(edit.value, removed=True))
    for subject, item in wanted.items():
        if subject not in last or last[subject].value != item:
            before = (last[subject].id,) if subject in last else ()
            id = _own_id(repr((question, item, before)))  # the same in every gradebook
            log.add([Edit(id, question, subject, item, before, "", now())])


def _own_id(text: str) -> str:
    return OWN + hashlib.sha256(text.encode()).hexdigest()[:16]


class Rubric:
    def __init__(self, log: MarkingLog, question: str, most: float) -> None:
        self._log, self._question, self._most = log, question, most
        self.items: dict[str, RubricItem] = {}
        self._disputed: set[str] = set()
        for id in log.item_ids(question):
            versions = [
                e.value for e in log.versions(question, id) if isinstance(e.value, RubricItem)
            ]
            self.items[id] = versions[0]
            if len({each.points for each in versions}) > 1:
                self._disputed.add(id)

    def choice(self, group: str) -> RubricChoice | None:
        """None in a conflict."""
        values = [each.value for each in self._log.versions(self._question, group)] or [
            RubricChoice()
        ]
        return values[0] if len(values) == 1 and isinstance(values[0], RubricChoice) else None

    def score(self, choice: RubricChoice | None) -> RubricScore:
        if choice is None or not choice.is_mark or self._disputed.intersection(choice.items):
            return RubricScore(None)
        ticked = [item for id, item in self.items.items() if id in choice.items]
        total = sum(item.points for item in ticked) + (choice.extra or 0)
        points = round(min(max(total, 0.0), self._most), 6)
        lines = [f"{_signed(item.points)}{item.comment}" for item in ticked]
        if ticked and choice.extra:
            lines.append(f"{_signed(choice.extra)}The marker's adjustment.")
        if points < self._most and (ticked or choice.zero):
            lines += [
                f"Not earned: {item.comment}"
                for id, item in self.items.items()
                if id.startswith(OWN) and id not in choice.items
                if item.points > 0 and not item.removed
            ]
        return RubricScore(points, "\n".join(filter(None, [*lines, choice.comment])))


def _signed(points: float) -> str:
    return f"{points:+g}: " if points else ""

"""A question's rubric as it stands, and the points and comment that a choice comes to."""

from enum import StrEnum
from math import isclose
from typing import NamedTuple

from msgspec.structs import replace

from ridgeline.gradebook.marking.log import OWN, Edit, MarkingLog, RubricChoice, RubricItem


class Hold(StrEnum):
    """Why a marker's choice does not count until someone looks at it again."""

    CONFLICT = "conflict"  # markers disagree
    ITEM = "item"  # one of its items was removed, or has its points in conflict
    RUBRIC = "rubric"  # the author has since added an item, or changed what a number is out of


class Version(NamedTuple):
    """One marker's choice for an answer, and what it comes to."""

    choice: RubricChoice
    marker: str = ""
    points: float | None = None  # None while it is no mark, or is held
    hold: Hold | None = None


class Rubric:
    def __init__(self, log: MarkingLog, question: str, most: float) -> None:
        self._log, self._question, self._most = log, question, most
        self.items: dict[str, RubricItem] = {}
        self._disputed: set[str] = set()
        self._removals: dict[str, Edit] = {}
        for id in log.item_ids(question):
            for edit in log.versions(question, id):
                if isinstance(edit.value, RubricItem):
                    if self.items.setdefault(id, edit.value).points != edit.value.points:
                        self._disputed.add(id)
                    if edit.value.removed:
                        self._removals[id] = edit
        self._last_addition = 0  # the revision that last brought an item
        self._own_points: dict[int, dict[str, float]] = {}  # the set's own items, by revision
        self._own: dict[str, float] = {}
        for edit, item in log.set_edits(question):
            if edit.subject not in self._own:
                self._last_addition = edit.revision
            self._own = self._own | {edit.subject: 0 if item.removed else item.points}
            self._own_points[edit.revision] = self._own

    def versions(self, group: str) -> list[Version]:
        return [self.version(each) for each in self._log.versions(self._question, group)]

    def standing(self, group: str) -> Version:
        """What counts for an answer group."""
        versions = self.versions(group) or [Version(RubricChoice())]
        return versions[0] if len(versions) == 1 else Version(RubricChoice(), hold=Hold.CONFLICT)

    def version(self, edit: Edit) -> Version:
        choice = edit.value
        assert isinstance(choice, RubricChoice)
        if edit.format == 1 and (choice.items or choice.extra) and not self.is_mark(choice):
            choice = replace(choice, zero=True)  # version 1 gave a deduction alone 0
        if any(self._unsettled(id, edit) for id in choice.items):
            return Version(choice, edit.marker, hold=Hold.ITEM)
        if not self.is_mark(choice):
            return Version(choice, edit.marker)
        scale = self._scale_since(edit.revision) if choice.extra else 1
        if scale is None or edit.revision < self._last_addition:
            return Version(choice, edit.marker, hold=Hold.RUBRIC)
        if choice.extra:
            choice = replace(choice, extra=round(choice.extra * scale, 6))
        total = sum(item.points for item in self._ticked(choice)) + (choice.extra or 0)
        return Version(choice, edit.marker, round(min(max(total, 0.0), self._most), 6))

    def _scale_since(self, revision: int) -> float | None:
        """What a number given then is to be multiplied by. None if that would be a guess."""
        then, now = self._own_points.get(revision, self._own), self._own
        before, after = sum(then.values()), sum(now.values())
        if isclose(before, after):
            return 1
        alike = all(isclose(then.get(id, 0) * after, now[id] * before) for id in now)
        return after / before if alike and before else None

    def _unsettled(self, id: str, edit: Edit) -> bool:
        if removal := self._removals.get(id):
            if removal.format > 1 or edit.format > 1:  # version 1 went on counting it
                return True
        return id in self._disputed or id not in self.items

    def is_mark(self, choice: RubricChoice) -> bool:
        """Comments and deductions alone must not become a zero."""
        given = choice.extra is not None and choice.extra >= 0
        return choice.zero or given or any(item.points > 0 for item in self._ticked(choice))

    def _ticked(self, choice: RubricChoice) -> list[RubricItem]:
        return [item for id, item in self.items.items() if id in choice.items]

    def comment(self, version: Version) -> str:
        """What the student reads."""
        choice, ticked = version.choice, self._ticked(version.choice)
        lines = [f"{_signed(item.points)}{item.comment}" for item in ticked]
        if ticked and choice.extra:
            lines.append(f"{_signed(choice.extra)}The marker's adjustment.")
        if version.points is not None and version.points < self._most and (ticked or choice.zero):
            lines += [
                f"Not earned: {item.comment}"
                for id, item in self.items.items()
                if id.startswith(OWN) and id not in choice.items
                if item.points > 0 and not item.removed
            ]
        return "\n".join(filter(None, [*lines, choice.comment]))


def _signed(points: float) -> str:
    return f"{points:+g}: " if points else ""

"""Finds the student whom a row of a sheet means."""

from typing import TYPE_CHECKING

from ridgeline.common.errors import UserError
from ridgeline.gradebook.people.students import Directory
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import all_submissions

if TYPE_CHECKING:
    from ridgeline.sheets.roster import RosterEntry


class Finder:
    """By the name that grades.csv gives a student, by any id, or else by their own name."""

    def __init__(self, book: Gradebook, set_name: str) -> None:
        self._directory = Directory(book, set_name, unpadded=True)
        attempts = all_submissions(book, set_name).values()
        self._labels = {each.origin.label: each.student for each in attempts}

    def find(self, entry: "RosterEntry") -> int:
        if entry.ids.get("student") in self._labels:
            return self._labels[entry.ids["student"]]
        texts = list(entry.ids.values()) or [entry.name]
        matches = [self._directory.matches(text) if text else [] for text in texts]
        for found in matches:
            if len(found) == 1:
                return found[0].id
        could_be = " or ".join(sorted(repr(each.key) for each in matches[0]))
        problem = f"could be {could_be}" if could_be else "is nobody in the gradebook"
        raise UserError(
            f"{texts[0]!r} {problem}. Name the student as grades.csv does, "
            "in a column named student."
        )

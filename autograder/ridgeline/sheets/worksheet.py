"""The columns of Moodle's grading worksheet. A translated one has them in the same order:

identifier, [name, other ids], status, [opens, due, closes], [group], [marker], grade, maximum,
[workflow], can be changed, time of submission, [online text], time of grading, [feedback]
"""

import re
from dataclasses import dataclass
from itertools import pairwise

from ridgeline.sheets.cells import folded, read_number
from ridgeline.sheets.table import Row, Table

NO_TIME = ("", "-")
_STATUS_JOINT = " - "
_FIRST_TIME = 4  # the earliest column that a time of submission can be in
_BRACKETED = re.compile(r"[^(（]+[(（][^\d()（）]+[)）]\s*(</\w+>)?")  # Lithuanian's hold HTML


@dataclass(frozen=True)
class Worksheet:
    submitted: int | None
    due: int | None
    grade: int | None
    maximum: int | None
    details: list[int]  # the columns between the identifier and the grade, if it is translated

    def extension(self, table: Table, row: Row) -> str:
        """The end of the status, if that holds a date: only an extension puts one there."""
        for column in [*self.details, table.column("status")]:
            _, joint, last = row[column].rpartition(_STATUS_JOINT)
            if (joint or not self.details) and _holds_a_time(last):
                return last
        return ""


def time_columns(header: list[str]) -> list[int]:
    """Only "Last modified (submission)" and "Last modified (grade)" end in brackets, this late."""
    found = [at for at, title in enumerate(header) if _BRACKETED.fullmatch(title)]
    pairs = ([one, other] for one, other in pairwise(found) if one >= _FIRST_TIME)
    return next((pair for pair in pairs if pair[1] - pair[0] <= 3), [])


def is_worksheet(table: Table, rows: list[Row]) -> bool:
    if {"identifier", "lastmodifiedgrade"} <= set(table.headings):
        return True
    if not (times := time_columns(table.header)):
        return False
    prefixes = {row[0].rstrip("0123456789") for row in rows}
    timed = all(row[times[0]] == "-" or re.search(r"\d\D+\d", row[times[0]]) for row in rows)
    return len(prefixes) == 1 and "" not in prefixes and timed


def worksheet(table: Table, rows: list[Row]) -> Worksheet:
    if "lastmodifiedgrade" in table.headings:
        headings = ("lastmodifiedsubmission", "duedate", "grade", "maximumgrade")
        submitted, due, grade, maximum = map(table.column, headings)
        return Worksheet(submitted, due, grade, maximum, [])
    submitted = time_columns(table.header)[0]
    places = (submitted - 2, submitted - 3)
    maximum = next((at for at in places if rows and read_number(rows[0][at]) is not None), None)
    grade = None if maximum is None else maximum - 1
    details = list(range(1, grade or submitted - 3))
    return Worksheet(submitted, _due_column(rows, details), grade, maximum, details)


def _due_column(rows: list[Row], details: list[int]) -> int | None:
    """The second of the three columns that hold times alone. Any of them may be empty."""
    cells = {at: {row[at] for row in rows}.difference(NO_TIME) for at in details}
    timed = [
        at
        for at in details
        if all(_holds_a_time(each) and _STATUS_JOINT not in each for each in cells[at])
    ]
    starts = (at for at in timed if {at + 1, at + 2} <= set(timed) and cells[at + 1])
    return next((at + 1 for at in starts if at - 1 not in timed), None)


def _holds_a_time(text: str) -> bool:
    return len(re.findall(r"\d+", text)) > 3 and re.search(r"\d[:.h]\d\d", text) is not None


def is_draft(table: Table, row: Row) -> bool:
    return folded(row[table.column("status")]).startswith("draft")


def is_locked(table: Table, row: Row) -> bool:
    return folded(row[table.column("gradecanbechanged")]) == "no"

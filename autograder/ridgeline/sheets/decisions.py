"""Reads a sheet of extensions, excusals or days late, with a row a student."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ridgeline.common.errors import UserError
from ridgeline.common.text import clipped
from ridgeline.sheets.cells import folded, read_number
from ridgeline.sheets.roster import RosterEntry, header_likeness, people
from ridgeline.sheets.table import Row, Table, naming, read_table
from ridgeline.times import read_time

_DAYS = "days extradays extensiondays daysextended extension".split()
_UNTIL = "until extendeduntil newduedate newdeadline duedate due deadline".split()
_DAYS_LATE = "dayslate latedays days".split()
_EXCUSED = "excused excuse excusal exempt".split()
_YES = "yes y x true 1 ex excused exempt".split()
_NO = ["", *"- no n false 0".split()]
# A year of two digits must come last, or the hour in "March 7 11pm" would pass for one.
_HAS_YEAR = re.compile(r"\d{4}|\d\W*$")
_WHO = "Its header needs a column named student, id, username, email or name"


class Given(NamedTuple):
    where: str
    who: RosterEntry
    value: float | str  # days, or a date in ISO form
    reason: str
    set_name: str  # as typed, if the sheet has that column


def read_extensions(path: Path) -> Iterator[Given]:
    wanted = f"{_WHO}, and one named days or until."
    table = read_table(path, header_likeness, wanted)
    days, until = table.column(*_DAYS), table.column(*_UNTIL)
    if days is None and until is None:
        raise UserError(f"{path} has no column of extensions. {wanted}")
    for row, who in people(table):
        if row[days] or row[until]:
            with naming(table.where(row)):
                if row[days] and row[until]:
                    raise UserError("It gives both days and a date. Keep one.")
                yield _given(table, row, who, _days(row[days]) if row[days] else _date(row[until]))


def read_days_late(path: Path) -> Iterator[Given]:
    wanted = f"{_WHO}, and one named days late."
    table = read_table(path, header_likeness, wanted)
    if (days := table.column(*_DAYS_LATE)) is None:
        raise UserError(f"{path} has no column of days late. {wanted}")
    for row, who in people(table):
        if row[days]:
            with naming(table.where(row)):
                yield _given(table, row, who, _days(row[days]))


def read_excusals(path: Path) -> Iterator[Given]:
    table = read_table(path, header_likeness, f"{_WHO}.")
    excused = table.column(*_EXCUSED)
    # In a bare list, a long name looks like a remark.
    for row, who in people(table, with_remarks=excused is None):
        if excused is None or folded(row[excused]) in _YES:
            yield _given(table, row, who, 1.0)
        elif row[excused].casefold() not in _NO:
            with naming(table.where(row)):
                raise UserError(f"{clipped(row[excused], 100)!r} is neither yes nor no. Give one.")


def _given(table: Table, row: Row, who: RosterEntry, value: float | str) -> Given:
    reason = row[table.column("reason", "comment", "note", "notes")]
    set_name = row[table.column("set", "problemset", "assignment")]
    return Given(table.where(row), who, value, reason, set_name)


def _days(text: str) -> float:
    days = read_number(text.casefold().removesuffix("days").removesuffix("day"))
    if days is None:
        raise UserError(f"{clipped(text, 100)!r} is not a number of days. Give a number.")
    return days


def _date(text: str) -> str:
    with suppress(ValueError):
        return read_time(text).isoformat(" ")
    is_bare_date = ":" not in text and _HAS_YEAR.search(text)
    try:
        return read_time(f"{text} 23:59:59" if is_bare_date else text).isoformat(" ")
    except ValueError as error:
        raise UserError(
            f"The date {clipped(text, 100)!r} {error}. Write 2031-03-07 or 2031-03-07 17:00."
        ) from error

"""Decides what goes into each row of a platform's sheet, and who is left out and why."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum

from ridgeline.exports.canvas_groups import Sharing, is_personal
from ridgeline.exports.columns import GradeColumn
from ridgeline.gradebook.grades import Grade, GradeStatus
from ridgeline.gradebook.pending import Pending
from ridgeline.platforms import Platform
from ridgeline.reports.sentences import who
from ridgeline.sheets.cells import folded, read_number, show_number
from ridgeline.sheets.roster import RosterEntry, Sheet
from ridgeline.sheets.worksheet import is_draft, is_locked

_EXCUSED = ("ex", "excused", "exempt")


class Omission(Enum):
    """Why a student is left out, apart from a grade that is not final."""

    NO_SUBMISSION = "no submission"
    NO_ROW = "work that matches no row of the sheet"
    UNREADABLE = "unreadable"
    GRADER_FAULT = "grader fault"
    EXCUSED = "excused"
    EXCUSED_THERE = "excused on the platform"
    NOT_ASSIGNED = "N/A on the platform, which would discard a grade"
    LOCKED = "locked on the platform, which would skip a grade"
    GROUP_DIFFERS = "a group that Canvas grades as one, whose grades differ or are not all final"
    GROUP_UNKNOWN = "one member's own grade, which Canvas would copy to their whole group"
    NO_MEMBERS = "work that may be a group's, and matches no one group of the sheet"


LeftOut = Omission | tuple[Pending, ...]
_NO_SCORE = {
    GradeStatus.MISSING: Omission.NO_SUBMISSION,
    GradeStatus.UNREADABLE: Omission.UNREADABLE,
    GradeStatus.GRADER_FAULT: Omission.GRADER_FAULT,
}


@dataclass
class Filling:
    cells: dict[int, str] = field(default_factory=dict)  # by the row's start
    exported: list[tuple[RosterEntry, Grade]] = field(default_factory=list)
    left_out: defaultdict[LeftOut, list[str]] = field(default_factory=lambda: defaultdict(list))
    changed: list[str] = field(default_factory=list)  # grades that the sheet already had
    confirmed: int = 0  # likewise, and the same
    over_maximum: list[str] = field(default_factory=list)
    drafts: list[str] = field(default_factory=list)  # Moodle's download has them too


def fill(
    sheet: Sheet,
    column: GradeColumn,
    owners: Sequence[int],
    everyone: dict[int, Grade],
    sharings: Mapping[int, Sharing],
    *,
    scale: bool,
) -> Filling:
    """`owners` has the student of each of the sheet's rows."""
    filling, decimal_mark = Filling(), _decimal_mark(sheet)
    is_worksheet = sheet.platform.facts.has_worksheet
    some_missing = any(everyone[each].status is GradeStatus.MISSING for each in owners)
    for (row, entry), owner in zip(sheet.students, owners, strict=True):
        grade, old = everyone[owner], row[column.index]
        reason = _why_left_out(grade, old, sheet.platform)
        if not reason and grade.total is not None and owner in sharings:
            reason = _why_not_for_group(sharings[owner], some_missing)
        if not reason and is_worksheet and is_locked(sheet.table, row):
            reason = Omission.LOCKED
        if reason:
            filling.left_out[reason].append(who(grade))
            continue
        if grade.total is None:
            new = sheet.platform.facts.excusal
        else:
            ratio = (
                column.maximum / grade.max_points
                if scale and column.maximum and grade.max_points
                else 1
            )
            new = show_number(grade.total * ratio, decimal_mark)
            if column.maximum and round(grade.total * ratio, 2) > column.maximum:
                filling.over_maximum.append(who(grade))
        filling.exported.append((entry, grade))
        if is_worksheet and is_draft(sheet.table, row):
            filling.drafts.append(who(grade))
        if old and (
            old == new or (read_number(old) is not None and read_number(old) == read_number(new))
        ):
            filling.confirmed += 1
            continue
        filling.cells[row.start] = new
        if read_number(old) is not None:
            filling.changed.append(f"{who(grade)}: {old} to {new}")
    listed = set(owners)
    served = {everyone[each].group for each in listed} - {None}
    for student, grade in everyone.items():
        if student not in listed and grade.submission and grade.submission.student == student:
            if grade.group not in served:
                why = Omission.NO_MEMBERS if grade.student.is_group else Omission.NO_ROW
                filling.left_out[why].append(who(grade))
    return filling


def _why_left_out(grade: Grade, old: str, platform: Platform) -> LeftOut:
    if platform is Platform.CANVAS and folded(old) == "na":
        return Omission.NOT_ASSIGNED
    if grade.status is GradeStatus.EXCUSED:
        return tuple(grade.pending) or (() if platform.facts.excusal else Omission.EXCUSED)
    if folded(old) in _EXCUSED:
        return Omission.EXCUSED_THERE
    return _NO_SCORE.get(grade.status) or tuple(grade.pending)


def _why_not_for_group(sharing: Sharing, some_missing: bool) -> LeftOut:
    """Canvas copies each grade to the whole of a group that is graded as one."""
    if not sharing.as_one:
        return ()
    if len(sharing.members) == 1:  # the others would be among those with no submission
        return Omission.GROUP_UNKNOWN if some_missing and is_personal(sharing.members[0]) else ()
    graded = [each for each in sharing.members if each.status is not GradeStatus.EXCUSED]
    return Omission.GROUP_DIFFERS if len({(g.total, g.final) for g in graded}) > 1 else ()


def _decimal_mark(sheet: Sheet) -> str:
    """The platform reads numbers as it wrote them, in the downloader's language."""
    cells = (cell for row in sheet.table.rows for cell in row.cells)
    marks = (match[1] for cell in cells if (match := re.fullmatch(r"\d{1,4}([.,])\d+", cell)))
    return next(marks, "," if sheet.table.separator == ";" else ".")

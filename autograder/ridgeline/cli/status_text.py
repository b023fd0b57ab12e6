"""The table that `status` prints."""

from collections import Counter
from collections.abc import Sequence

from ridgeline.gradebook.grades import Grade, GradeStatus
from ridgeline.workflows.status import SetStatus, left_to_mark

_HEADINGS = "Set", "Audited", "Released", "Due", "Graded", "Left to mark"


def status_table(sets: Sequence[SetStatus]) -> str:
    if not sets:
        return "This course has no sets. Make one with `ridgeline new SET`."
    cells = [_HEADINGS, *map(_row, sets)]
    widths = [max(map(len, column)) for column in zip(*cells)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def _row(each: SetStatus) -> tuple[str, ...]:
    made = each.releases
    return (
        each.name,
        each.audited,
        f"{made[-1].day} (release {made[-1].number})" if made else "no",
        f"{each.due:%Y-%m-%d %H:%M %Z}" if each.due else "-",
        "-" if each.grades is None else _graded(each.grades),
        "-" if each.grades is None else str(sum(map(left_to_mark, each.grades))),
    )


def _graded(grades: list[Grade]) -> str:
    counts = Counter(each.status for each in grades)
    graded = f"{counts.pop(GradeStatus.GRADED, 0)} of {len(grades)}"
    others = [f"{counts[each]} {each.replace('_', ' ')}" for each in GradeStatus if counts[each]]
    if held := sum(bool(each.doubts) for each in grades):
        others.insert(0, f"{held} held for review")
    return f"{graded} ({', '.join(others)})" if others else graded

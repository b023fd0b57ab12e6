"""Keeps what a sheet says of time: when each student handed in, and their own due date."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from typing import TYPE_CHECKING

from ridgeline.course.policy import read_policy
from ridgeline.gradebook.decisions import Decision, DecisionKind, add_decision, decision_history
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import save_sheet_time

if TYPE_CHECKING:
    from ridgeline.sheets.roster import RosterEntry

AUTHOR = "Moodle's worksheet"


def follow_dates(book: Gradebook, set_name: str, entries: Mapping[int, "RosterEntry"]) -> None:
    """`entries` are by student."""
    set_due = read_policy(book.course).due(set_name)
    for student, entry in entries.items():
        # A time that was kept without its own due date would be late once the set is given one.
        if entry.submitted and (set_due or not entry.due):
            save_sheet_time(book, set_name, student, entry.submitted)
    dues = {
        student: each.due for student, each in entries.items() if each.platform.facts.has_worksheet
    }
    history = defaultdict(list)
    for each in decision_history(book, set_name) if dues else ():
        if each.kind is DecisionKind.EXTENSION:
            history[each.student].append(each)
    for student, due in _own_dates(book, dues, set_due).items():
        if _is_news(due, history[student]):
            decision = Decision(DecisionKind.EXTENSION, due, "", AUTHOR, student=student)
            add_decision(book, set_name, decision)


def _own_dates(
    book: Gradebook, dues: Mapping[int, datetime | None], set_due: datetime | None
) -> dict[int, str | None]:
    """A later date always counts. An earlier one counts if others have the set's own date: if
    nobody has, it is ridgeline.toml that gives the class more time."""
    own: dict[int, str | None] = dict.fromkeys(dues)
    if set_due:
        policy, usual = read_policy(book.course), set_due.replace(second=0, microsecond=0)
        dates = {student: policy.zoned(due) for student, due in dues.items() if due}
        agreed = usual in dates.values()
        for student, due in dates.items():
            if due > set_due or (agreed and due < usual):
                own[student] = due.isoformat()
    return own


def _is_news(due: str | None, history: list[Decision]) -> bool:
    """What staff gave stands, and so does their clearing of this very date."""
    if not history:
        return due is not None
    last = history[-1]
    if last.author == AUTHOR:
        return last.value != due
    cleared = [(each.author, each.value) for each in history[-2:-1]]
    return last.value is None and due is not None and cleared != [(AUTHOR, due)]

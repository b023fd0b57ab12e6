"""What staff decide for one student. Decisions are appended, and the latest of a kind counts."""

from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum

import msgspec

from ridgeline.gradebook.database import now
from ridgeline.gradebook.store import Gradebook

EVERYONE = 0  # in place of a student, for the whole class


class DecisionKind(StrEnum):
    OVERRIDE = "override"  # points for a question, or with no question the final total
    EXTENSION = "extension"  # a number of days, or a new due date in ISO form
    EXCUSAL = "excusal"
    DAYS_LATE = "days late"  # `question` names the attempt, if it is not the latest
    ACCEPTANCE = "accepted doubt"  # its kind; `question` holds its key
    CHOICE = "choice"  # of the attempt or file that counts, in words
    FLAW = "flaw"  # in a question, for EVERYONE: its remedy
    REQUEST = "regrade request"  # what the student asks
    ANSWER = "answer"  # to a request
    REGRADE = "regrade"  # history only: what a changed suite did


class Decision(msgspec.Struct, frozen=True):
    kind: DecisionKind
    value: float | str | None  # None takes the decision back
    reason: str
    author: str
    question: str = ""
    # These are filled in when it is saved.
    student: int = 0
    files_digest: str = ""  # of the files that counted at the time, if any
    at: str = ""


InForce = dict[tuple[DecisionKind, str], Decision]  # by kind and question


def add_decision(book: Gradebook, set_name: str, decision: Decision) -> None:
    row = msgspec.structs.asdict(decision) | {"at": now()}
    book.insert("decisions", set_name=set_name, work=row.pop("files_digest"), **row)


def decision_history(book: Gradebook, set_name: str) -> list[Decision]:
    query = """SELECT kind, value, reason, author, question, student, work, at
               FROM decisions WHERE set_name = ? ORDER BY id"""
    rows = book.db.execute(query, (set_name,))
    return [Decision(DecisionKind(kind), *rest) for kind, *rest in rows]


def decisions_in_force(book: Gradebook, set_name: str) -> defaultdict[int, InForce]:
    return in_force(decision_history(book, set_name))


def in_force(history: Sequence[Decision]) -> defaultdict[int, InForce]:
    found: defaultdict[int, InForce] = defaultdict(dict)
    for each in history:
        found[each.student][each.kind, each.question] = each
        if each.value is None:
            del found[each.student][each.kind, each.question]
    return found


def keep_days_late(
    book: Gradebook, set_name: str, history: Sequence[Decision], files: str, *, as_late: bool
) -> None:
    """For when other files come to count. `history` is one student's.

    Days late are given for certain files. They hold again when those come back, and pass to
    files that are `as_late` as the ones before.
    """
    given = [each for each in history if each.kind is DecisionKind.DAYS_LATE and not each.question]
    if not given or given[-1].value is None or given[-1].files_digest in ("", files):
        return
    own = [each for each in given if each.files_digest == files]
    if own or as_late:
        kept = msgspec.structs.replace((own or given)[-1], files_digest=files)
        add_decision(book, set_name, kept)

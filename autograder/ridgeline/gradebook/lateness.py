"""How late each submission is, and what that costs once slip days are spent."""

import math
from collections import Counter
from collections.abc import Mapping
from datetime import datetime, timedelta

import msgspec

from ridgeline.course.policy import Policy
from ridgeline.gradebook.decisions import DecisionKind, InForce, decisions_in_force
from ridgeline.gradebook.groups import counted_submissions
from ridgeline.gradebook.pending import Pending, Reason
from ridgeline.gradebook.sets import graded_sets
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import Origin, Submission, sheet_times
from ridgeline.intake.canvas_names import readings
from ridgeline.platforms import Platform

DAY = timedelta(days=1)


class Lateness(msgspec.Struct, frozen=True):
    submitted: datetime | None = None
    due: datetime | None = None  # with any extension
    days: int | None = 0  # None when nothing says how many
    slip_days: int = 0  # of `days`, those that were free
    percent: float = 0.0
    unknown: Pending | None = None  # why the penalty cannot be worked out yet


def lateness(
    book: Gradebook, policy: Policy, set_name: str, counted: Mapping[int, Submission]
) -> dict[int, Lateness]:
    """By student, for the submissions in `counted`."""
    rate = policy.percent_per_day(set_name)
    found = _days_late(book, policy, set_name, counted)
    if not rate:
        return found
    spent, unsure = _slip_days_spent_before(book, policy, set_name)
    for student, late in found.items():
        if late.days is None:
            found[student] = msgspec.structs.replace(late, unknown=_why_unknown(counted[student]))
        elif late.days:
            free = min(late.days, max(policy.late.slip_days - spent[student], 0))
            found[student] = msgspec.structs.replace(
                late,
                slip_days=free,
                percent=min((late.days - free) * rate, policy.late.most_percent),
                unknown=unsure.get(student) if free else None,
            )
    return found


def _why_unknown(submission: Submission) -> Pending:
    if submission.origin.late:
        return Pending(Reason.LATE_BY_UNKNOWN_DAYS)
    has_worksheet = submission.origin.platform.facts.has_worksheet
    return Pending(Reason.NO_WORKSHEET_TIME if has_worksheet else Reason.NO_TIME)


def _slip_days_spent_before(
    book: Gradebook, policy: Policy, set_name: str
) -> tuple[Counter[int], dict[int, Pending]]:
    """Slip days go to the earliest sets first. Also gives a set whose days are unknown."""
    spent: Counter[int] = Counter()
    unsure: dict[int, Pending] = {}
    names = list(graded_sets(book)) if policy.late.slip_days else []
    if all(policy.due(name) for name in names):
        names.sort(key=lambda name: policy.due(name) or datetime.max)
    for name in names:
        if name == set_name:
            break
        if policy.percent_per_day(name):
            earlier = _days_late(book, policy, name, counted_submissions(book, name))
            for student, late in earlier.items():
                spent[student] += late.days or 0
                if late.days is None:
                    unsure[student] = Pending(Reason.UNKNOWN_SLIP_DAYS, (name,))
    return spent, unsure


def _days_late(
    book: Gradebook, policy: Policy, set_name: str, counted: Mapping[int, Submission]
) -> dict[int, Lateness]:
    decisions, times = decisions_in_force(book, set_name), sheet_times(book, set_name)
    due = policy.due(set_name)
    return {
        student: _one(policy, due, each, times.get(student), decisions[student])
        for student, each in counted.items()
    }


def _one(
    policy: Policy,
    set_due: datetime | None,
    submission: Submission,
    sheet_time: datetime | None,
    decisions: InForce,
) -> Lateness:
    origin, due, extra_days = submission.origin, set_due, 0.0
    submitted = origin.submitted or sheet_time
    if extension := decisions.get((DecisionKind.EXTENSION, "")):
        if isinstance(extension.value, str):
            due = policy.deadline(extension.value)
            extra_days = _between(set_due, due) / DAY if set_due else 0
        else:
            extra_days = extension.value or 0
            due = set_due and set_due + extra_days * DAY
    given = decisions.get((DecisionKind.DAYS_LATE, ""))
    days: int | None = 0
    if (DecisionKind.EXCUSAL, "") in decisions:
        pass
    elif given and given.files_digest in ("", submission.files_digest):
        # Less 1e-3 of a day, so that an extension to 23:59 covers a due date's whole last day.
        days = max(math.ceil(float(given.value or 0) - max(extra_days, 0) - 1e-3), 0)
    elif submitted and due:
        submitted = policy.zoned(submitted)
        over = _between(due, submitted)
        if submitted.timestamp() - due.timestamp() > 60 * policy.late.grace_minutes:
            days = max(math.ceil(over / DAY), 1)
    elif origin.late or (due and _may_be_late(origin)):
        days = None
    return Lateness(submitted, due, days)


def _may_be_late(origin: Origin) -> bool:
    """With no time, and no flag. Canvas flags late work, but not a quiz's uploads."""
    if origin.platform is Platform.CANVAS and origin.names:
        return any(each.quiz for each in readings(origin.names[0]))
    return origin.time_damaged or origin.platform.facts.knows_time


def _between(start: datetime, end: datetime) -> timedelta:
    """By the wall clock, so that the night the clocks change is still one day."""
    return end.astimezone(start.tzinfo).replace(tzinfo=None) - start.replace(tzinfo=None)

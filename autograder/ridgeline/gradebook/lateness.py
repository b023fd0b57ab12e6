"""How late each submission is, and what that costs once slip days are spent."""

import math
from datetime import datetime, timedelta
from typing import NamedTuple

import msgspec

from ridgeline.course.policy import Policy
from ridgeline.gradebook.decisions import DecisionKind, InForce
from ridgeline.gradebook.pending import Pending, Reason
from ridgeline.gradebook.sets import graded_sets
from ridgeline.gradebook.sheet_dates import AUTHOR as WORKSHEET
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import Origin, Submission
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


class SlipDays(NamedTuple):
    used: int
    left: int
    open_set: str = ""  # one whose days late are not settled, so that these may change


def slip_order(book: Gradebook, policy: Policy) -> list[str]:
    """The sets that slip days go to, earliest first."""
    graded = graded_sets(book) if policy.late.slip_days else {}
    names = [name for name in graded if policy.percent_per_day(name)]
    if all(policy.due(name) for name in names):
        names.sort(key=lambda name: policy.due(name) or datetime.max)
    return names


def with_penalty(
    late: Lateness, submission: Submission, policy: Policy, rate: float, before: SlipDays
) -> Lateness:
    """`before` is what the student has spent on earlier sets."""
    if late.days is None:
        return msgspec.structs.replace(late, unknown=_why_unknown(submission))
    free = min(late.days, before.left)
    is_open = free and before.open_set
    return msgspec.structs.replace(
        late,
        slip_days=free,
        percent=min((late.days - free) * rate, policy.late.most_percent),
        unknown=Pending(Reason.UNKNOWN_SLIP_DAYS, (before.open_set,)) if is_open else None,
    )


def _why_unknown(submission: Submission) -> Pending:
    if submission.origin.late:
        return Pending(Reason.LATE_BY_UNKNOWN_DAYS)
    has_worksheet = submission.origin.platform.facts.has_worksheet
    return Pending(Reason.NO_WORKSHEET_TIME if has_worksheet else Reason.NO_TIME)


def days_late(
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
            if set_due and extension.author != WORKSHEET:  # only Moodle can give an earlier date
                due = max(due, set_due)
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
    elif origin.late or (due and may_be_late(origin)):
        days = None
    return Lateness(submitted, due, days)


def earlier_days_late(
    policy: Policy,
    set_due: datetime | None,
    attempt: Submission,
    last: Lateness,
    decisions: InForce,
) -> Lateness:
    """Of an attempt before the `last`, to which alone a sheet's time belongs."""
    late = days_late(policy, set_due, attempt, None, decisions)
    if late.submitted or (DecisionKind.DAYS_LATE, "") in decisions:
        return late
    if last.days == 0 and last.submitted:
        return msgspec.structs.replace(late, days=0)
    if last.days != 0 and attempt.origin.platform is Platform.PLAIN:
        return msgspec.structs.replace(late, days=None)
    return late


def may_be_late(origin: Origin) -> bool:
    """With no time, and no flag. Canvas flags late work, but not a quiz's uploads."""
    if origin.platform is Platform.CANVAS and origin.names:
        return any(each.quiz for each in readings(origin.names[0]))
    return origin.time_damaged or origin.platform.facts.knows_time


def _between(start: datetime, end: datetime) -> timedelta:
    """By the wall clock, so that the night the clocks change is still one day."""
    return end.astimezone(start.tzinfo).replace(tzinfo=None) - start.replace(tzinfo=None)

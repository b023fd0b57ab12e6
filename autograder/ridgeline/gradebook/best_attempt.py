"""Finds the best of a student's attempts, where the course counts that one.

Attempts are ranked by the most that each could still get. So while another could turn out
better, it is that one which markers and reviewers are shown, and the grade is not final.
"""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from ridgeline.gradebook.decisions import Decision, DecisionKind, InForce
from ridgeline.gradebook.doubts import OpenDoubt
from ridgeline.gradebook.runs import Summary
from ridgeline.gradebook.submissions import Submission


class BestOf(msgspec.Struct, frozen=True):
    number: int  # of the attempt that is shown
    count: int
    so_far: float | None  # the highest total that any of them has now
    days_may_change: bool  # one that is more or less late may still win


class Standing(NamedTuple):
    """Attempts are ranked by these, in this order."""

    most: float
    final: bool
    earliness: float  # minus the days late, so that a tie spends the fewest slip days
    is_latest: bool


def contenders(
    attempts: Sequence[Submission], latest: Submission, decisions: InForce
) -> dict[int, Submission]:
    """By number. `latest` is the one that would count otherwise, and may be staff's choice."""
    choice = decisions.get((DecisionKind.CHOICE, ""))
    if (DecisionKind.OVERRIDE, "") in decisions or (DecisionKind.EXCUSAL, "") in decisions:
        return {}
    if choice and choice.files_digest == latest.files_digest:
        return {}
    return {
        number: latest if each.attempt == latest.attempt else each
        for number, each in enumerate(attempts, 1)
        if each.attempt == latest.attempt or not _was_passed_over(each, choice)
    }


def _was_passed_over(attempt: Submission, choice: Decision | None) -> bool:
    return bool(choice and attempt.at <= choice.at and attempt.files_digest != choice.files_digest)


def decisions_for_earlier(
    attempt: Submission, latest: Submission, decisions: InForce, history: Sequence[Decision]
) -> InForce:
    """A student's decisions, with only those days late that were given for this attempt."""
    key = DecisionKind.DAYS_LATE, ""
    found = {other: each for other, each in decisions.items() if other != key}
    for each in history:
        if each.kind is DecisionKind.DAYS_LATE and each.files_digest in ("", attempt.files_digest):
            # Where the same files came twice, days that name no attempt are the later one's.
            if each.question or each.files_digest != latest.files_digest:
                found[key] = each
    if key in found and found[key].value is None:
        del found[key]
    return found


def is_moot(doubt: OpenDoubt, ours: Summary, other: Summary | None) -> bool:
    """The rule says which attempt counts, unless the work is split between the two."""
    if doubt.kind not in ("which_attempt", "fewer_answers") or not (other and other.has_work):
        return False
    return ours.answered <= other.answered or other.answered <= ours.answered

"""Moves the due dates in ridgeline.toml, and leaves the rest of the file as it was written."""

from datetime import date, datetime, timedelta

import tomlkit

from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course
from ridgeline.course.policy import Policy, read_policy

MOST_WEEKS = 1000


def due_dates(policy: Policy) -> dict[str, datetime]:
    """By set, earliest first."""
    dated = [(due, name) for name in policy.sets if (due := policy.due(name))]
    return {name: due for due, name in sorted(dated)}


def moved_settings(course: Course, move: date | timedelta | None) -> bytes:
    """The file with every due date later by `move`, or with the first of them on that day."""
    policy, text = read_policy(course), course.settings_file.read_bytes()
    if not (dates := due_dates(policy)):
        return text
    first = min(dates.values()).date()
    if move is None:
        raise UserError(
            f"The course has due dates, from {first} on. Say where they move, with "
            "--first-due DATE or --weeks N. To leave them as they are, give --weeks 0."
        )
    shift = move - first if isinstance(move, date) else move
    if not timedelta(0) <= shift <= timedelta(weeks=MOST_WEEKS):
        raise UserError(
            f"The first due date is {first}, and cannot move to {first + shift}. "
            f"Give a later day, within {MOST_WEEKS} weeks of it."
        )
    settings = tomlkit.parse(text.decode("utf-8-sig"))
    for name in dates:
        later = _as_written(policy, name) + shift  # by the wall clock, whatever the zone does
        settings["sets"][name]["due"] = tomlkit.value(later.isoformat())
    return settings.as_string().encode()


def _as_written(policy: Policy, set_name: str) -> date:
    """A bare date stays one, and only a time that had an offset has one."""
    given = policy.sets[set_name].due
    due, text = policy.deadline(given), str(given).strip()
    if len(text) <= len("2031-03-04"):
        return due.date()
    return due if datetime.fromisoformat(text).tzinfo else due.replace(tzinfo=None)

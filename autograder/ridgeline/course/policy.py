"""The course's rules on deadlines, written questions and the term, from ridgeline.toml."""

from datetime import date, datetime, time
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

import msgspec

from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course
from ridgeline.course.settings import read_settings

Percent = Annotated[float, msgspec.Meta(ge=0, le=100)]
Count = Annotated[int, msgspec.Meta(ge=0, le=100_000)]
Weight = Annotated[float, msgspec.Meta(ge=0, le=100_000)]
WhichAttempt = Literal["latest", "best"]


class LateRules(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    grace_minutes: Count = 0
    percent_per_day: Percent = 0
    most_percent: Percent = 100
    percent_of: Literal["maximum", "earned"] = "maximum"
    slip_days: Count = 0


class TermRules(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    weight: Weight | None = None  # of each set that has none of its own
    drop_lowest: Count = 0


class SetRules(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    due: Any = None
    written: bool | None = None
    percent_per_day: Percent | None = None
    attempt: WhichAttempt | None = None
    weight: Weight | None = None


class Policy(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    format: int = 1
    timezone: str = ""
    written: bool = True
    attempt: WhichAttempt = "latest"
    late: LateRules = LateRules()
    term: TermRules = TermRules()
    sets: dict[str, SetRules] = {}

    def counts_written(self, set_name: str) -> bool:
        own = self.sets.get(set_name, SetRules()).written
        return self.written if own is None else own

    def counts_best(self, set_name: str) -> bool:
        return (self.sets.get(set_name, SetRules()).attempt or self.attempt) == "best"

    def percent_per_day(self, set_name: str) -> float:
        own = self.sets.get(set_name, SetRules()).percent_per_day
        return self.late.percent_per_day if own is None else own

    def weight(self, set_name: str) -> float | None:
        own = self.sets.get(set_name, SetRules()).weight
        return self.term.weight if own is None else own

    def due(self, set_name: str) -> datetime | None:
        due = self.sets.get(set_name, SetRules()).due
        return None if due is None else self.deadline(due)

    def deadline(self, given: object) -> datetime:
        """A date and time, as TOML or a person gives it. A bare date means that day's end."""
        try:
            text = given.isoformat() if isinstance(given, date) else str(given).strip()
            if len(text) <= len("2031-03-04"):
                return self.zoned(datetime.combine(date.fromisoformat(text), time(23, 59, 59)))
            return self.zoned(datetime.fromisoformat(text))
        except (ValueError, OverflowError) as error:
            raise UserError(f"Cannot read the date {given}. Write 2031-03-04 23:59.") from error

    def zoned(self, moment: datetime) -> datetime:
        """`moment` on the course's clock, where a day is a calendar day."""
        if self.timezone:
            zone = ZoneInfo(self.timezone)
            return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
        if moment.tzinfo:
            return moment
        raise UserError(
            f"The time {moment} has no time zone. Put a line such as "
            'timezone = "America/Chicago" at the top of ridgeline.toml.'
        )


def read_policy(course: Course) -> Policy:
    path = course.settings_file
    policy = read_settings(path, Policy)
    try:
        if policy.timezone:
            ZoneInfo(policy.timezone)
    except (LookupError, ValueError, OSError) as error:
        raise UserError(
            f"{path}: there is no time zone {policy.timezone!r}. Use a name such as Europe/Paris."
        ) from error
    for name in policy.sets:
        try:
            course.problem_set(name)
            policy.due(name)
        except UserError as error:
            raise UserError(f"{path}, [sets.{name}]: {error}") from error
    return policy

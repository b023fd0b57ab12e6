"""Why a grade is not final. `reports.sentences` puts each reason into words."""

from enum import Enum, auto
from typing import NamedTuple


class Reason(Enum):
    NO_SCORE = auto()  # `about` is the cause
    UNMARKED = auto()  # `about` has the questions
    NEW_QUESTION = auto()  # `about` has the questions that its run lacks
    DOUBT = auto()  # `about` has the kinds
    OLD_OVERRIDE = auto()
    OLD_DECISION = auto()  # `about` has the kinds of those that seem to be an earlier term's
    OTHER_MAXIMUM = auto()  # an override is from before a drop, or is over today's maximum
    LATE_BY_UNKNOWN_DAYS = auto()
    NO_WORKSHEET_TIME = auto()
    NO_TIME = auto()
    UNKNOWN_SLIP_DAYS = auto()  # `about` is the earlier set whose days late are unknown
    ATTEMPT_LATE = auto()  # `about` is the number of an earlier attempt with unknown days late
    ATTEMPT_STALE = auto()  # `about` is the number of an attempt that an older suite graded


class Pending(NamedTuple):
    reason: Reason
    about: tuple[str, ...] = ()

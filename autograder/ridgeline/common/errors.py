"""Errors whose message is meant for a person."""


class UserError(Exception):
    """Bad input. The message names the cause and the remedy, and is shown with no traceback."""


class Unreadable(UserError):
    """A submission that cannot be graded as it stands. It gets no score, not a zero."""


class GraderFault(Exception):
    """Our own failure, which must never become a student's zero."""

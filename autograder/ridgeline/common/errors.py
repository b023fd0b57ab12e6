"""Errors whose message is meant for a person."""


class UserError(Exception):
    """Bad input. The message names the cause and the remedy, and is shown with no traceback."""


class Unreadable(UserError):
    """A submission that cannot be graded as it stands. It gets no score, not a zero."""


class GraderFault(Exception):
    """Our own failure, which must never become a student's zero."""


def error_message(error: Exception) -> str:
    """Windows refuses a file that another program has open, often as if rights were lacking."""
    if isinstance(error, PermissionError) and error.filename:
        return (
            f"Cannot use {error.filename}: {error.strerror}. If it is open in a spreadsheet or "
            "another program, close it. Otherwise check its permissions. Then try again."
        )
    return str(error)

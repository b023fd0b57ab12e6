"""Who hands in together, and the submission that counts for each member."""

from collections.abc import Collection

from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import Submission, current_submissions


def counted_submissions(book: Gradebook, set_name: str) -> dict[int, Submission]:
    """By student: their own submission, unless they have none or their group has a later one.

    Where the best attempt counts, `graded_submissions` may give another.
    """
    counted, group_of = current_submissions(book, set_name), groups_of(book, set_name)
    latest: dict[str, Submission] = {}
    for student, each in counted.items():
        group = group_of.get(student)
        if group is not None and not (
            group in latest and latest[group].origin.is_later_than(each.origin)
        ):
            latest[group] = each
    for student, group in group_of.items():
        if shared := latest.get(group):
            if student not in counted or shared.origin.is_later_than(counted[student].origin):
                counted[student] = shared
    return counted


def groups_of(book: Gradebook, set_name: str) -> dict[int, str]:
    """Each group member's group."""
    return dict(book.db.execute("SELECT student, team FROM teams WHERE set_name = ?", (set_name,)))


def set_group(book: Gradebook, set_name: str, members: Collection[int], group: str | None) -> None:
    """Put students in a group, to share a submission; None takes them out."""
    rows = [(set_name, each) for each in members]
    book.db.executemany("DELETE FROM teams WHERE set_name = ? AND student = ?", rows)
    if group is not None:
        query = "INSERT INTO teams (set_name, student, team) VALUES (?, ?, ?)"
        book.db.executemany(query, [(*row, group) for row in rows])

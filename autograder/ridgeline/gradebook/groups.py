"""Gives each member of a group the submission that counts for the group."""

from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import Submission, current_submissions, teams


def counted_submissions(book: Gradebook, set_name: str) -> dict[int, Submission]:
    """By student: their own submission, unless they have none or their group has a later one."""
    counted, team_of = current_submissions(book, set_name), teams(book, set_name)
    latest: dict[str, Submission] = {}
    for student, each in counted.items():
        team = team_of.get(student)
        if team is not None and not (
            team in latest and latest[team].origin.is_later_than(each.origin)
        ):
            latest[team] = each
    for student, team in team_of.items():
        if shared := latest.get(team):
            if student not in counted or shared.origin.is_later_than(counted[student].origin):
                counted[student] = shared
    return counted

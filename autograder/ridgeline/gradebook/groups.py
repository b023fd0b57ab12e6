"""Gives each member of a group the submission that counts for the group."""

from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import Submission, current_submissions, teams


def counted_submissions(book: Gradebook, set_name: str) -> dict[int, Submission]:
    """By student: their own submission, or else the latest from anyone in their group."""
    counted, team_of = current_submissions(book, set_name), teams(book, set_name)
    latest = {team_of[student]: each for student, each in counted.items() if student in team_of}
    borrowed = {student: latest[team] for student, team in team_of.items() if team in latest}
    return borrowed | counted

"""Checks a decision before it is saved."""

from msgspec.structs import replace

from ridgeline.common.errors import UserError
from ridgeline.course.policy import read_policy
from ridgeline.gradebook.decisions import Decision, DecisionKind, add_decision, decisions_in_force
from ridgeline.gradebook.grades import grades
from ridgeline.gradebook.groups import counted_submissions
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import teams

MOST_DAYS = 1000


def decide(book: Gradebook, set_name: str, decision: Decision, *, whole_group: bool) -> list[int]:
    """Save it, tied to the files that count now, and give the students whom it reached."""
    book.course.problem_set(set_name)
    _check(book, set_name, decision)
    team_of, counted = teams(book, set_name), counted_submissions(book, set_name)
    team = team_of.get(decision.student) if whole_group else None
    members = [each for each in team_of if team_of[each] == team] or [decision.student]
    for student in members:
        work = counted[student].work if student in counted else ""
        add_decision(book, set_name, replace(decision, student=student, work=work))
    return members


def _check(book: Gradebook, set_name: str, decision: Decision) -> None:
    value, policy = decision.value, read_policy(book.course)
    if value is None:
        in_force = decisions_in_force(book, set_name)[decision.student]
        if (decision.kind, decision.question) not in in_force:
            raise UserError(f"There is no such {decision.kind} to clear. See `ridgeline show`.")
    elif isinstance(value, str):
        until, due = policy.deadline(value), policy.due(set_name)
        if due is None:
            raise UserError(
                f"{set_name} has no due date. Put one in ridgeline.toml, or use --days."
            )
        if until < due:
            raise UserError(f"{value} is before the set's due date, {due}. Give a later date.")
    elif decision.kind is DecisionKind.OVERRIDE:
        _check_override(book, set_name, decision, value)
    elif not 0 <= value <= MOST_DAYS:
        raise UserError(f"{value:g} is not a number of days. Give 0 to {MOST_DAYS}.")


def _check_override(book: Gradebook, set_name: str, decision: Decision, points: float) -> None:
    (grade,) = grades(book, set_name, only=[decision.student])
    most = {name: each.max_points for name, each in grade.questions.items()}
    if decision.question and decision.question not in most:
        raise UserError(
            f"{set_name} has no question {decision.question!r}. Choose one of: {', '.join(most)}."
        )
    limit = most.get(decision.question, grade.max_points)
    if not 0 <= points <= limit:
        raise UserError(
            f"{decision.question or 'The total'} cannot be {points:g}. Give 0 to {limit:g}."
        )
    if not decision.reason.strip():
        raise UserError("An override needs a reason. Give one with --reason.")

"""Checks and saves what staff decide for single students."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from ridgeline.common.errors import UserError
from ridgeline.course.policy import read_policy
from ridgeline.gradebook.decisions import Decision, DecisionKind, add_decision, decisions_in_force
from ridgeline.gradebook.grades import Grade, grades
from ridgeline.gradebook.groups import counted_submissions, groups_of
from ridgeline.gradebook.marking.log import RubricChoice
from ridgeline.gradebook.marking.marks import Marks
from ridgeline.gradebook.sets import graded_set
from ridgeline.gradebook.store import Gradebook

MOST_DAYS = 1000


def save_decision(
    book: Gradebook, set_name: str, student: int, decision: Decision, *, whole_group: bool
) -> list[int]:
    """Save it, tied to the files that count now, and give the students whom it reached."""
    book.course.problem_set(set_name)
    decision = replace(decision, student=student)
    _check(book, set_name, decision)
    group_of, counted = groups_of(book, set_name), counted_submissions(book, set_name)
    group = group_of.get(decision.student) if whole_group else None
    members = [each for each in group_of if group_of[each] == group] or [decision.student]
    for each in members:
        files = counted[each].files_digest if each in counted else ""
        add_decision(book, set_name, replace(decision, student=each, files_digest=files))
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


def give_marks(
    book: Gradebook,
    set_name: str,
    everyone: Sequence[Grade],
    given: Mapping[tuple[int, str], RubricChoice],
    marker: str,
) -> None:
    """Save marks, by student and question. Each also reaches the student's unmarked group."""
    marks = Marks(book, graded_set(book, set_name), groups_of(book, set_name))
    answer_groups = defaultdict(list)
    for grade in everyone:
        for name, question in grade.questions.items():
            if question.answer_group:
                answer_groups[name, question.answer_group].append(grade)
    for (name, id), members in answer_groups.items():
        own = {each.student.id: given.get((each.student.id, name)) for each in members}
        shared = {each.group: own[each.student.id] for each in members if own[each.student.id]}
        takers = defaultdict(list)
        for each in members:
            unmarked = each.group and not each.questions[name].mark
            if choice := own[each.student.id] or (unmarked and shared.get(each.group)):
                takers[choice].append(each.student.id)
        answer = members[0].questions[name].answer
        for choice, students in takers.items():
            # Whoever later gives the same words gets the same mark, but not for giving none.
            whole = len(students) == len(members) and answer and answer.found and not answer.blank
            subject = (
                id if whole else marks.set_apart(name, answer.digest if answer else "", students)
            )
            marks.log.write(name, subject, choice, marker)

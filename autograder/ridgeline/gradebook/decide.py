"""Checks and saves what staff decide for single students."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product

from msgspec.structs import replace

from ridgeline.common.errors import UserError
from ridgeline.course.policy import read_policy
from ridgeline.gradebook import submissions
from ridgeline.gradebook.decisions import (
    EVERYONE,
    Decision,
    DecisionKind,
    add_decision,
    decision_history,
    decisions_in_force,
    keep_days_late,
)
from ridgeline.gradebook.doubts import ATTEMPT_KINDS, Doubts, OpenDoubt
from ridgeline.gradebook.flaws import Remedy, not_dropped
from ridgeline.gradebook.grades import Grade, grades
from ridgeline.gradebook.groups import counted_submissions, groups_of
from ridgeline.gradebook.marking.log import RubricChoice
from ridgeline.gradebook.marking.marks import Marks
from ridgeline.gradebook.people.students import students
from ridgeline.gradebook.sets import graded_set
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import Submission

MOST_DAYS = 1000


def save_decision(
    book: Gradebook, set_name: str, student: int, decision: Decision, *, whole_group: bool
) -> list[int]:
    """Save it, tied to the files that count now, and give the students whom it reached."""
    book.course.problem_set(set_name)
    decision = replace(decision, student=student)
    check_decision(book, set_name, decision)
    return _save(
        book, set_name, decision, _group(book, set_name, student) if whole_group else [student]
    )


def save_remedy(book: Gradebook, set_name: str, decision: Decision) -> None:
    """Credit or drop a question for the whole class, or take that back."""
    questions, name = graded_set(book, set_name).questions, decision.question
    check_question(set_name, name, [each.name for each in questions])
    decision = replace(decision, student=EVERYONE)
    if decision.value is None:
        check_decision(book, set_name, decision)
    _check_reason(decision)
    kept = not_dropped(questions, decisions_in_force(book, set_name)[EVERYONE])
    if decision.value == Remedy.DROP and [each.name for each in kept] == [name]:
        raise UserError(f"{name} is all that is left of {set_name}. Give credit for it instead.")
    add_decision(book, set_name, decision)


def for_attempt(
    book: Gradebook, set_name: str, student: int, number: int, decision: Decision
) -> Decision:
    """The decision, tied to one of the student's attempts, as `show` numbers them."""
    everyone = students(book, set_name)
    attempts = Doubts(book, set_name, everyone, groups_of(book, set_name)).attempts(student)
    if not 1 <= number <= len(attempts):
        raise UserError(f"{everyone[student].key} has no attempt {number}. See `ridgeline show`.")
    attempt = attempts[number - 1]
    if attempt.attempt == counted_submissions(book, set_name)[student].attempt:
        return decision
    if not read_policy(book.course).counts_best(set_name):
        raise UserError(
            f"Attempt {number} does not count. Choose it with `ridgeline review` first."
        )
    return replace(decision, question=f"attempt {number}", files_digest=attempt.files_digest)


def _group(book: Gradebook, set_name: str, student: int) -> list[int]:
    group_of = groups_of(book, set_name)
    return [each for each in group_of if group_of[each] == group_of.get(student)] or [student]


def _save(book: Gradebook, set_name: str, decision: Decision, members: list[int]) -> list[int]:
    counted = counted_submissions(book, set_name)
    for each in members:
        files = decision.files_digest or (counted[each].files_digest if each in counted else "")
        add_decision(book, set_name, replace(decision, student=each, files_digest=files))
    return members


def accept_doubts(
    book: Gradebook,
    set_name: str,
    grade: Grade,
    doubts: Sequence[OpenDoubt],
    reason: str,
    author: str,
) -> list[int]:
    """For the student's whole group, as the work is theirs too. Gives its members."""
    assert grade.submission is not None
    members = _group(book, set_name, grade.student.id) if grade.group else [grade.student.id]
    for student, doubt in product(members, doubts):
        facts = doubt.kind, reason, author, doubt.key, student, grade.submission.files_digest
        add_decision(book, set_name, Decision(DecisionKind.ACCEPTANCE, *facts))
    return members


def choose_attempt(
    book: Gradebook,
    set_name: str,
    grade: Grade,
    chosen: Submission,
    what: str,
    reason: str,
    author: str,
) -> list[int]:
    """Make it count for the student's whole group, whose members this gives."""
    members = _group(book, set_name, grade.student.id)
    current, history = (
        submissions.current_submissions(book, set_name),
        decision_history(book, set_name),
    )
    on_record = {each.files_digest for each in submissions.all_submissions(book, set_name).values()}
    for student in (each for each in members if each in current):
        own = submissions.submissions_of(book, student, set_name)
        same = next((each for each in own if each.attempt == chosen.attempt), None)
        counts = same or submissions.add_copy(book, set_name, replace(chosen, student=student))
        submissions.count_run(book, counts.id, chosen.run, chosen.exam_digest, counts.prior_run)
        submissions.make_current(book, set_name, counts)
    for student in members:
        given = [each for each in history if each.student == student]
        as_late = chosen.files_digest not in on_record
        keep_days_late(book, set_name, given, chosen.files_digest, as_late=as_late)
    _save(book, set_name, Decision(DecisionKind.CHOICE, what, reason, author), members)
    (grade,) = grades(book, set_name, only=[grade.student.id])
    settled = [each for each in grade.doubts if each.kind in ATTEMPT_KINDS]
    return accept_doubts(book, set_name, grade, settled, reason, author)


def check_decision(book: Gradebook, set_name: str, decision: Decision) -> None:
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
        raise UserError(f"{value} is not a number of days. Give 0 to {MOST_DAYS}.")


def _check_override(book: Gradebook, set_name: str, decision: Decision, points: float) -> None:
    (grade,) = grades(book, set_name, only=[decision.student])
    most = {name: each.max_points for name, each in grade.questions.items()}
    if decision.question:
        check_question(set_name, decision.question, list(most))
    limit = most.get(decision.question, grade.max_points)
    if not 0 <= points <= limit:
        raise UserError(
            f"{decision.question or 'The total'} cannot be {points:g}. Give 0 to {limit:g}."
        )
    _check_reason(decision)


def check_question(set_name: str, name: str, names: Sequence[str]) -> None:
    if name not in names:
        raise UserError(f"{set_name} has no question {name!r}. Choose one of: {', '.join(names)}.")


def _check_reason(decision: Decision) -> None:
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
        for choice, some in takers.items():
            # Whoever later gives the same words gets the same mark, but not for giving none.
            whole = len(some) == len(members) and answer and answer.found and not answer.blank
            subject = id if whole else marks.set_apart(name, answer.digest if answer else "", some)
            marks.log.write(name, subject, choice, marker)

"""`request`: records regrade requests, lists the open ones, and answers them."""

from collections.abc import Sequence

from msgspec.structs import replace

from ridgeline.common.errors import UserError
from ridgeline.course.paths import Course
from ridgeline.gradebook.decide import check_question
from ridgeline.gradebook.decisions import Decision, DecisionKind, add_decision
from ridgeline.gradebook.grades import Grade, grades
from ridgeline.gradebook.people.students import Directory
from ridgeline.gradebook.requests import Request
from ridgeline.gradebook.sets import graded_set, graded_sets
from ridgeline.workflows.transactions import changing, viewing


def open_requests(
    course: Course, set_name: str | None, typed: str | None
) -> list[tuple[str, Grade, Request]]:
    """Each with its set and the student's grade, oldest first."""
    with viewing(course) as book:
        only = None if typed is None else [Directory(book, set_name or "").find(typed).id]
        found = [
            (name, grade, request)
            for name in ([set_name] if set_name else graded_sets(book))
            for grade in grades(book, name, only=only)
            for request in grade.requests
            if not request.answer
        ]
    return sorted(found, key=lambda each: each[2].asked.at)


def save_request(course: Course, set_name: str, typed: str, decision: Decision) -> Grade:
    """`decision` is a request, or the answer to one."""
    if not str(decision.value).strip():
        raise UserError(f"The {decision.kind} is empty. Give its text.")
    with changing(course, decision.kind, set_name) as book:
        student, question = Directory(book, set_name).find(typed).id, decision.question
        (grade,) = grades(book, set_name, only=[student])
        if question:
            names = [each.name for each in graded_set(book, set_name).questions]
            check_question(set_name, question, names)
        if decision.kind is DecisionKind.ANSWER:
            question = _answered(grade.requests, question)
        files = grade.submission.files_digest if grade.submission else ""
        saved = replace(decision, student=student, question=question, files_digest=files)
        add_decision(book, set_name, saved)
        return grades(book, set_name, only=[student])[0]


def _answered(requests: Sequence[Request], question: str) -> str:
    """The question that an answer is about. It may be left out where it is clear."""
    meant = [each for each in requests if question in ("", each.asked.question)]
    about = {each.asked.question for each in [each for each in meant if not each.answer] or meant}
    if not about:
        raise UserError("There is no such request to answer. Record it first, with --ask.")
    if len(about) > 1 and "" not in about:
        raise UserError(f"Say which request, with --question {' or '.join(sorted(about))}.")
    return min(about)

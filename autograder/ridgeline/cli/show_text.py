"""`ridgeline show`: where each of one student's points came from."""

from collections.abc import Iterator
from dataclasses import replace
from textwrap import indent

from ridgeline.checker.display import question_text
from ridgeline.checker.exam.results import QuestionResult
from ridgeline.common.text import counted
from ridgeline.gradebook.decisions import Decision, DecisionKind, decision_history
from ridgeline.gradebook.grades import Grade, QuestionGrade
from ridgeline.gradebook.marks import mark_history
from ridgeline.gradebook.runs import load_result
from ridgeline.gradebook.store import Gradebook
from ridgeline.gradebook.submissions import all_submissions
from ridgeline.reports.sentences import (
    late_sentences,
    moment,
    override_sentence,
    written_verdict,
)


def headline(set_name: str, grade: Grade) -> str:
    if grade.total is None:
        return f"{set_name}: {grade.status.replace('_', ' ')}. {grade.reason}"
    state = "final" if grade.final else f"not final: {'; '.join(grade.pending)}"
    return f"{set_name}: {grade.total:g} / {grade.max_points:g} ({state})"


def explain(book: Gradebook, set_name: str, grade: Grade, *, hidden: bool) -> Iterator[str]:
    """`hidden` adds each failed question's smallest hidden case, which is for staff only."""
    yield headline(set_name, grade)
    yield from (indent(text, "  ") for text in _details(book, set_name, grade, hidden))


def _details(book: Gradebook, set_name: str, grade: Grade, hidden: bool) -> Iterator[str]:
    submission = grade.submission
    result = load_result(book, submission.run) if submission else None
    if submission:
        origin = submission.origin
        when = f", handed in {moment(origin.submitted)}" if origin.submitted else ""
        yield f"Files: {', '.join(origin.names) or 'none'} ({origin.platform}{when})"
    if grade.team:
        yield f"Group: {grade.team}"
    if grade.stale:
        yield f"Graded on an earlier suite: see `ridgeline regrade {set_name}`."
    yield from result.notes if result else ()
    for name, question in grade.questions.items():
        if result and name in result.questions:
            yield from _automatic(name, result.questions[name], hidden)
        elif question.override or (result and result.questions):
            yield from _written(name, question)
        if question.override:
            yield f"  {override_sentence(question.override, 'this')} ({question.override.author})"
    yield from late_sentences(grade)
    if grade.override:
        yield f"{override_sentence(grade.override, 'the total')} ({grade.override.author})"
    if events := _history(book, set_name, grade.student.id):
        yield "History:"
        yield from (f"  {at[:16].replace('T', ' ')} UTC  {text}" for at, text in events)


def _automatic(name: str, result: QuestionResult, hidden: bool) -> Iterator[str]:
    yield question_text(name, result)
    if hidden and result.staff_detail:
        bare = QuestionResult(None, 0, result.outcome)
        case = question_text(name, replace(bare, example=result.staff_detail)).partition("\n")[2]
        yield "  Smallest failing hidden case, for staff only:\n" + indent(case, "  ")


def _written(name: str, question: QuestionGrade) -> Iterator[str]:
    points = "–" if question.points is None else f"{question.points:g}"
    yield f"• {name}: {written_verdict(question)} ({points} / {question.max_points:g})"
    if question.mark:
        yield indent(f"{question.mark.comment} ({question.mark.marker})".strip(), "  ")


def _history(book: Gradebook, set_name: str, student: int) -> list[tuple[str, str]]:
    events = [
        (each.at, f"took in {', '.join(each.origin.names[:3]) or 'no files'}")
        for each in all_submissions(book, set_name).values()
        if each.student == student
    ]
    for mark in mark_history(book, set_name):
        if mark.student == student:
            points = "taken back" if mark.points is None else f"{mark.points:g}"
            events.append((mark.at, f"mark on {mark.question}: {points}, by {mark.marker}"))
    events += [
        (d.at, _decided(d)) for d in decision_history(book, set_name) if d.student == student
    ]
    return sorted(events, key=lambda event: event[0])


def _decided(decision: Decision) -> str:
    value = decision.value
    what = f"{decision.kind} of {decision.question}" if decision.question else str(decision.kind)
    if value is None:
        what += " cleared"
    elif isinstance(value, str):
        what += f": {value}"
    elif decision.kind is not DecisionKind.EXCUSAL:
        what += (
            f": {counted(value, 'day')}"
            if decision.kind is DecisionKind.EXTENSION
            else f": {value:g}"
        )
    return f"{what}, by {decision.author}" + (f" ({decision.reason})" if decision.reason else "")

"""`ridgeline show`: where each of one student's points came from."""

from collections.abc import Iterator
from dataclasses import replace
from textwrap import indent

from ridgeline.checker.display import question_text
from ridgeline.checker.exam.results import QuestionResult
from ridgeline.gradebook.grades import QuestionGrade
from ridgeline.reports.sentences import (
    attempt_sentences,
    flaw_sentences,
    headline,
    late_sentences,
    moment,
    override_sentence,
    utc_minute,
    written_verdict,
)
from ridgeline.workflows.show import Shown
from ridgeline.workflows.text.show import attempt_text, event_text


def shown_lines(shown: Shown, *, hidden: bool) -> Iterator[str]:
    """`hidden` adds each failed question's smallest hidden case, which is for staff only."""
    yield headline(shown.set_name, shown.grade)
    yield from (indent(text, "  ") for text in _details(shown, hidden))


def _details(shown: Shown, hidden: bool) -> Iterator[str]:
    set_name, grade, result = shown.set_name, shown.grade, shown.result
    if grade.submission:
        origin = grade.submission.origin
        when = f", handed in {moment(origin.submitted)}" if origin.submitted else ""
        yield f"Files: {', '.join(origin.names) or 'none'} ({origin.platform}{when})"
    if grade.group:
        yield f"Group: {grade.group}"
    if grade.stale:
        yield f"Graded on an earlier suite: see `ridgeline regrade {set_name}`."
    yield from result.notes if result else ()
    yield from (f"Doubt ({each.kind}): {each.evidence}" for each in grade.doubts)
    for name, question in grade.questions.items():
        if result and name in result.questions:
            yield from _automatic(name, result.questions[name], hidden)
        elif question.override or (result and result.questions):
            yield from _written(name, question)
        if question.override:
            yield f"  {override_sentence(question.override, 'this')} ({question.override.author})"
    yield from flaw_sentences(grade)
    yield from attempt_sentences(grade)
    yield from late_sentences(grade)
    if grade.override:
        yield f"{override_sentence(grade.override, 'the total')} ({grade.override.author})"
    if len(shown.attempts) > 1:
        yield "Attempts:"
        yield from (f"  {attempt_text(each)}" for each in shown.attempts)
    if shown.history:
        yield "History:"
        yield from (f"  {utc_minute(e.at)}  {event_text(e)}" for e in shown.history)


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

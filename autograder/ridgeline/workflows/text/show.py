"""A student's attempts and history."""

from ridgeline.common.text import counted
from ridgeline.gradebook.decisions import Decision, DecisionKind
from ridgeline.gradebook.marking.marks import MarkEvent
from ridgeline.gradebook.submissions import Submission
from ridgeline.reports.sentences import (
    moment,
)
from ridgeline.workflows.show import Candidate, Event


def attempt_text(attempt: Candidate) -> str:
    origin = attempt.submission.origin
    when = f", handed in {moment(origin.submitted)}" if origin.submitted else ", late" * origin.late
    points = "no score" if attempt.points is None else counted(attempt.points, "automatic point")
    names = ", ".join(origin.names[:3]) or "no files"
    return f"{attempt.number}: {names}{when}, {points}" + " (counts)" * attempt.counts


def event_text(event: Event) -> str:
    if isinstance(event, Submission):
        return f"took in {', '.join(event.origin.names[:3]) or 'no files'}"
    if isinstance(event, MarkEvent):
        points = "taken back" if event.points is None else f"{event.points:g}"
        return f"mark on {event.question}: {points}, by {event.marker}"
    return decision_text(event)


def decision_text(decision: Decision) -> str:
    value = decision.value
    question = "" if decision.kind is DecisionKind.ACCEPTANCE else decision.question
    what = f"{decision.kind} of {question}" if question else str(decision.kind)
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

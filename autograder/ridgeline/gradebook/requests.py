"""Regrade requests and their answers, as they follow from a student's decisions."""

from collections.abc import Sequence

import msgspec

from ridgeline.gradebook.decisions import Decision, DecisionKind


class Request(msgspec.Struct):
    asked: Decision
    answer: Decision | None = None


def requests_in(history: Sequence[Decision]) -> list[Request]:
    """Oldest first. An answer settles the open requests on its question, or corrects the last."""
    found = []
    for each in history:
        if each.kind is DecisionKind.REQUEST:
            found.append(Request(each))
        elif each.kind is DecisionKind.ANSWER:
            same = [request for request in found if request.asked.question == each.question]
            for request in [request for request in same if not request.answer] or same[-1:]:
                request.answer = each
    return found

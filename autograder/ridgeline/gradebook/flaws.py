"""Flawed questions: the whole class gets full credit for one, or it is dropped from the set."""

from collections.abc import Sequence
from enum import StrEnum

from ridgeline.gradebook.decisions import EVERYONE, Decision, DecisionKind, InForce
from ridgeline.gradebook.sets import QuestionRecord


class Remedy(StrEnum):
    CREDIT = "full credit"
    DROP = "dropped"


def remedies(decisions: InForce, remedy: Remedy) -> dict[str, Decision]:
    """By question. `decisions` are those for EVERYONE."""
    return {
        question: each
        for (kind, question), each in decisions.items()
        if kind is DecisionKind.FLAW and each.value == remedy
    }


def not_dropped(questions: Sequence[QuestionRecord], decisions: InForce) -> list[QuestionRecord]:
    dropped = remedies(decisions, Remedy.DROP)
    return [each for each in questions if each.name not in dropped]


def outdated_totals(history: Sequence[Decision]) -> set[int]:
    """The students whose total was set by hand while other questions were dropped than now."""
    dropped: frozenset[str] = frozenset()
    dropped_then = {}
    for each in history:
        if each.student == EVERYONE:
            dropped -= {each.question}
            if each.value == Remedy.DROP:
                dropped |= {each.question}
        elif each.kind is DecisionKind.OVERRIDE and not each.question:
            dropped_then[each.student] = dropped
    return {student for student, then in dropped_then.items() if then != dropped}

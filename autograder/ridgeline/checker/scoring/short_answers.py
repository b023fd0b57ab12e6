"""Scores short answers: a number or a choice that the student assigns to a variable."""

import contextlib
import math
from typing import Any

from ..exam.model import ShortAnswer
from ..exam.results import Outcome, QuestionResult


def score_short_answer(short_answer: ShortAnswer, value: dict[str, Any]) -> QuestionResult:
    """Score what `namespace.read_value` found.

    A student's copy has no answer. There a well-formed value passes, with no points yet.
    """

    def result(outcome: Outcome, message: str, points: float | None = 0.0) -> QuestionResult:
        return QuestionResult(points, short_answer.points, outcome, message)

    if not value:
        return result(Outcome.UNATTEMPTED, f"{short_answer.name} has no value yet.")
    answer = _as_choice(short_answer, value) if short_answer.options else _as_number(value)
    if answer is None:
        options = ", ".join(map(repr, short_answer.options))
        form = f"one of {options}" if options else "one number"
        found = value.get("other") or repr(value.get("text", value.get("number")))
        return result(Outcome.WRONG, f"{short_answer.name} should be {form}, but is {found}.")
    if short_answer.answer is None:
        return result(Outcome.PASSED, f"{answer!r} has the right form. It is marked later.", None)
    if isinstance(answer, str):
        right = answer == short_answer.answer
    else:
        right = abs(answer - float(short_answer.answer)) <= short_answer.within * (1 + 1e-9) + 1e-12
    if right:
        return result(Outcome.PASSED, "", short_answer.points)
    return result(Outcome.WRONG, f"Your answer, {answer!r}, is not right.")


def _as_choice(short_answer: ShortAnswer, value: dict[str, Any]) -> str | None:
    text = f"{value['number']:g}" if "number" in value else value.get("text", "")
    return {_plain(option): option for option in short_answer.options}.get(_plain(text))


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


def _as_number(value: dict[str, Any]) -> float | None:
    with contextlib.suppress(KeyError, ValueError):
        number = float(value["number"] if "number" in value else value["text"])
        return number if math.isfinite(number) else None
    return None

"""Judges the questions that are answered with a number or a choice in a variable."""

import contextlib
import math
from typing import Any

from ..exam.model import Reading
from ..exam.results import Outcome, QuestionResult


def judge_reading(reading: Reading, value: dict[str, Any]) -> QuestionResult:
    """Judge what `namespace.read_value` found.

    A student's copy has no answer. There a well-formed value passes, with no points yet.
    """

    def result(outcome: Outcome, message: str, points: float | None = 0.0) -> QuestionResult:
        return QuestionResult(points, reading.points, outcome, message)

    if not value:
        return result(Outcome.UNATTEMPTED, f"{reading.name} has no value yet.")
    answer = _as_choice(reading, value) if reading.options else _as_number(value)
    if answer is None:
        form = (
            f"one of {', '.join(map(repr, reading.options))}" if reading.options else "one number"
        )
        found = value.get("other") or repr(value.get("text", value.get("number")))
        return result(Outcome.WRONG, f"{reading.name} should be {form}, but is {found}.")
    if reading.answer is None:
        return result(Outcome.PASSED, f"{answer!r} has the right form. It is marked later.", None)
    if isinstance(answer, str):
        right = answer == reading.answer
    else:
        right = abs(answer - float(reading.answer)) <= reading.within * (1 + 1e-9) + 1e-12
    if right:
        return result(Outcome.PASSED, "", reading.points)
    return result(Outcome.WRONG, f"Your answer, {answer!r}, is not right.")


def _as_choice(reading: Reading, value: dict[str, Any]) -> str | None:
    text = f"{value['number']:g}" if "number" in value else value.get("text", "")
    return {_plain(option): option for option in reading.options}.get(_plain(text))


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


def _as_number(value: dict[str, Any]) -> float | None:
    with contextlib.suppress(KeyError, ValueError):
        number = float(value["number"] if "number" in value else value["text"])
        return number if math.isfinite(number) else None
    return None

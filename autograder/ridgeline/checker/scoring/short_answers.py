"""Scores short answers: a number or a choice that the student assigns to a variable."""

import math
from decimal import Decimal
from typing import Any

from ...common.text import counted, in_words
from ..exam.model import ShortAnswer
from ..exam.own_numbers import NO_LOGIN, with_key
from ..exam.results import Diagnosis, Doubt, Outcome, OwnAnswer, QuestionResult
from .typed import numbers_in, options_in

Meaning = Decimal | str

# What the right value may have been multiplied by, and what to ask about it.
_FACTORS = {
    -1: Diagnosis("wrong_sign", "Its size is right, but not its sign."),
    100: Diagnosis("percentage", "It is 100 times too large. Did you give a percentage?"),
    0.01: Diagnosis("percentage", "It is 100 times too small. Is a percentage asked for?"),
    **{
        factor: Diagnosis("constant_factor", f"It is {times} times too {how}. Where is that from?")
        for times in (2, 10, 1000)
        for factor, how in ((times, "large"), (1 / times, "small"))
    },
}


def score_short_answer(
    short_answer: ShortAnswer, value: dict[str, Any], login: str = ""
) -> QuestionResult:
    """Score what `namespace.read_value` found.

    A student's copy has no answer. There a well-formed value passes, with no points yet.
    """
    short_answer = with_key(short_answer, login)
    name, readings = short_answer.name, _meanings(short_answer, value)
    result = QuestionResult(0.0, short_answer.points, Outcome.WRONG)
    if short_answer.own and not login:
        result.outcome, result.message = Outcome.WRONG if value else Outcome.UNATTEMPTED, NO_LOGIN
    elif not value:
        result.outcome, result.message = Outcome.UNATTEMPTED, f"{name} has no value yet."
    elif len(readings) > 1:
        result.message = f"{_two_ways(value, readings)} Write it in a way that has one meaning."
    elif not readings:
        options = ", ".join(map(repr, short_answer.options))
        found = value.get("other") or repr(value.get("text", value.get("number")))
        form = f"one of {options}" if options else "one number"
        result.message = f"{name} should be {form}, but is {found}."
    elif short_answer.answer is None:
        return _check_form(short_answer, readings[0], typed="text" in value)
    elif _is_right(short_answer, readings[0]):
        result.outcome, result.points = Outcome.PASSED, short_answer.points
    else:
        result.message = f"Your answer, {_shown(readings[0])}, is not right."
        if reason := _reason(short_answer, readings[0]):
            result.mistake, result.hint = reason.mistake, reason.hint
    return result


def ambiguity(short_answer: ShortAnswer, value: dict[str, Any], login: str = "") -> Doubt | None:
    """A doubt if the answer can be read in several ways, and one of them is right."""
    short_answer, readings = with_key(short_answer, login), _meanings(short_answer, value)
    if len(readings) > 1 and any(_is_right(short_answer, each) for each in readings):
        return Doubt("ambiguous_answer", _two_ways(value, readings), short_answer.name)
    return None


def own_answer(short_answer: ShortAnswer, value: dict[str, Any], login: str) -> OwnAnswer:
    short_answer = with_key(short_answer, login)
    readings = _meanings(short_answer, value)
    wrong = readings and not any(_is_right(short_answer, each) for each in readings)
    key = short_answer.answer if isinstance(short_answer.answer, float) else None
    return OwnAnswer(login, key, float(readings[0]) if wrong else None, short_answer.decimals or 0)


def is_within(number: float, target: float, within: float) -> bool:
    return abs(number - target) <= within * (1 + 1e-9) + 1e-12


def _meanings(short_answer: ShortAnswer, value: dict[str, Any]) -> list[Meaning]:
    number = value.get("number", math.nan)
    if short_answer.options:
        return [*options_in(value.get("text", f"{number:g}"), short_answer.options)]
    if "text" not in value:
        return [Decimal(repr(number))] if math.isfinite(number) else []
    numbers = numbers_in(value["text"])
    as_asked = [each for each in numbers if _decimals(each) == short_answer.decimals]
    return [*(as_asked or numbers)]


def _is_right(short_answer: ShortAnswer, reading: Meaning) -> bool:
    if isinstance(reading, str) or not isinstance(short_answer.answer, float):
        return reading == short_answer.answer
    return is_within(float(reading), short_answer.answer, short_answer.within)


def _check_form(short_answer: ShortAnswer, reading: Meaning, *, typed: bool) -> QuestionResult:
    message = f"{_shown(reading)} has the right form. It is marked later."
    result = QuestionResult(None, short_answer.points, Outcome.PASSED, message)
    if isinstance(reading, Decimal) and _decimals(reading) < (asked := short_answer.decimals or 0):
        result.message = f"The question asks for {counted(asked, 'decimal')}. "
        if typed:
            result.points, result.outcome = 0.0, Outcome.WRONG
            result.message += f"{reading} has fewer. Write them all, even if they are zeros."
        else:  # a float keeps no zeros at its end
            result.message += f"{reading} has fewer, which is fine only if the rest are zeros."
    return result


def _reason(short_answer: ShortAnswer, reading: Meaning) -> Diagnosis | None:
    if isinstance(reading, str):
        reason = short_answer.wrong.get(reading)
        return Diagnosis(f"chose_{reading}", reason) if reason else None
    number, within, answer = float(reading), short_answer.within, float(short_answer.answer or 0)
    for value, reason in short_answer.wrong.items():
        if is_within(number, value, within):
            return Diagnosis(f"answered_{value:g}", reason)
    places = _decimals(reading.normalize())
    if number and is_within(number, round(answer, places), 0):
        return Diagnosis("too_few_decimals", "It is the right value, but rounded too far.")
    if abs(answer) > 5 * within:  # or a factor would fit by chance
        for factor, diagnosis in _FACTORS.items():
            if is_within(number, factor * answer, abs(factor) * within):
                return diagnosis
    return None


def _decimals(number: Decimal) -> int:
    return max(0, -int(number.as_tuple().exponent))


def _shown(reading: Meaning) -> str:
    return repr(reading) if isinstance(reading, str) else str(reading)


def _two_ways(value: dict[str, Any], readings: list[Meaning]) -> str:
    meanings = in_words([_shown(each) for each in readings], "or")
    return f"{value.get('text', value.get('number'))!r} can be read as {meanings}."

"""Writes one failing case out for a person: the call, both results and the first difference."""

from typing import Any

import numpy as np

from ...common.text import clipped
from ..exam.model import FunctionQuestion
from ..exam.results import Example
from ..scoring.compare import Comparison
from ..scoring.literal import literal
from ..scoring.structure import Mismatch, paired
from ..worker.encoding import Encoded
from ..worker.values import NONE, RAISED, Outputs, decoded, describe, is_structured, shapes, split
from .errors import ERROR_MISTAKES
from .named_mistakes import same_results
from .shapes import misshapen_cases
from .structure import mistake_on

_MOST_PASTED = 450  # numbers: all of mtcars fits
_MOST_SHOWN = 24
_LONGEST_PASTED, _LONGEST_SHOWN = 12_000, 1000  # characters


def first_example(comparison: Comparison, mistake: str | None = None) -> Example | None:
    """The smallest case that ran and failed, and that shows `mistake` if any does."""
    failing = showing(comparison, mistake) or comparison.wrong or sorted(comparison.reply.changed)
    if comparison.reply.stop and comparison.reply.crash_case is not None:
        failing = [comparison.reply.crash_case]
    return _example(comparison, failing[0]) if failing else None


def showing(comparison: Comparison, mistake: str | None) -> list[int]:
    """The wrong cases that bear a diagnosis out."""
    function, cases, actual = comparison.function, comparison.cases, comparison.reply.outputs
    if mistake in ("wrong_shape", "wrong_number_of_results"):
        return misshapen_cases(comparison)
    if mistake in cases.mistakes:
        with np.errstate(all="ignore"):
            shows = same_results(function, actual, cases.mistakes[mistake])
    elif mistake == "not_finite":
        shows = ~actual.all_in_case(np.isfinite(actual.numbers))
    elif mistake in ERROR_MISTAKES:
        shows = np.array(actual.forms) == RAISED
    elif function.structured:
        return [case for case in comparison.wrong if mistake_on(comparison, case) == mistake]
    elif mistake == "missing_return":
        shows = np.array(actual.forms) == NONE
    elif comparison.fits[comparison.wrong].any():  # the rest are read from values
        shows = comparison.fits
    else:
        shows = np.array([bool(shapes(form)) for form in actual.forms])
    return [case for case in comparison.wrong if shows[case]]


def _example(comparison: Comparison, case: int) -> Example:
    function, cases, outputs = comparison.function, comparison.cases, comparison.reply.outputs
    if function.structured:
        return Example(
            label=cases.cases[case].label,
            call=_call(function, cases.cases[case].arguments),
            expected=_structured_result(cases.expected, case),
            actual=_structured_result(outputs, case),
            difference=_difference(comparison, case),
        )
    fits = comparison.fits[case]
    form = (cases.expected if fits else outputs).forms[case]
    return Example(
        label=cases.cases[case].label,
        call=_call(function, cases.cases[case].arguments),
        expected=_result(function, cases.expected.forms[case], cases.expected.parts(case)),
        actual=_result(function, form, (comparison if fits else outputs).parts(case), named=fits),
        difference=_difference(comparison, case),
    )


def _call(function: FunctionQuestion, arguments: tuple[Any, ...]) -> str:
    if not any(isinstance(argument, np.ndarray | Encoded) for argument in arguments):
        return f"{function.name}({', '.join(map(literal, arguments))})"
    lines = [
        f"    {_literal(argument)},  # {name}"
        for name, argument in zip(function.parameters, arguments)
    ]
    return "\n".join([f"{function.name}(", *lines, ")"])


def _literal(argument: Any) -> str:
    if isinstance(argument, Encoded):
        text = literal(argument.decode(pandas=False)).replace("\n", "\n    ")
        return text if len(text) <= _LONGEST_PASTED else "<a value too large to show>"
    if not isinstance(argument, np.ndarray):
        return literal(argument)
    if argument.size > _MOST_PASTED:
        return f"<an array of shape {argument.shape}, too large to show>"
    if not argument.size or not np.isfinite(argument).all():
        return literal(argument)
    rows = repr(argument.tolist())
    return f"np.array({rows if len(rows) < 64 else rows.replace('], ', '],' + chr(10) + ' ' * 14)})"


def _structured_result(outputs: Outputs, case: int) -> str:
    form = outputs.forms[case]
    text = literal(decoded(outputs, case)) if is_structured(form) else describe(form)
    return clipped(text, _LONGEST_SHOWN)


def _result(
    function: FunctionQuestion, form: str, parts: list[np.ndarray], named: bool = True
) -> str:
    if not parts:
        return clipped(describe(form))
    if named and function.returns:
        return "\n".join(
            f"{name} = {_numbers(part, len(name) + 3)}"
            for name, part in zip(function.returns, parts)
        )
    if not form.endswith(","):
        return _numbers(parts[0], 0)
    shown = [_numbers(part, 1) for part in parts[:_MOST_SHOWN]]
    return f"({', '.join(shown)}{', …' * (len(parts) > _MOST_SHOWN)})"


def _numbers(part: np.ndarray, indent: int) -> str:
    if part.ndim == 0:
        return f"{part + 0.0:.6g}"
    if part.ndim > 2 or not part.size:
        return f"an array of shape {part.shape}"
    most = 6 if part.size > _MOST_SHOWN else _MOST_SHOWN
    shown = [_numbers(row, indent + 1) for row in part[:most]] + ["…"] * (len(part) > most)
    return "[" + (", " if part.ndim == 1 else ",\n" + " " * (indent + 1)).join(shown) + "]"


def _difference(comparison: Comparison, case: int) -> str:
    function, expected = comparison.function, comparison.cases.expected
    form = comparison.reply.outputs.forms[case]
    if comparison.right[case]:
        return f"The values are right, but {changed_parameter(comparison, case)} was changed."
    if function.structured:
        return _structured_difference(comparison, case)
    if not comparison.fits[case]:
        return _shape_difference(expected.forms[case], form)
    close = split(expected.forms[case], comparison.close[expected.span(case)])
    part = next(position for position, each in enumerate(close) if not each.all())
    index = tuple(np.argwhere(~close[part])[0]) if close[part].ndim else ()
    name = "the result" if not index else "result"
    if function.returns:
        name = function.returns[part]
    elif expected.forms[case].endswith(","):
        name = f"result[{part}]"
    name += f"[{', '.join(map(str, index))}]" if index else ""
    return _values_differ(
        name, expected.parts(case)[part][index], comparison.parts(case)[part][index]
    )


def _structured_difference(comparison: Comparison, case: int) -> str:
    expected, actual = comparison.cases.expected, comparison.reply.outputs
    if not is_structured(actual.forms[case]):
        return f"Got {clipped(describe(actual.forms[case]))}."
    try:
        pairs = paired(decoded(expected, case), decoded(actual, case), comparison.function.ordered)
    except Mismatch as mismatch:
        return f"First difference: {mismatch}"
    pair = pairs[int(comparison.close[expected.span(case)].argmin())]
    return _values_differ(pair.place, pair.right, pair.got)


def _values_differ(name: str, right: float, got: float) -> str:
    right, got = right + 0.0, got + 0.0
    digits = 6 if f"{right:.5g}" != f"{got:.5g}" else 12
    return f"First difference: {name} should be {right:.{digits}g}, but is {got:.{digits}g}."


def _shape_difference(right: str, got: str) -> str:
    if describe(right) == describe(got):  # long sequences, which differ further on
        for part, (wanted, found) in enumerate(zip(shapes(right), shapes(got))):
            if wanted != found:
                return f"result[{part}] should have shape {wanted}, but has shape {found}."
    return f"Expected {describe(right)}. Got {clipped(describe(got))}."


def changed_parameter(comparison: Comparison, case: int) -> str:
    parameters = comparison.function.parameters
    return parameters[comparison.reply.changed[case] % len(parameters)]

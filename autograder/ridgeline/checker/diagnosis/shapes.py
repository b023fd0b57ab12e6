"""Diagnoses read from the form of the results: their kind, order, shape and parts."""

import math
from collections import Counter
from collections.abc import Callable
from itertools import permutations

import numpy as np

from ..exam.model import FunctionQuestion
from ..exam.results import Diagnosis
from ..scoring.compare import Comparison
from ..worker.values import COMPLEX, NONE, RAISED, Shape, shapes, size
from .named_mistakes import LEAST_CASES, same, spread

MISSING_RETURN = Diagnosis(
    "missing_return", "It gave back None. Does every path through it reach a `return` with a value?"
)
TRANSPOSED = Diagnosis(
    "transposed", "The values are right. Which should be rows, and which columns?"
)


def form_pattern(comparison: Comparison) -> Diagnosis | None:
    """Mistakes in what is returned, or in how it is arranged."""
    actual, wrong = comparison.reply.outputs, comparison.wrong
    if all(actual.forms[case] == NONE for case in wrong):
        return MISSING_RETURN
    forms = Counter(actual.forms[case] for case in wrong if actual.forms[case] != RAISED)
    if 2 * forms[COMPLEX] > len(wrong):
        hint = "It holds complex numbers. Which step takes a root or eigenvalues, and of what?"
        return Diagnosis("complex_result", hint)
    if 2 * sum(count for form, count in forms.items() if form[0] == "!") > len(wrong):
        hint = (
            "What it returns is not the numbers or arrays that the docstring lists. "
            "Print it: is something extra, missing, or nested one level too deep?"
        )
        return Diagnosis("wrong_kind_of_result", hint)
    return _arrangement(comparison)


def _arrangement(comparison: Comparison) -> Diagnosis | None:
    function, expected = comparison.function, comparison.cases.expected
    actual = comparison.reply.outputs
    valued = spread([case for case in comparison.wrong if shapes(actual.forms[case])])
    if len(valued) < LEAST_CASES:
        return None

    def all_match(rearrange: Callable[[list[np.ndarray]], list[np.ndarray]]) -> bool:
        for case in valued:
            targets = rearrange(expected.parts(case))
            regrouped = comparison.fits[case] and len(targets) != len(shapes(actual.forms[case]))
            found = (comparison if regrouped else actual).parts(case)
            if len(found) != len(targets):
                return False
            if function.either_sign:
                found, targets = [abs(each) for each in found], [abs(each) for each in targets]
            if not all(map(same, found, targets)):
                return False
        return True

    for order in list(permutations(range(min(len(function.returns), 4))))[1:]:
        if all_match(lambda right: [right[i] for i in order]):  # noqa: B023
            return swapped(function)
    matrices = any(len(shape) == 2 for shape in shapes(expected.forms[valued[0]]))
    if matrices and all_match(lambda right: [part.T for part in right]):
        return TRANSPOSED
    return None


def swapped(function: FunctionQuestion) -> Diagnosis:
    hint = f"The values are right. Are they in the order ({', '.join(function.returns)})?"
    return Diagnosis("results_swapped", hint)


def misshapen_cases(comparison: Comparison) -> list[int]:
    forms = comparison.reply.outputs.forms
    return [case for case in comparison.wrong if shapes(forms[case]) and not comparison.fits[case]]


def shape_pattern(comparison: Comparison) -> Diagnosis | None:
    actual, misshapen = comparison.reply.outputs, misshapen_cases(comparison)
    if 2 * len(misshapen) <= len(comparison.wrong):
        return None
    returns = comparison.function.returns
    if returns and all(len(shapes(actual.forms[case])) != len(returns) for case in misshapen):
        hint = (
            f"It should return {len(returns)} things, ({', '.join(returns)}). How many does yours?"
        )
        return Diagnosis("wrong_number_of_results", hint)
    hint = (
        f"{_misfit(comparison, misshapen) or 'The result has the wrong shape.'} Print the `.shape` "
        "or `len` of what each line makes: where does it first differ from what you meant?"
    )
    return Diagnosis("wrong_shape", hint)


def _misfit(comparison: Comparison, cases: list[int]) -> str:
    """How the shape is wrong on all of these cases, in words that hold no size of a hidden one."""
    if len(cases) < LEAST_CASES:
        return ""
    actual, expected = comparison.reply.outputs, comparison.cases.expected
    got, due = ([shapes(each.forms[case]) for case in cases] for each in (actual, expected))
    names = comparison.function.part_names
    if all(len(each) == len(names) for each in got + due):
        sizes = _sizes(comparison, cases)
        for name, ours, theirs in zip(names, zip(*got), zip(*due)):
            is_now, should_be = _in_words(ours, sizes), _in_words(theirs, sizes)
            if is_now and should_be and [*map(math.prod, ours)] != [*map(math.prod, theirs)]:
                return f"Your {name} is {is_now}, where {should_be} is due."
    if all(size(actual.forms[case]) < size(expected.forms[case]) for case in cases):
        return "The result holds fewer values than are due, so some are left out."
    return ""


def _sizes(comparison: Comparison, cases: list[int]) -> dict[tuple[int, ...], str]:
    """The sizes and counts among the arguments, by their values on these cases."""
    found: dict[tuple[int, ...], str] = {(1,) * len(cases): "1"}
    columns = zip(*(comparison.cases.cases[case].arguments for case in cases))
    for name, values in zip(comparison.function.parameters, columns):
        if all(type(value) is int for value in values):
            found.setdefault(values, name)
        elif all(isinstance(value, np.ndarray) for value in values):
            for axis, lengths in enumerate(zip(*(value.shape for value in values))):
                found.setdefault(lengths, f"{name}.shape[{axis}]")
    for lengths, words in list(found.items())[1:]:
        found.setdefault(tuple(n + 1 for n in lengths), f"{words} + 1")
        found.setdefault(tuple(n - 1 for n in lengths), f"{words} - 1")
    return found


def _in_words(by_case: tuple[Shape, ...], sizes: dict[tuple[int, ...], str]) -> str:
    if not any(by_case):
        return "one number"
    axes = [sizes.get(lengths, "") for lengths in zip(*by_case)]
    if len(set(map(len, by_case))) > 1 or not all(axes):
        return ""
    return f"an array of shape ({', '.join(axes)}{',' * (len(axes) == 1)})"


def zero_part_pattern(comparison: Comparison) -> Diagnosis | None:
    expected, ran = comparison.cases.expected, comparison.ran[comparison.cases.expected.case_of]
    for position, name in enumerate(comparison.function.returns):
        chosen = (expected.part_of == position) & ran
        if not comparison.numbers[chosen].any() and (~comparison.close[chosen]).mean() > 0.5:
            hint = f"Your result `{name}` is 0 on every case tried. Where should it be worked out?"
            return Diagnosis("part_always_zero", hint)
    return None


def part_pattern(comparison: Comparison) -> Diagnosis | None:
    """At least say which part of the result to look at."""
    returns = comparison.function.returns
    if not returns or not comparison.fits[comparison.ran].all():
        return None
    expected = comparison.cases.expected
    wrong = np.unique(expected.part_of[~comparison.close & comparison.ran[expected.case_of]])
    if len(wrong) != 1:
        return None
    name = returns[wrong[0]]
    others = " and ".join(other for other in returns if other != name)
    hint = f"You get {others} right on every case, so look only at how you work out {name}."
    return Diagnosis(f"only_{name}_wrong", hint)

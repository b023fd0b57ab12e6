"""Diagnoses answers that are right only on a special kind of input."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from ..exam.model import Cases, FunctionQuestion
from ..exam.results import Diagnosis
from ..scoring.compare import Comparison

_LEAST_CASES = 2
_NEARLY_ALL = 0.85
_RARE = 0.25  # a condition that fewer of the cases meet
# These make terms of a formula vanish, however many of the cases meet them.
_SIMPLIFYING = ("centred", "standardized", "unit_length", "one_column", "is_0", "is_1")

Test = Callable[[Any], Any]


def _centred(array: np.ndarray) -> bool:
    return bool(np.all(np.abs(array.mean(axis=0)) <= 1e-9 * np.abs(array).max()))


def _unit_sd(array: np.ndarray) -> bool:
    return len(array) > 1 and bool(np.allclose(array.std(axis=0, ddof=1), 1))


# The mistake's name, the condition in words, the next thought, and the test.
_FOR_ARRAYS: list[tuple[str, str, str, Test]] = [
    ("centred", "{} is centred", "Where do its means come in?", _centred),
    (
        "standardized",
        "{} is already standardized",
        "Where do its means and scales come in?",
        lambda a: _centred(a) and _unit_sd(a),
    ),
    (
        "unit_length",
        "the columns of {} have length 1",
        "Where should their length come in?",
        lambda a: np.allclose(np.sum(a * a, axis=0), 1),
    ),
]
_FOR_MATRICES: list[tuple[str, str, str, Test]] = [
    (
        "more_rows_than_columns",
        "{} has more rows than columns",
        "Which step fails on a wide matrix?",
        lambda a: a.shape[0] > a.shape[1],
    ),
    (
        "not_wide",
        "{} has at least as many rows as columns",
        "Which step fails on a wide matrix?",
        lambda a: a.shape[0] >= a.shape[1],
    ),
    (
        "not_square",
        "{} is not square",
        "Does your code tell rows from columns by counting them?",
        lambda a: a.shape[0] != a.shape[1],
    ),
    (
        "square",
        "{} is square",
        "Have rows and columns changed places somewhere?",
        lambda a: a.shape[0] == a.shape[1],
    ),
    (
        "one_column",
        "{} has one column",
        "What changes with a second column?",
        lambda a: a.shape[1] == 1,
    ),
    (
        "several_columns",
        "{} has more than one column",
        "Which of your arrays loses an axis when there is just one?",
        lambda a: a.shape[1] > 1,
    ),
]
_FOR_NUMBERS: list[tuple[str, str, str, Test]] = [
    ("{}_is_0", "{} is 0", "Look again at the terms where it appears.", lambda x: x == 0),
    ("{}_is_1", "{} is 1", "What should change when it is not?", lambda x: x == 1),
    ("{}_is_not_0", "{} is not 0", "What does your code do when it is?", lambda x: x != 0),
    ("{}_is_not_1", "{} is not 1", "What does your code do when it is?", lambda x: x != 1),
    ("{}_is_whole", "{} is a whole number", "Where does its fraction go?", lambda x: x % 1 == 0),
    ("{}_is_not_negative", "{} is not negative", "What becomes of its sign?", lambda x: x >= 0),
]


def condition_pattern(comparison: Comparison) -> Diagnosis | None:
    """The widest condition under which the answer is right, if it is seldom right otherwise."""
    right = comparison.right
    if not comparison.ran.all() or right.sum() < _LEAST_CASES:
        return None
    for diagnosis, met in _conditions(comparison.function, comparison.cases):
        if right[met].all() and np.mean(~right[~met]) >= _NEARLY_ALL:
            # Most of what is right must be explained too, or the condition is a coincidence.
            if 2 * met.sum() >= right.sum():
                return diagnosis
    return None


def cases_claimed(function: FunctionQuestion, cases: Cases, hint: str) -> list[int]:
    """The cases on which a hint says that the answer is right."""
    claims = (met for found, _, met in _all_conditions(function, cases) if found.hint == hint)
    return [case for met in claims for case in np.flatnonzero(met).tolist()]


@lru_cache(maxsize=128)
def _conditions(function: FunctionQuestion, cases: Cases) -> list[tuple[Diagnosis, np.ndarray]]:
    # Almost any code is right where the answer is all zeros, so that points to no cause.
    telling = ~cases.expected.all_in_case(cases.expected.numbers == 0)
    conditions, useful = _all_conditions(function, cases), []
    for diagnosis, parameter, met in conditions:
        # Where another argument is special too, it may take both to make the answer right.
        alone = met & telling
        for rival, other, also in conditions:
            if other != parameter and _is_special(rival, also):
                alone = alone & ~also
        if alone.sum() >= _LEAST_CASES and not met.all():
            useful.append((diagnosis, met))
    return sorted(useful, key=lambda each: -each[1].sum())


def _is_special(condition: Diagnosis, met: np.ndarray) -> bool:
    simplifies = condition.mistake.endswith(_SIMPLIFYING) and not met.all()
    return simplifies or bool(met.mean() < _RARE)


@lru_cache(maxsize=128)
def _all_conditions(
    function: FunctionQuestion, cases: Cases
) -> list[tuple[Diagnosis, str, np.ndarray]]:
    """Each with the parameter that it speaks of, and the cases that meet it."""
    found = []
    columns = zip(*(case.arguments for case in cases.cases))
    for parameter, values in zip(function.parameters, columns):
        if not all(isinstance(v, int | float | np.ndarray) and np.size(v) for v in values):
            continue
        axes = frozenset(np.ndim(value) for value in values)
        tests = {0: _FOR_NUMBERS, 1: _FOR_ARRAYS, 2: _FOR_ARRAYS + _FOR_MATRICES}
        for name, words, thought, test in tests.get(min(axes), []) if len(axes) == 1 else []:
            when = words.format(parameter)
            hint = f"Your answer is right when {when}, and seldom otherwise. {thought}"
            met = np.array([bool(test(value)) for value in values])
            found.append((Diagnosis(f"only_when_{name.format(parameter)}", hint), parameter, met))
    return found

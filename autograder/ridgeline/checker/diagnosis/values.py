"""Diagnoses read from how the numbers differ from the right ones."""

from collections.abc import Callable, Iterator

import numpy as np

from ..exam.results import Diagnosis
from ..scoring.compare import MOST_DECIMALS, Comparison
from ..worker.values import split
from .named_mistakes import LEAST_CASES, same, spread

_LEAST_ZEROS = 10
_HUGE = 1e12
_SOMETIMES = 0.1  # right on this share of the cases is more than zero results can explain

# A wrong part of one result: the student's, the right one, and the case's number of rows.
Miss = tuple[np.ndarray, np.ndarray, int]


def rounding_pattern(comparison: Comparison) -> Diagnosis | None:
    return _ROUNDED if comparison.rounded else None


def value_pattern(comparison: Comparison) -> Diagnosis | None:
    """Results of the right shape whose values are the right ones, altered in one way."""
    cases = [case for case in comparison.wrong if comparison.fits[case]]
    if not cases or 2 * len(cases) < len(comparison.wrong):
        return None
    misses = list(_misses(comparison, spread(cases)))
    if 2 * sum(not np.isfinite(got).all() for got, _, _ in misses) > len(misses):
        hint = (
            "It holds NaN or infinity. Could you be dividing by zero, taking the root of a "
            "negative number, or growing without bound?"
        )
        return Diagnosis("not_finite", hint)
    if found := _zero_pattern(comparison):
        return found
    if len(cases) < LEAST_CASES:
        return None
    for decimals in range(MOST_DECIMALS + 1):
        if all(_is_rounded(got, right, decimals) for got, right, _ in misses):
            return _ROUNDED
    if _always_zero(comparison):
        hint = "It gives 0 whatever the input. Does something cancel, or never get filled in?"
        return Diagnosis("always_zero", hint)
    if all(same(got, right) for got, right, _ in misses):  # so close that any relation would fit
        return _INACCURATE
    expected = comparison.cases.expected
    pairs = [
        (comparison.numbers[s], expected.numbers[s]) for s in map(expected.span, spread(cases))
    ]
    if all(same(np.sort(a), np.sort(b)) and not same(a, b) for a, b in pairs):
        return _REORDERED
    for diagnosis, holds in _RELATIONS:
        if all(holds(*miss) for miss in misses):
            drawn = comparison.cases.drawn & (np.diff(expected.starts) > 0)
            sometimes = comparison.right[drawn].sum() >= _SOMETIMES * max(drawn.sum(), 1)
            return _SIGN_VARIES if diagnosis is _WRONG_SIGN and sometimes else diagnosis
    return _constant_factor(misses) or _constant_offset(misses) or _entry_pattern(misses)


def _numbers(comparison: Comparison) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Over the cases of the right shape: the student's numbers, the right ones, and the misses."""
    expected = comparison.cases.expected
    fits = comparison.fits[expected.case_of]
    return comparison.numbers[fits], expected.numbers[fits], ~comparison.close[fits]


def _zero_pattern(comparison: Comparison) -> Diagnosis | None:
    """Answers that err only in what counts as zero."""
    got, right, missed = _numbers(comparison)
    if not right[missed].any() and np.all(np.abs(got[missed]) < 1e-9):
        hint = (
            "You get a tiny number where exactly 0 is due. "
            "Which step leaves a rounding error, or a guard, behind?"
        )
        return Diagnosis("not_exactly_zero", hint)
    kept = np.abs(right[~missed & (got != 0)])
    if kept.size and not got[missed].any() and np.abs(right[missed]).max() < min(kept.min(), 0.1):
        hint = "Small values come out as 0, and the rest are right. What sets them to 0?"
        return Diagnosis("small_values_zeroed", hint)
    return None


def limit_pattern(comparison: Comparison) -> Diagnosis | None:
    """Results that are right up to a floor or a ceiling, and stay there beyond it."""
    got, right, missed = _numbers(comparison)
    if not comparison.fits.all() or missed.mean() > 0.5 or not np.any(right[missed] % 1):
        return None
    for sign, side in (1, "above"), (-1, "below"):
        limit = np.max(sign * got)
        if missed.sum() > 1 and np.all(
            (sign * got == limit)[missed] & (sign * right > limit)[missed]
        ):
            hint = f"Your values never go {side} some limit, but they should. What stops them?"
            return Diagnosis("values_clipped", hint)
    return None


def missing_zeros_pattern(comparison: Comparison) -> Diagnosis | None:
    """Fractions everywhere, where many of the right ones must be exactly 0."""
    cases = comparison.cases
    exact = (cases.expected.numbers == 0) & (cases.allowance == 0)
    got = comparison.numbers[exact & comparison.fits[cases.expected.case_of]]
    if len(got) < _LEAST_ZEROS or not (got % 1 > 0).all():
        return None
    hint = (
        "Wherever the right result has an exact 0, yours has not. "
        "Which step should set an entry to 0, and does yours ever reach it?"
    )
    return Diagnosis("zeros_missing", hint)


def near_pattern(comparison: Comparison) -> Diagnosis | None:
    """Small errors on most cases, which no sharper pattern explains."""
    if (
        not comparison.fits[comparison.ran].all()
        or 2 * len(comparison.wrong) < comparison.ran.sum()
    ):
        return None
    misses = list(_misses(comparison, spread(comparison.wrong)))
    errors = [np.abs(got - right).max() / np.abs(right).max() for got, right, _ in misses]
    return _INACCURATE if np.median(errors) < 1e-3 else None


def _always_zero(comparison: Comparison) -> bool:
    numbers = comparison.reply.outputs.numbers
    return bool(comparison.fits[comparison.ran].all() and (np.abs(numbers) < 1e-9).all())


def _misses(comparison: Comparison, cases: list[int]) -> Iterator[Miss]:
    expected = comparison.cases.expected
    for case in cases:
        arrays = [a for a in comparison.cases.cases[case].arguments if np.ndim(a)]
        rows = len(arrays[0]) if arrays else 0
        close = split(expected.forms[case], comparison.close[expected.span(case)])
        for got, right, fine in zip(comparison.parts(case), expected.parts(case), close):
            if not fine.all():
                yield got, right, rows


def _is_rounded(got: np.ndarray, right: np.ndarray, decimals: int) -> bool:
    near = np.abs(got - right) <= 0.501 * 10.0**-decimals
    return bool(near.all() and (np.round(got, decimals) == got).all())


def _scaled(factors: Callable[[int], list[float]]) -> Callable[..., bool]:
    """Off by one of the `factors` for n rows, by its root, or by the reciprocal of either."""
    return lambda got, right, n: (
        n > 1 and any(same(got, right * f**p) for f in factors(n) for p in (1, -1, 0.5, -0.5))
    )


_ROUNDED = Diagnosis(
    "rounded", "Your result is rounded. Round when you print, not when you return."
)
_INACCURATE = Diagnosis(
    "not_accurate_enough",
    "Your values are close, but not close enough. Does a loop stop too soon, "
    "or does a small constant creep in?",
)
_REORDERED = Diagnosis(
    "wrong_order", "The right values are there, in another order. Which comes first?"
)
_WRONG_SIGN = Diagnosis(
    "wrong_sign",
    "The size is right but the sign is not. Is a minus astray, or a subtraction reversed?",
)
_SIGN_VARIES = Diagnosis(
    "sign_varies", "The size is right, but the sign is right only on some inputs. What decides it?"
)
SQUARED = Diagnosis("squared", "You return the square of the right value. Is a root missing?")
SQUARE_ROOT = Diagnosis(
    "square_root", "You return the root of the right value. Should it be squared?"
)
_RELATIONS: list[tuple[Diagnosis, Callable[..., bool]]] = [
    (
        Diagnosis("sign_lost", "Negative values come out positive. Where does the sign get lost?"),
        lambda got, right, _: same(got, abs(right)),
    ),
    (_WRONG_SIGN, lambda got, right, _: same(got, -right)),
    (
        Diagnosis("negatives_clipped", "Negative values come out as 0. What stops them there?"),
        lambda got, right, _: same(got, right.clip(0)),
    ),
    (
        Diagnosis(
            "n_versus_n_minus_1",
            "You are off by n/(n − 1), or its root. Where do you divide by a count, and which "
            "count does the docstring ask for?",
        ),
        _scaled(lambda n: [n / (n - 1)]),
    ),
    (
        Diagnosis(
            "factor_of_n",
            "You are off by a factor that grows with the number of rows. "
            "Should that be a sum or a mean?",
        ),
        _scaled(lambda n: [n, n - 1]),
    ),
    (SQUARED, lambda got, right, _: same(got, right**2)),
    (SQUARE_ROOT, lambda got, right, _: same(got**2, right)),
    (
        Diagnosis("reciprocal", "You return one over the right value. What is divided by what?"),
        lambda got, right, _: same(got, 1 / right),
    ),
]


def _constant_factor(misses: list[Miss]) -> Diagnosis | None:
    got, right, _ = misses[-1]
    factor = float(np.sum(got * right) / np.sum(right * right))
    plain = float(f"{factor:.3g}")
    if plain in (0, 1) or not all(same(got, factor * right) for got, right, _ in misses):
        return None
    # Naming only common factors keeps a number from the hidden run out of the hint.
    times = f"{plain:g} times" if plain in _COMMON_FACTORS else "a fixed multiple of"
    hint = (
        f"Where you differ, you get {times} the right value. Which constant is missing, or extra?"
    )
    return Diagnosis("constant_factor", hint)


_COMMON_FACTORS = {sign * value for sign in (1, -1) for value in (0.01, 0.25, 0.5, 2, 4, 10, 100)}


def _constant_offset(misses: list[Miss]) -> Diagnosis | None:
    for offset in (1, -1):
        if all(same(got - right, np.full(right.shape, offset)) for got, right, _ in misses):
            side = "high" if offset > 0 else "low"
            hint = f"Your values are one too {side}. Where does that 1 come from?"
            return Diagnosis("off_by_one", hint)
    return None


def _entry_pattern(misses: list[Miss]) -> Diagnosis | None:
    """What loops and slices do to a vector. Vectors of one entry tell nothing either way."""
    vectors = [(got, right) for got, right, _ in misses if got.size > 1]
    if len(vectors) < LEAST_CASES or any(got.ndim != 1 for got, _ in vectors):
        return None
    for diagnosis, holds in _ENTRY_RELATIONS:
        if all(holds(*pair) for pair in vectors):
            return diagnosis
    return None


def _only_filled(got: np.ndarray, right: np.ndarray, filled: slice) -> bool:
    """Whether `filled` is right, and the rest still as `np.zeros` or `np.ones` made it."""
    return same(got[filled], right[filled]) and set(np.delete(got, filled)) in ({0}, {1})


_ENTRY_RELATIONS: list[tuple[Diagnosis, Callable[..., bool]]] = [
    (
        Diagnosis(
            "first_entry_only", "Only the first entry is filled in. Is `return` inside the loop?"
        ),
        lambda got, right: _only_filled(got, right, slice(1)),
    ),
    (
        Diagnosis(
            "last_entry_only",
            "Only the last entry is filled in. Which lines are inside the loop, and which outside?",
        ),
        lambda got, right: _only_filled(got, right, slice(-1, None)),
    ),
    (
        Diagnosis("first_entry_skipped", "The first entry is left out. Where does the loop start?"),
        lambda got, right: _only_filled(got, right, slice(1, None)),
    ),
    (
        Diagnosis("last_entry_skipped", "The last entry is left out. Where does the loop end?"),
        lambda got, right: _only_filled(got, right, slice(-1)),
    ),
    (
        Diagnosis(
            "shifted_by_one",
            "Each value comes one place too late. Where does an index start, or a slice end?",
        ),
        lambda got, right: same(got[1:], right[:-1]),
    ),
]


def integer_pattern(comparison: Comparison) -> Diagnosis | None:
    """An array that holds whole numbers only, where the right one has fractions."""
    expected = comparison.cases.expected
    for part in np.unique(expected.part_of):
        chosen = (expected.part_of == part) & comparison.fits[expected.case_of]
        got, right = comparison.numbers[chosen], expected.numbers[chosen]
        # Zeros, a few distinct values and the huge ones of a divergence are whole for other causes.
        large = got[abs(right) >= 1]
        telling = 2 * np.count_nonzero((large != 0) & (abs(large) < _HUGE)) > large.size
        if np.all(got % 1 == 0) and telling and len(set(got)) > 3 and np.mean(right % 1 != 0) > 0.5:
            hint = (
                "You get whole numbers where fractions are due. An array made from integers "
                "drops the fraction of all that is stored in it, and so does //. Do you use either?"
            )
            return Diagnosis("whole_numbers", hint)
    return None

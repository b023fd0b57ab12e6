"""The suite for model selection."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st

from reference.model_selection import solution
from ridgeline.authoring import close, known, question
from suites._extremes import MPG, TINY_COLUMN, or_extreme, relative
from suites._inputs import Range, generators, matrices, small_matrices, standardized, with_response
from suites._known import from_r
from suites._numerics import RELATIVE, varies, well_conditioned

Answer = Callable[..., Any]


@st.composite
def points(
    draw: st.DrawFn,
    count: Range = (3, 8),
    degrees: Range = (3, 7),
    span: tuple[float, float] = (-2, 3),
) -> tuple[np.ndarray, int]:
    n, degree = draw(st.integers(*count)), draw(st.integers(*degrees))
    return draw(generators).uniform(*span, n), degree


@st.composite
def small_points(draw: st.DrawFn) -> tuple[np.ndarray, int]:
    n, degree = draw(st.sampled_from([(2, 3), (3, 2), (2, 4)]))
    return draw(generators).choice([-3.0, -2, -1, 2, 3, 4, 5], n, replace=False), degree


def first_column_is_x(polynomial_features: Answer, x: np.ndarray, degree: int) -> bool:
    """The first column is x itself."""
    return close(polynomial_features(x, degree)[:, 0], x)


def doubling_x(polynomial_features: Answer, x: np.ndarray, degree: int) -> bool:
    """Doubling x multiplies the columns by 2, 4, 8 and so on."""
    factors = np.cumprod(np.full(degree, 2.0))
    return close(polynomial_features(2 * x, degree) / factors, polynomial_features(x, degree))


def rows_stand_alone(polynomial_features: Answer, x: np.ndarray, degree: int) -> bool:
    """A row depends only on its own value of x."""
    longer = polynomial_features(np.append(x, 2.0), degree)
    return close(longer[:-1], polynomial_features(x, degree))


polynomial_features = question(
    solution.polynomial_features,
    points=1,
    inputs=points(),
    small=small_points(),
    edges={
        "degree 1": points(degrees=(1, 1)),
        "a high degree": points(degrees=(9, 14), span=(-1.5, 1.5)),
        "one value": points(count=(1, 1)),
        "as many values as powers": points(count=(4, 4), degrees=(4, 4)),
        "negative values": points(span=(-3, -0.5)),
        "large values": points(degrees=(7, 9), span=(50, 400)),
        "zeros, ones and repeats": (np.array([1.0, 0, -1, 0, 2, 2]), 4),
    },
    allowance=lambda powers, *_: RELATIVE * np.abs(powers).max(axis=0) + 1e-12,
    properties=[first_column_is_x, doubling_x, rows_stand_alone],
)


@st.composite
def ensembles(
    draw: st.DrawFn, fits: Range = (2, 7), count: Range = (2, 7)
) -> tuple[np.ndarray, np.ndarray]:
    """Predictions whose bias and spread both differ from point to point."""
    shape, rng = (draw(st.integers(*fits)), draw(st.integers(*count))), draw(generators)
    truth = rng.normal(rng.uniform(-4, 4), 3, shape[1])
    bias, spread = rng.normal(0, 1.5, shape[1]), rng.uniform(0.3, 2.5, shape[1])
    return rng.normal(truth + bias, spread, shape).round(3), truth.round(3)


def parts_add_up(bias_variance: Answer, predictions: np.ndarray, truth: np.ndarray) -> bool:
    """Squared bias and variance add up to the mean squared error."""
    return close(sum(bias_variance(predictions, truth)), np.mean((predictions - truth) ** 2))


def variance_ignores_truth(
    bias_variance: Answer, predictions: np.ndarray, truth: np.ndarray
) -> bool:
    """The variance does not depend on the truth."""
    moved = bias_variance(predictions, truth + 1 + np.arange(len(truth)))
    return close(moved[1], bias_variance(predictions, truth)[1], scale=1)


def copies_do_not_vary(bias_variance: Answer, predictions: np.ndarray, truth: np.ndarray) -> bool:
    """Copies of one fit have no variance."""
    return close(bias_variance(np.tile(predictions[0], (3, 1)), truth)[1], 0, scale=1)


def repeated_points(bias_variance: Answer, predictions: np.ndarray, truth: np.ndarray) -> bool:
    """Listing every point twice changes neither average."""
    twice = bias_variance(np.tile(predictions, 2), np.tile(truth, 2))
    return close(twice, bias_variance(predictions, truth))


bias_variance = question(
    solution.bias_variance,
    points=2,
    returns=("bias2", "variance"),
    inputs=ensembles(count=(4, 7)),
    small=small_matrices(columns=(2, 2), spare_rows=(1, 2)).map(lambda rows: (rows[1:], rows[0])),
    edges={
        "one point": ensembles(count=(1, 1)),
        "as many fits as points": ensembles(fits=(4, 4), count=(4, 4)),
        "many fits": ensembles(fits=(30, 40), count=(2, 3)),
        "fits with no bias": ensembles().map(lambda pair: (pair[0], pair[0].mean(axis=0))),
        "a truth of zero": ensembles().map(lambda pair: (pair[0], np.zeros_like(pair[1]))),
    },
    allowance=lambda parts, *_: RELATIVE * sum(parts) + 1e-7,
    properties=[parts_add_up, variance_ignores_truth, copies_do_not_vary, repeated_points],
)


def splits(
    rows: Range, folds: Range, leftover: Callable[[int, int], bool] = lambda extra, _: extra > 0
) -> st.SearchStrategy[tuple[int, int]]:
    """(n, k), where `leftover(n mod k, k)` holds."""
    pairs = [
        (n, k)
        for n in range(rows[0], rows[1] + 1)
        for k in range(folds[0], min(folds[1], n) + 1)
        if leftover(n % k, k)
    ]
    return st.sampled_from(pairs)


# These apply to uneven folds only: a property is tried just on results of the right sizes, so
# even folds alone would vouch for an answer that drops the leftover rows.
def each_row_once(kfold_indices: Answer, n: int, k: int) -> bool | None:
    """Every row is in exactly one fold."""
    return sorted(np.concatenate(kfold_indices(n, k))) == list(range(n)) if n % k else None


def no_gaps(kfold_indices: Answer, n: int, k: int) -> bool | None:
    """Within a fold, each row number is one more than the last."""
    return all(np.all(np.diff(fold) == 1) for fold in kfold_indices(n, k)) if n % k else None


def folds_in_order(kfold_indices: Answer, n: int, k: int) -> bool | None:
    """Each fold starts later than the one before."""
    return bool(np.all(np.diff([fold[0] for fold in kfold_indices(n, k)]) > 0)) if n % k else None


kfold_indices = question(
    solution.kfold_indices,
    points=2,
    # With one row left over, or all but one, several wrong layouts are right.
    inputs=splits((15, 45), (4, 10), lambda extra, k: 1 < extra < k - 1),
    small=splits((3, 14), (2, 7)),
    edges={
        "k divides n": splits((6, 40), (3, 8), lambda extra, _: extra == 0),
        "two folds": splits((15, 40), (2, 2)),
        "one row left over": splits((15, 40), (3, 8), lambda extra, _: extra == 1),
        "one fold shorter than the rest": splits((15, 40), (3, 8), lambda extra, k: extra == k - 1),
        "one row in each fold": st.integers(3, 12).map(lambda n: (n, n)),
        "one more row than folds": st.integers(8, 14).map(lambda k: (k + 1, k)),
        "two rows": (2, 2),
        "hundreds of rows": (397, 10),
    },
    allowance=lambda *_: 1e-6,
    properties=[each_row_once, no_gaps, folds_in_order],
)


@st.composite
def validations(
    draw: st.DrawFn,
    designs: st.SearchStrategy[np.ndarray],
    folds: Sequence[int] = (2, 3),
    penalties: Sequence[float] = (0.1, 0.5, 1, 2, 5, 10, 30),
    counts: Sequence[int] = (2, 2, 3),
) -> tuple[Any, ...]:
    """(X, y, lams, k), with lams in any order. k is at most the number of rows."""
    (X, y), rng = draw(with_response(designs)), draw(generators)
    lams = rng.choice(np.array(penalties, float), rng.choice(counts), replace=False)
    return X, y, lams, min(int(rng.choice(folds)), len(X))


def rows_by_columns(n: int, p: int, **character: Any) -> st.SearchStrategy[np.ndarray]:
    return matrices(columns=(p, p), spare_rows=(n - p, n - p), **character)


def every_fit_is_stable(X: np.ndarray, y: np.ndarray, lams: np.ndarray, k: int) -> bool:
    for held_out in solution.kfold_indices(len(X), k):
        X_train = np.delete(X, held_out, axis=0)
        if not (varies(X_train) and varies(np.delete(y, held_out))):
            return False
        if lams.min() == 0 and not well_conditioned(X_train):
            return False
    return True


def ignores_units(ridge_cv: Answer, X: np.ndarray, y: np.ndarray, lams: np.ndarray, k: int) -> bool:
    """The errors are the same whatever the columns' units and origins."""
    rescaled = X * (2 + np.arange(X.shape[1])) + 3
    return close(ridge_cv(rescaled, y, lams, k), ridge_cv(X, y, lams, k))


def follows_y(ridge_cv: Answer, X: np.ndarray, y: np.ndarray, lams: np.ndarray, k: int) -> bool:
    """Doubling y, and shifting it, multiplies the errors by 4."""
    return close(ridge_cv(X, 2 * y + 10, lams, k), 4 * ridge_cv(X, y, lams, k))


def penalties_stand_alone(
    ridge_cv: Answer, X: np.ndarray, y: np.ndarray, lams: np.ndarray, k: int
) -> bool | None:
    """Reversing the penalties reverses the errors."""
    if len(lams) == 1:
        return None
    return close(ridge_cv(X, y, lams[::-1], k)[::-1], ridge_cv(X, y, lams, k))


def huge_penalty(
    ridge_cv: Answer, X: np.ndarray, y: np.ndarray, lams: np.ndarray, k: int
) -> bool | None:
    """With a huge penalty and k = n, each row is predicted by the mean of the others."""
    n = len(y)
    if n > 5:
        return None
    return close(ridge_cv(X, y, np.array([1e8]), n), y.var(ddof=1) * n / (n - 1))


# With all its components, PCR is least squares, which is ridge at a penalty of 0.
CREDIT = from_r("cv/pcr/credit/10fold")
CARS = from_r("ols/mtcars_3")
# Neither 2 nor 3 divides these numbers of rows, so the folds are uneven.
UNEVEN = st.one_of([rows_by_columns(n, p) for n in (7, 11, 13, 17) for p in (2, 3, 4) if n > 3 * p])
# The drawn cases show a fixed two or three columns, a fixed two folds, and sorted penalties.
LARGER = st.one_of([rows_by_columns(n, p) for n in (11, 13) for p in (4, 5)])

ridge_cv = question(
    solution.ridge_cv,
    points=4,
    draws=24,
    inputs=validations(LARGER, folds=(3, 4)).filter(lambda drawn: any(np.diff(drawn[2]) < 0)),
    small=validations(
        small_matrices(columns=(1, 1), spare_rows=(4, 4)),
        folds=(2,),
        penalties=(1, 2, 3, 4),
        counts=(1, 2),
    ),
    edges={
        "folds of equal size": validations(rows_by_columns(12, 2)),
        "several rows left over": validations(rows_by_columns(14, 2), folds=(4,)),
        "one row in each fold": validations(rows_by_columns(5, 2), folds=(5,)),
        "a penalty of 0": validations(rows_by_columns(13, 2), penalties=(0, 3), counts=(2,)),
        "one penalty": validations(UNEVEN, counts=(1,)),
        "penalties from tiny to huge": validations(
            UNEVEN, folds=(2,), penalties=(0.001, 0.1, 10, 1000, 100_000), counts=(5,)
        ),
        "standardized columns": validations(UNEVEN.map(standardized)),
        "repeated rows": validations(rows_by_columns(7, 2).map(lambda X: np.vstack([X, X[:4]]))),
        "more columns than rows": validations(rows_by_columns(7, 9)),
        "a column in tiny units": (TINY_COLUMN, MPG, np.array([10.0, 30.0]), 3),
        "mtcars": (CARS.X, CARS.y, np.array([10, 0.1, 100, 1]), 5),
    },
    known=[
        known(
            "R's 10-fold error for least squares on the Credit data",
            (CREDIT.X, CREDIT.y, np.zeros(1), 10),
            CREDIT.values["mse"][-1:],
        )
    ],
    valid=or_extreme(every_fit_is_stable),
    allowance=lambda errors, X, y, *_: relative(X, RELATIVE) * np.maximum(errors, 0.1 * y.var()),
    properties=[ignores_units, follows_y, penalties_stand_alone, huge_penalty],
    helpers=[solution.kfold_indices],
)


def errors_at(heights: Sequence[float], folds: int, rng: np.random.Generator) -> np.ndarray:
    """Fold errors whose means lie `heights` standard errors above the best, which has height 0."""
    above = np.array(heights)[:, None]
    spreads = np.where(above == 0, 1, np.exp(rng.uniform(-1.2, 1, above.shape)))
    noise = standardized(rng.normal(size=(folds, len(above)))).T * spreads * np.sqrt(folds)
    errors = above + noise
    return ((errors - errors.min() + rng.uniform(1, 9)) * rng.choice([0.1, 0.3, 1, 5])).round(4)


@st.composite
def ladders(draw: st.DrawFn, folds: Range = (3, 8)) -> tuple[np.ndarray]:
    """A U-shaped curve with a model just each side of the limit, and more at all distances.

    Almost any wrong limit then picks a wrong model, and different limits pick different ones.
    """
    count, rng = draw(st.integers(*folds)), draw(generators)
    too_high = [*np.exp(rng.uniform(0.05, 1.5, rng.integers(2, 6))), rng.uniform(1.005, 1.025)]
    within = [rng.uniform(0.955, 0.985), *rng.uniform(0.1, 0.95, rng.integers(1, 5))]
    # The highest mean within the limit is not the simplest model's.
    beyond_best = sorted([rng.uniform(0.988, 0.995), *rng.uniform(0.1, 1.6, rng.integers(0, 3))])
    heights = [*sorted(too_high + within, reverse=True), 0, *beyond_best]
    return (errors_at(heights, count, rng),)


def curves(*heights: float, folds: Range = (3, 8)) -> st.SearchStrategy[tuple[np.ndarray]]:
    return st.tuples(st.builds(errors_at, st.just(heights), st.integers(*folds), generators))


@st.composite
def small_ladders(draw: st.DrawFn) -> tuple[np.ndarray]:
    """Whole numbers in two folds, where the standard error is half their difference."""
    rng = draw(generators)
    error = rng.integers(4, 7)
    too_high = [2 * error, error + 1][rng.integers(2) :]
    within = [error - 1, 1][: rng.integers(1, 3)]
    heights = np.array([*too_high, *within, 0, *[2][: rng.integers(2)]])
    gaps = np.where(heights == 0, error, rng.integers(1, 3, len(heights)))
    means = heights + error + rng.integers(1, 5)
    return (np.column_stack([means - gaps, means + gaps]).astype(float),)


@st.composite
def steady_best(draw: st.DrawFn) -> tuple[np.ndarray]:
    """The limit is the lowest mean itself: a tie that rounding cannot break."""
    rng = draw(generators)
    errors = rng.integers(4, 10, size=(5, 4)).astype(float)
    errors[rng.integers(1, 4)] = rng.integers(1, 4)
    return (errors,)


# The best mean is 20 and its standard error 1, so the second model is exactly at the limit. With
# whole numbers in four folds, every step of the arithmetic is exact.
AT_THE_LIMIT = np.array([[26.0, 26, 24, 24], [22, 20, 21, 21], [19, 19, 19, 23], [23, 21, 22, 22]])


def has_one_answer(fold_errors: np.ndarray) -> bool:
    """No other model's mean is nearly the lowest, or nearly at the limit."""
    means = fold_errors.mean(axis=1)
    error = fold_errors[means.argmin()].std(ddof=1) / np.sqrt(fold_errors.shape[1])
    heights = np.sort(means)[1:] - means.min()
    return bool(np.all(np.minimum(heights, np.abs(heights - error)) > 1e-4))


def never_past_the_best(one_standard_error_rule: Answer, fold_errors: np.ndarray) -> bool:
    """The choice is the best model or a simpler one."""
    return bool(0 <= one_standard_error_rule(fold_errors) <= fold_errors.sum(axis=1).argmin())


def choice_ignores_units(one_standard_error_rule: Answer, fold_errors: np.ndarray) -> bool:
    """The choice is the same whatever the units and origin of the errors."""
    moved = one_standard_error_rule(10 * fold_errors + 50)
    return close(moved, one_standard_error_rule(fold_errors))


def bad_model_in_front(one_standard_error_rule: Answer, fold_errors: np.ndarray) -> bool:
    """Putting a far worse model first moves the index up by one."""
    longer = np.vstack([fold_errors[0] + 3 * fold_errors.max(), fold_errors])
    return close(one_standard_error_rule(longer), one_standard_error_rule(fold_errors) + 1)


one_standard_error_rule = question(
    solution.one_standard_error_rule,
    points=2,
    inputs=ladders(),
    small=small_ladders(),
    edges={
        "the simplest model is the best": curves(0, 0.4, 0.8, 3),
        "the simplest model is good enough": curves(0.9, 0.6, 0, 0.3, 2),
        "only the best model is good enough": curves(5, 2, 1.1, 0, 1.4),
        "the last model is the best": curves(4, 1.1, 0.9, 0.4, 0),
        "only the last model is good enough": curves(6, 3, 1.1, 0),
        "a bump between the choice and the best": curves(3, 0.5, 1.8, 0.9, 0, 2),
        "a dip before the best": curves(4, 1.5, 3, 0.3, 0.8, 0, 0.95),
        "as many models as folds": curves(3, 1.1, 0.95, 0.4, 0, folds=(5, 5)),
        "ten folds": ladders(folds=(10, 10)),
        "one model": curves(0),
        "a best model with the same error in every fold": steady_best(),
        "a simpler model exactly at the limit": (AT_THE_LIMIT,),
    },
    valid=lambda errors: has_one_answer(errors) or np.array_equal(errors, AT_THE_LIMIT),
    allowance=lambda *_: 1e-6,
    properties=[never_past_the_best, choice_ignores_units, bad_model_in_front],
)

QUESTIONS = [polynomial_features, bias_variance, kfold_indices, ridge_cv, one_standard_error_rule]

"""The suite for subset selection.

On most random data all the searches agree, and so does a ranking of the columns. A typical case is
therefore drawn again until each rival method chooses other columns. Every candidate costs the
student a fit, so the searches are short, and few have more than five columns.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from hypothesis import strategies as st

from reference.subset_selection import mistakes, solution
from ridgeline.authoring import close, known, question
from suites._inputs import Range, centred, generators, standardized
from suites._known import from_r
from suites._numerics import RELATIVE, varies, well_conditioned
from suites._standardizing import in_other_units

Answer = Callable[..., Any]
Data = tuple[np.ndarray, np.ndarray]
Search = tuple[np.ndarray, np.ndarray, int]

# Shares of the TSS. Honest fits err by less than 1e-7 of it, guards included.
LEAST_LEAD = 1e-3  # of a winner's RSS over the runner-up's
LEAST_RSS = 1e-4  # an exact fit has no logarithm and no t statistics

MOST_TRIES = 5000  # at drawing one search; most take fewer than fifty
LEAST_MEAN_SQUARE = 0.01  # keeps a guard inside a logarithm harmless


def fitted_by_r(key: str) -> tuple[np.ndarray, np.ndarray, int]:
    """(y, y_hat, p) for one of R's fits."""
    fit = from_r(key)
    b, *w = fit.values["coef"]
    return fit.y, fit.X @ w + b, len(w)


@st.composite
def predictions(
    draw: st.DrawFn,
    predictors: Range = (2, 6),
    spare_rows: Range = (3, 14),
    error: float = 0.4,
    unit: float = 1.0,
) -> tuple[np.ndarray, np.ndarray, int]:
    """(y, y_hat, p). The errors have a mean of their own, as no least-squares fit's do."""
    p = draw(st.integers(*predictors))
    n, rng = p + draw(st.integers(*spare_rows)), draw(generators)
    y = rng.normal(rng.uniform(-10, 10), 4, n)
    y_hat = y + 4 * error * rng.normal(rng.uniform(-1, 1), 1, n)
    return (unit * y).round(3), (unit * y_hat).round(3), p


@st.composite
def small_predictions(draw: st.DrawFn) -> tuple[np.ndarray, np.ndarray, int]:
    """Whole numbers, with a whole mean."""
    rng = draw(generators)
    y = rng.integers(0, 9, rng.integers(4, 6)).astype(float)
    y[-1] -= y.sum() % len(y)
    return y, y + rng.integers(-1, 3, len(y)), int(rng.integers(1, 3))


PREDICTIONS = {
    "no predictors": predictions(predictors=(0, 0)),
    "one predictor": predictions(predictors=(1, 1)),
    "two more rows than predictors": predictions(spare_rows=(2, 2)),
    "many rows and predictors": predictions(predictors=(15, 25), spare_rows=(30, 60)),
    "predictions worse than the mean": predictions(error=2),
    "very small errors": predictions(error=0.04),
    "y in the thousands": predictions(unit=1000),
}
R_FITS = {
    "disp, hp and wt in mtcars": "ols/mtcars_3",
    "mtcars": "ols/mtcars",
    "the blood pressure data": "ols/blood_pressure",
}


def perfect_fit_scores_one(adjusted_r_squared: Answer, y: np.ndarray, _: Any, p: int) -> bool:
    """Perfect predictions score 1, however many predictors they took."""
    return close(adjusted_r_squared(y, y, p), 1)


def the_mean_scores_zero(adjusted_r_squared: Answer, y: np.ndarray, *_: Any) -> bool:
    """Predicting the mean of y, with no predictors, scores 0."""
    return close(adjusted_r_squared(y, np.full(len(y), y.mean()), 0), 0, scale=1)


def fewer_predictors_score_higher(
    adjusted_r_squared: Answer, y: np.ndarray, y_hat: np.ndarray, p: int
) -> bool | None:
    """The same imperfect predictions score higher if they took one predictor fewer."""
    if p == 0 or np.all(y == y_hat):
        return None
    return bool(adjusted_r_squared(y, y_hat, p - 1) > adjusted_r_squared(y, y_hat, p))


def score_ignores_units(
    adjusted_r_squared: Answer, y: np.ndarray, y_hat: np.ndarray, p: int
) -> bool:
    """The score is the same whatever the units and origin of y."""
    moved = adjusted_r_squared(3 * y + 50, 3 * y_hat + 50, p)
    return close(moved, adjusted_r_squared(y, y_hat, p), scale=1)


adjusted_r_squared = question(
    solution.adjusted_r_squared,
    points=1,
    draws=28,
    inputs=predictions(),
    small=small_predictions(),
    edges=PREDICTIONS,
    known=[
        known(f"R's lm on {name}", fitted_by_r(key), from_r(key).values["adj_r2"])
        for name, key in R_FITS.items()
    ],
    valid=lambda y, _, p: varies(y) and len(y) > p + 1,
    allowance=lambda score, *_: RELATIVE * max(1, 1 - score),
    properties=[
        perfect_fit_scores_one,
        the_mean_scores_zero,
        fewer_predictors_score_higher,
        score_ignores_units,
    ],
)


@st.composite
def with_sigma2(draw: st.DrawFn, fits: st.SearchStrategy[tuple[Any, ...]]) -> tuple[Any, ...]:
    """Adds a noise variance of the errors' own order, so that both terms of Cp count."""
    (y, y_hat, p), rng = draw(fits), draw(generators)
    if np.all(y.round() == y) and len(y) <= 5:
        return y, y_hat, p, float(rng.integers(3, 7))
    return y, y_hat, p, round(np.mean((y - y_hat) ** 2) * rng.uniform(0.4, 1.5), 3)


def price_of_a_predictor(
    information_criteria: Answer, y: np.ndarray, y_hat: np.ndarray, p: int, sigma2: float
) -> bool:
    """For the same predictions, one more predictor adds 2σ²/n to Cp, 2 to AIC and ln(n) to BIC."""
    prices = np.array([2 * sigma2 / len(y), 2, np.log(len(y))])
    more = information_criteria(y, y_hat, p + 1, sigma2)
    return close(more, information_criteria(y, y_hat, p, sigma2) + prices)


def only_cp_needs_sigma2(
    information_criteria: Answer, y: np.ndarray, y_hat: np.ndarray, p: int, sigma2: float
) -> bool:
    """AIC and BIC do not depend on sigma2."""
    noisier = information_criteria(y, y_hat, p, 3 * sigma2)
    return close(noisier[1:], information_criteria(y, y_hat, p, sigma2)[1:], scale=1)


def larger_errors_score_worse(
    information_criteria: Answer, y: np.ndarray, y_hat: np.ndarray, p: int, sigma2: float
) -> bool:
    """Doubling every residual raises all three."""
    worse = information_criteria(y, 2 * y_hat - y, p, sigma2)
    return bool(np.all(np.greater(worse, information_criteria(y, y_hat, p, sigma2))))


information_criteria = question(
    solution.information_criteria,
    points=2,
    draws=28,
    returns=("cp", "aic", "bic"),
    inputs=with_sigma2(predictions()),
    small=with_sigma2(small_predictions()),
    edges={label: with_sigma2(fits) for label, fits in PREDICTIONS.items()},
    known=[
        known(
            "statsmodels on disp, hp and wt in mtcars, less the likelihood's constant",
            (*fitted_by_r("ols/mtcars_3"), 7.0),
            (7.4059586, 65.830907, 71.693850),
        )
    ],
    valid=lambda y, y_hat, p, _: len(y) > p + 1 and np.mean((y - y_hat) ** 2) >= LEAST_MEAN_SQUARE,
    # AIC and BIC can be near zero, and an error in the logarithm is multiplied by n.
    allowance=lambda criteria, y, *_: (RELATIVE * criteria[0], *[RELATIVE * len(y)] * 2),
    properties=[price_of_a_predictor, only_cp_needs_sigma2, larger_errors_score_worse],
)


def has_clear_winner(X: np.ndarray, y: np.ndarray, subsets: Iterable[Sequence[int]]) -> bool:
    shares = np.sort([solution._rss(X[:, subset], y) for subset in subsets]) / (len(y) * y.var())
    return bool(shares[0] >= LEAST_RSS and np.all(shares[1:] - shares[0] >= LEAST_LEAD))


def full_model_fits(X: np.ndarray, y: np.ndarray) -> bool:
    """No subset is then worse conditioned, or fits more exactly."""
    n, p = X.shape
    return n > p + 1 and varies(y) and well_conditioned(X) and has_clear_winner(X, y, [range(p)])


def one_best_subset(X: np.ndarray, y: np.ndarray, k: int) -> bool:
    return full_model_fits(X, y) and has_clear_winner(X, y, combinations(range(X.shape[1]), k))


def one_forward_path(X: np.ndarray, y: np.ndarray, k: int) -> bool:
    if not (varies(X) and varies(y) and k <= len(y) - 2):
        return False
    path = solution.forward_selection(X, y, k)
    steps = [[[*path[:s], j] for j in range(X.shape[1]) if j not in path[:s]] for s in range(k)]
    # Every earlier candidate is part of one in the last step.
    return all(has_clear_winner(X, y, step) for step in steps) and all(
        well_conditioned(X[:, subset]) for subset in steps[-1]
    )


def one_backward_path(X: np.ndarray, y: np.ndarray, k: int) -> bool:
    if not full_model_fits(X, y):
        return False
    for size in range(X.shape[1] - 1, k - 1, -1):
        if not has_clear_winner(X, y, combinations(range(size + 1), size)):
            return False
        X = X[:, solution.backward_selection(X, y, size)]
    return True


def rearranged(rng: np.random.Generator, X: np.ndarray, y: np.ndarray) -> Data:
    """The same problem, with its columns shuffled, and with new units and origins."""
    Z = standardized(np.column_stack([rng.permutation(X, axis=1), y]))
    origins = rng.uniform(1, 4, Z.shape[1]) * rng.choice([-1, 1], Z.shape[1])
    table = ((Z + origins) * rng.choice([1, 3, 10, 30], Z.shape[1])).round(2)
    return table[:, :-1], table[:, -1]


def overlapping(rng: np.random.Generator, n: int, p: int) -> Data:
    """The columns mix strong and weak factors, and y needs the weak ones too.

    A column's worth then depends on its company, which is what makes the searches part.
    """
    factors = np.linalg.qr(centred(rng.normal(size=(n, min(p + 1, n - 1)))))[0]
    count = factors.shape[1] - 1  # the last factor is y's noise
    mixing = np.linalg.qr(rng.normal(size=(p, count)))[0].T
    X = factors[:, :-1] * np.geomspace(1, 0.02, count) @ mixing
    y = factors @ np.append(np.geomspace(1, 0.3, count), 0.1)
    return rearranged(rng, X, y)


def whole_numbers(rng: np.random.Generator, n: int, p: int) -> Data:
    return rng.integers(-1, 4, (n, p)).astype(float), rng.integers(0, 10, n).astype(float)


def unrelated(rng: np.random.Generator, n: int, p: int) -> Data:
    """The columns explain so little that most criteria would choose none of them."""
    X, y = overlapping(rng, n, p)
    basis = np.linalg.qr(centred(X))[0]
    return X, (y - 0.85 * basis @ (basis.T @ y)).round(2)


def useless(rng: np.random.Generator, n: int, p: int) -> Data:
    """Every subset has a negative adjusted R², and the later columns matter more."""
    X, y = rng.normal(5, 2, (n, p)).round(2), rng.normal(size=n)
    basis = np.linalg.qr(centred(X))[0]
    noise = centred(y - basis @ (basis.T @ y))
    return X, (10 * standardized(noise) + standardized(X) @ np.linspace(0.5, 2, p)).round(2)


def indicators(rng: np.random.Generator, n: int, p: int) -> Data:
    X, y = overlapping(rng, n, p)
    X[:, ::2] = X[:, ::2] > X[:, ::2].mean(axis=0)
    return X, y


def near_copy(rng: np.random.Generator, n: int, p: int) -> Data:
    """y lies mostly along the small difference of two columns."""
    X, y = overlapping(rng, n, p)
    X[:, 0] = X[:, 1] + 0.03 * X[:, 1].std() * (standardized(y) + rng.normal(0, 0.3, n))
    return rng.permutation(X, axis=1).round(3), y


def changed(change: Callable[[np.ndarray, np.ndarray], Data]) -> Callable[..., Data]:
    return lambda rng, n, p: change(*overlapping(rng, n, p))


def searches(
    valid: Answer,
    *shapes: tuple[int, int],
    spare_rows: Range = (3, 7),
    data: Callable[[np.random.Generator, int, int], Data] = overlapping,
    telling: Callable[[np.random.Generator, Search], Search | None] = lambda _, case: case,
) -> st.SearchStrategy[Search]:
    """A valid (X, y, k), with (p, k) from `shapes`, and n - p in `spare_rows`.

    `telling` may change a case, or give None to have another drawn.
    """

    def first_to_pass(rng: np.random.Generator) -> Search:
        p, k = shapes[rng.integers(len(shapes))]
        for _ in range(MOST_TRIES):  # Hypothesis would give up on a filter that passes so few
            X, y = data(rng, p + int(rng.integers(*spare_rows, endpoint=True)), p)
            case = telling(rng, (X, y, k))
            if case and valid(*case):
                return case
        raise ValueError(f"no input with p = {p} and k = {k} suits this question")

    return generators.map(first_to_pass)


def separating(search: Answer, *, rivals: Sequence[Answer], slips: Sequence[Answer]) -> Answer:
    """Keeps a case if each rival chooses other columns, and rearranges it until each slip shows.

    A slip depends on the columns' order, units or origins. The search and its rivals do not.
    """

    def shows(slip: Answer, case: Search, right: list[int]) -> bool:
        try:
            return bool(slip(*case) != right)
        except (IndexError, ValueError):
            return True

    def telling(rng: np.random.Generator, case: Search) -> Search | None:
        (X, y, k), chosen = case, set(search(*case))
        if any(set(rival(*case)) == chosen for rival in rivals):
            return None
        for _ in range(20):
            right = search(*case)
            if all(shows(slip, case, right) for slip in slips):
                return case
            case = (*rearranged(rng, X, y), k)
        return None

    return telling


def shared_edges(valid: Answer) -> dict[str, st.SearchStrategy[Search]]:
    def edge(**character: Any) -> st.SearchStrategy[Search]:
        return searches(valid, (3, 2), **character)

    return {
        "one column": searches(valid, (1, 1)),
        "two columns": searches(valid, (2, 1)),
        "dozens of rows": searches(valid, (2, 1), spare_rows=(40, 60)),
        "k is 1": searches(valid, (4, 1)),
        "k is the number of columns": searches(valid, (2, 2)),
        "two more rows than columns": edge(spare_rows=(2, 2)),
        "centred columns and y": edge(data=changed(lambda X, y: (centred(X), centred(y)))),
        "columns in very different units": edge(data=changed(lambda X, y: (X * [300, 1, 20], y))),
        "y with a small spread": edge(data=changed(lambda X, y: (X, 0.11 * y / y.std()))),
        "y in the thousands": edge(data=changed(lambda X, y: (X, 3000 * y))),
        "columns of zeros and ones": edge(data=indicators),
        "columns that hardly predict y": edge(data=unrelated),
        "columns that predict y less than chance would": searches(valid, (3, 1), data=useless),
        "a column that nearly repeats another": edge(data=near_copy),
    }


def small_searches(valid: Answer) -> st.SearchStrategy[Search]:
    return searches(valid, (3, 1), (3, 2), spare_rows=(2, 2), data=whole_numbers)


def k_different_columns(search: Answer, X: np.ndarray, y: np.ndarray, k: int) -> bool:
    """The result is k different indices, each from 0 to p − 1."""
    return len(set(np.ravel(search(X, y, k))) & set(range(X.shape[1]))) == k


def ascending(search: Answer, X: np.ndarray, y: np.ndarray, k: int) -> bool | None:
    """The indices are in ascending order."""
    return bool(np.all(np.diff(search(X, y, k)) > 0)) if k > 1 else None


def choice_ignores_units(search: Answer, X: np.ndarray, y: np.ndarray, k: int) -> bool:
    """The choice is the same whatever the units and origins of the columns and of y."""
    return close(search(in_other_units(X), 20 - 2 * y, k), search(X, y, k))


def follows_the_columns(search: Answer, X: np.ndarray, y: np.ndarray, k: int) -> bool:
    """With X's columns in reverse order, the same columns are chosen, under their new indices."""
    mirrored = X.shape[1] - 1 - np.ravel(search(X[:, ::-1], y, k))
    return set(mirrored) == set(np.ravel(search(X, y, k)))


SEARCH_PROPERTIES = [k_different_columns, choice_ignores_units]
SEARCH_DRAWS = 16
RANKINGS = [mistakes.best_by_correlation, mistakes.best_by_standardized_weight]
# The models in ISLP's table 6.1 use no other columns.
FIVE_OF_CREDIT = "Income, Limit, Rating, Cards and Student in the Credit data"
CREDIT = from_r("ols/credit")
CREDIT_DATA = CREDIT.X[:, [0, 1, 2, 3, 7]], CREDIT.y
INCOME, LIMIT, RATING, CARDS, STUDENT = range(5)

only_best_subset = separating(
    solution.best_subset,
    rivals=[
        solution.backward_selection,
        solution.forward_selection,
        *RANKINGS,
        mistakes.best_by_t_statistic,
        mistakes.subsets_not_refitted,
    ],
    slips=[
        mistakes.neighbouring_columns_only,
        mistakes.best_by_weight,
        mistakes.best_with_only_y_centred,
        mistakes.best_without_intercept,
    ],
)

best_subset = question(
    solution.best_subset,
    points=3,
    draws=SEARCH_DRAWS,
    inputs=searches(one_best_subset, (4, 2), (4, 2), (4, 2), (5, 3), telling=only_best_subset),
    small=small_searches(one_best_subset),
    edges=shared_edges(one_best_subset)
    | {"eight columns": searches(one_best_subset, (8, 2), telling=only_best_subset)},
    known=[
        known(
            f"ISLP's table 6.1, on {FIVE_OF_CREDIT}",
            (*CREDIT_DATA, 4),
            [INCOME, LIMIT, CARDS, STUDENT],
        )
    ],
    valid=one_best_subset,
    allowance=lambda *_: 1e-6,
    properties=[*SEARCH_PROPERTIES, ascending, follows_the_columns],
)


def forward_is_nested(
    forward_selection: Answer, X: np.ndarray, y: np.ndarray, k: int
) -> bool | None:
    """Asking for one column fewer gives the same columns in the same order, without the last."""
    if k == 1:
        return None
    return close(forward_selection(X, y, k - 1), forward_selection(X, y, k)[:-1])


only_forward = separating(
    solution.forward_selection,
    rivals=[
        solution.best_subset,
        mistakes.candidate_fitted_to_residuals,
        *RANKINGS,
        solution.backward_selection,
        mistakes.earlier_weights_frozen,
        mistakes.only_latest_column_kept,
    ],
    slips=[
        mistakes.entries_sorted,
        mistakes.positions_for_indices,
        mistakes.forward_by_weight,
        mistakes.forward_with_only_y_centred,
        mistakes.forward_without_intercept,
    ],
)

no_screening = separating(
    solution.forward_selection,
    rivals=[mistakes.forward_by_correlation, mistakes.candidate_fitted_to_residuals],
    slips=[],
)

forward_selection = question(
    solution.forward_selection,
    points=3,
    draws=SEARCH_DRAWS,
    # With k = 2, either sorting the result or taking positions for indices would be right.
    inputs=searches(one_forward_path, (4, 3), (5, 3), telling=only_forward),
    small=small_searches(one_forward_path),
    edges=shared_edges(one_forward_path)
    | {
        "more columns than rows, and k = n - 2": searches(
            one_forward_path, (8, 3), spare_rows=(-3, -3), telling=no_screening
        ),
    },
    known=[
        known(
            f"ISLP's table 6.1, on {FIVE_OF_CREDIT}",
            (*CREDIT_DATA, 4),
            [RATING, INCOME, STUDENT, LIMIT],
        )
    ],
    valid=one_forward_path,
    allowance=lambda *_: 1e-6,
    properties=[*SEARCH_PROPERTIES, forward_is_nested],
)


def backward_is_nested(
    backward_selection: Answer, X: np.ndarray, y: np.ndarray, k: int
) -> bool | None:
    """The k columns that are left were among those left at k + 1."""
    if k == X.shape[1]:
        return None
    return bool(np.isin(backward_selection(X, y, k), backward_selection(X, y, k + 1)).all())


only_backward = separating(
    solution.backward_selection,
    rivals=[
        solution.best_subset,
        mistakes.ranked_only_once,
        *RANKINGS,
        mistakes.smallest_standardized_weight_dropped,
        solution.forward_selection,
    ],
    slips=[
        mistakes.position_taken_for_index,
        mistakes.index_taken_for_position,
        mistakes.columns_renumbered,
        mistakes.backward_by_weight,
        mistakes.smallest_weight_dropped,
        mistakes.backward_without_intercept,
        mistakes.backward_with_only_y_centred,
    ],
)

backward_selection = question(
    solution.backward_selection,
    points=3,
    draws=SEARCH_DRAWS,
    inputs=searches(one_backward_path, (5, 2), (5, 3), telling=only_backward),
    small=small_searches(one_backward_path),
    edges=shared_edges(one_backward_path)
    | {"eight or nine columns": searches(one_backward_path, (8, 6), (9, 7))},
    known=[known(f"scikit-learn on {FIVE_OF_CREDIT}", (*CREDIT_DATA, 3), [INCOME, LIMIT, STUDENT])],
    valid=one_backward_path,
    allowance=lambda *_: 1e-6,
    properties=[*SEARCH_PROPERTIES, ascending, backward_is_nested],
)

QUESTIONS = [
    adjusted_r_squared,
    information_criteria,
    best_subset,
    forward_selection,
    backward_selection,
]

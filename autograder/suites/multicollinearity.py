"""The suite for multicollinearity."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st

from reference.multicollinearity import solution
from ridgeline.authoring import close, known, question
from suites._extremes import NEAR_COPY, TINY_COLUMN, or_extreme, relative
from suites._inputs import centred, generators, matrices
from suites._known import from_r
from suites._numerics import RELATIVE, eig_order, varies, well_conditioned
from suites._standardizing import (
    GUARD,
    designs,
    guard_effects,
    in_other_units,
    near_sums,
    round_matrices,
)

Answer = Callable[..., Any]

MOST_RELATIVE = 2e-4  # inputs that need a wider allowance are left out
LEAST_GAP = 1e-3  # between eigenvalues
LEAST_R_SQUARED = 1e-12
DATA = {
    "disp, hp and wt in mtcars": "mtcars_3",
    "the blood pressure data": "blood_pressure",
}
GRAMS = {name: from_r(f"gram/{key}") for name, key in DATA.items()}
MEASURES = {
    name: from_r(f"collinearity/{key}") for name, key in (DATA | {"mtcars": "mtcars"}).items()
}
CREDIT = from_r("collinearity/credit")


@st.composite
def uncorrelated(draw: st.DrawFn, count: int) -> np.ndarray:
    """Three columns, the last `count` of them uncorrelated with every other."""
    X = draw(matrices(columns=(3, 3)))
    X[:, -count:] += 8 * np.linalg.qr(centred(X))[0][:, -count:] - centred(X)[:, -count:]
    return X


TYPICAL = matrices(columns=(4, 5), spare_rows=(3, 7))
DESIGNS = designs(columns=(3, 4)) | {
    "two columns": matrices(columns=(2, 2)),
    "a column almost uncorrelated with the others": uncorrelated(1).map(lambda X: X.round(3)),
    "a column that nearly repeats another": near_sums(terms=1, vif=1200),
    "a column that is nearly the sum of three others": near_sums(terms=3, vif=300),
    "one more row than columns": matrices(columns=(3, 4), spare_rows=(1, 1)),
    "many columns": matrices(columns=(11, 12), spare_rows=(4, 8)),
}
EXTREMES = {"one quantity in two units": NEAR_COPY}
EDGES = {label: st.tuples(strategy) for label, strategy in DESIGNS.items()} | {
    label: (X,) for label, X in EXTREMES.items()
}


def product_guards(X: np.ndarray) -> np.ndarray:
    """Twice as far as a guard on the product of two variances can move each correlation."""
    variances = X.var(axis=0, ddof=1)
    return GUARD / np.outer(variances, variances)


def relative_allowance(X: np.ndarray) -> float:
    """Inverting the correlations magnifies each column's guard by its VIF."""
    inflation = np.diag(np.linalg.inv(solution.correlation_matrix(X)))
    return RELATIVE + float((5 * guard_effects(X) + np.diag(product_guards(X))) @ inflation)


def invertible(X: np.ndarray, *_: float) -> bool:
    return X.shape[1] >= 2 and well_conditioned(X) and relative_allowance(X) <= MOST_RELATIVE


def decomposable(X: np.ndarray, *_: float) -> bool:
    """For tied eigenvalues, `eig` gives eigenvectors that are not orthogonal. And at a VIF of
    exactly 1 the auxiliary fit is constant, so R² as a squared correlation is 0/0."""
    if not invertible(X) or solution.vif(X).min() < 1 + LEAST_R_SQUARED:
        return False
    return bool(np.diff(np.linalg.eigvalsh(solution.correlation_matrix(X))).min() >= LEAST_GAP)


def inverse_allowance(expected: Any, X: np.ndarray, *_: float) -> Any:
    return relative(X, relative_allowance(X)) * expected


def ignores_units(measure: Answer, X: np.ndarray, *rest: float) -> bool:
    """The result is the same whatever the columns' units and origins."""
    return close(measure(in_other_units(X), *rest), measure(X, *rest))


def follows_the_columns(measure: Answer, X: np.ndarray, *rest: float) -> bool:
    """Reversing the order of the columns reverses the result."""
    return close(measure(X[:, ::-1], *rest), np.flip(measure(X, *rest)))


def ones_on_the_diagonal(correlation_matrix: Answer, X: np.ndarray) -> bool:
    """Each column has correlation 1 with itself."""
    return close(np.diag(correlation_matrix(X)), 1)


def symmetric_and_bounded(correlation_matrix: Answer, X: np.ndarray) -> bool:
    """The matrix is symmetric, with every entry between -1 and 1."""
    R = correlation_matrix(X)
    return close(R, R.T) and close(R, R.clip(-1, 1))


def negating_flips_signs(correlation_matrix: Answer, X: np.ndarray) -> bool:
    """Negating a column flips the sign of its correlation with each of the others."""
    signs = np.append(-1, np.ones(X.shape[1] - 1))
    return close(correlation_matrix(X * signs), correlation_matrix(X) * np.outer(signs, signs))


def correlation_allowance(_: Any, X: np.ndarray) -> Any:
    """Nothing is inverted here, so a near copy needs no more room than usual.

    A product's guard swamps a tiny column's correlation with itself, so the questions that build
    on this one have no such column.
    """
    return (RELATIVE if varies(X) else relative(X, RELATIVE)) + product_guards(X)


correlation_matrix = question(
    solution.correlation_matrix,
    points=1,
    inputs=st.tuples(TYPICAL),
    small=st.tuples(round_matrices()),
    edges=EDGES | {"a column in tiny units": (TINY_COLUMN,)},
    known=[known(f"R's cor on {name}", (r.X,), r.values["cor"]) for name, r in GRAMS.items()],
    valid=or_extreme(invertible),
    allowance=correlation_allowance,
    properties=[ones_on_the_diagonal, symmetric_and_bounded, ignores_units, negating_flips_signs],
)


def at_least_one(measure: Answer, X: np.ndarray) -> bool:
    """No value is below 1."""
    values = measure(X)
    return close(values, np.maximum(values, 1))


def two_columns_share_a_vif(vif: Answer, X: np.ndarray) -> bool | None:
    """With only two columns, both have the same VIF."""
    return close(*vif(X)) if X.shape[1] == 2 else None


def dropping_never_inflates(vif: Answer, X: np.ndarray) -> bool | None:
    """Dropping a column never raises the VIF of another."""
    if X.shape[1] < 3:
        return None
    fewer = vif(X[:, 1:])
    return close(fewer, np.minimum(fewer, vif(X)[1:]))


vif = question(
    solution.vif,
    points=3,
    inputs=st.tuples(TYPICAL),
    small=st.tuples(round_matrices()),
    edges=EDGES,
    known=[
        known(f"R's vif on {name}", (r.X,), r.values["vif"])
        for name, r in (MEASURES | {"the Credit data": CREDIT}).items()
    ],
    valid=or_extreme(decomposable),
    allowance=inverse_allowance,
    properties=[
        at_least_one,
        ignores_units,
        follows_the_columns,
        two_columns_share_a_vif,
        dropping_never_inflates,
    ],
    helpers=[solution.correlation_matrix],
)


def ignores_repeated_rows(condition_number: Answer, X: np.ndarray) -> bool:
    """Repeating every row leaves it unchanged."""
    return close(condition_number(np.vstack([X, X])), condition_number(X))


def dropping_never_worsens(condition_number: Answer, X: np.ndarray) -> bool | None:
    """Dropping a column never raises it."""
    if X.shape[1] < 3:
        return None
    fewer = condition_number(X[:, 1:])
    return close(fewer, min(fewer, condition_number(X)))


def smallest_is_not_last(X: np.ndarray) -> bool:
    """Among the eigenvalues from `eig`, so that taking them for sorted shows."""
    return bool(eig_order(np.corrcoef(X.T))[-1] != X.shape[1] - 1)


condition_number = question(
    solution.condition_number,
    points=2,
    inputs=st.tuples(matrices(columns=(4, 6), spare_rows=(3, 8)).filter(smallest_is_not_last)),
    small=st.tuples(round_matrices(columns=(2, 2))),
    edges=EDGES | {"uncorrelated columns": st.tuples(uncorrelated(3))},
    known=[
        known(f"R on {name}", (r.X,), r.values["cond_standardized"]) for name, r in MEASURES.items()
    ],
    valid=or_extreme(invertible),
    allowance=inverse_allowance,
    properties=[at_least_one, ignores_units, ignores_repeated_rows, dropping_never_worsens],
    helpers=[solution.correlation_matrix],
)


@st.composite
def with_noise(draw: st.DrawFn, strategy: st.SearchStrategy[np.ndarray]) -> tuple[Any, ...]:
    X, rng = draw(strategy), draw(generators)
    if np.all(X.round() == X):
        return X, float(rng.choice([2, 4, 6, 9, 12]))
    return X, round(rng.uniform(1.5, 6) ** rng.choice([-1, 1, 2]), 2)


def no_better_than_uncorrelated(variances: Answer, X: np.ndarray, sigma2: float) -> bool:
    """No variance is below σ²/(n − 1), which uncorrelated columns would give."""
    values = variances(X, sigma2)
    return close(values, np.maximum(values, sigma2 / (len(X) - 1)))


def proportional_to_noise(variances: Answer, X: np.ndarray, sigma2: float) -> bool:
    """Tripling σ² triples every variance."""
    return close(variances(X, 3 * sigma2), 3 * variances(X, sigma2))


def more_rows_help(variances: Answer, X: np.ndarray, sigma2: float) -> bool:
    """Repeating every row multiplies the variances by (n − 1)/(2n − 1)."""
    factor = (len(X) - 1) / (2 * len(X) - 1)
    return close(variances(np.vstack([X, X]), sigma2), factor * variances(X, sigma2))


coefficient_variances = question(
    solution.coefficient_variances,
    points=3,
    inputs=with_noise(TYPICAL),
    small=with_noise(round_matrices()),
    edges={label: with_noise(strategy) for label, strategy in DESIGNS.items()}
    | {label: (X, 2.5) for label, X in EXTREMES.items()}
    | {"a noise variance of 1": st.tuples(TYPICAL, st.just(1.0))},
    known=[
        known(f"R's inverse of ZᵀZ on {name}", (r.X, 1.0), np.diag(r.values["inverse_gram"]))
        for name, r in GRAMS.items()
    ],
    valid=or_extreme(decomposable),
    allowance=inverse_allowance,
    properties=[
        no_better_than_uncorrelated,
        proportional_to_noise,
        more_rows_help,
        ignores_units,
        follows_the_columns,
    ],
    helpers=[solution.correlation_matrix, solution.vif],
)

QUESTIONS = [correlation_matrix, vif, condition_number, coefficient_variances]

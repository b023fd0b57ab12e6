"""The suite for ridge regression."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st

from reference.ridge import solution
from ridgeline.authoring import close, known, question
from suites._inputs import (
    SEVERAL_COLUMNS,
    centred,
    generators,
    matrices,
    small_matrices,
    with_response,
)
from suites._known import from_r
from suites._numerics import RELATIVE, eig_is_unsorted, fit_allowance, varies, well_conditioned
from suites._penalized import (
    Data,
    fit_of,
    glmnet,
    is_whole,
    penalized_gram,
    prepared,
    weights_for,
)

Answer = Callable[..., Any]
Arguments = tuple[Any, ...]
Inputs = st.SearchStrategy[Arguments]

LEAST_EIGENVALUE = 0.02  # keeps a guard such as `lam + 1e-8` harmless
MOST_GRAM_CONDITION = 1e8  # inv and pinv then agree with solve

MTCARS = {lam: glmnet(f"ridge/mtcars/lam1=0,lam2={lam}") for lam in (1, 10, 100)}
FITS = {f"R's glmnet on mtcars, with lam = {lam}": fit for lam, fit in MTCARS.items()}
CREDIT = {"R's glmnet on the Credit data, with lam = 100": glmnet("ridge/credit/lam1=0,lam2=100")}

TYPICAL = with_response(SEVERAL_COLUMNS)
SMALL = with_response(small_matrices(spare_rows=(1, 2)).filter(lambda X: len(X) > 2))
WIDE = with_response(matrices(columns=(6, 8), spare_rows=(-3, -1)))
SHAPES = prepared(matrices()) | {
    "one column": with_response(matrices(columns=(1, 1))),
    "a square X": with_response(matrices(columns=(3, 5), spare_rows=(0, 0))),
    "more columns than rows": WIDE,
    "a response in large units": with_response(matrices(columns=(2, 4)), scale=1e5),
    "many columns": with_response(matrices(columns=(11, 12), spare_rows=(2, 3))),
}
PENALTIES = {"no penalty": 0.0, "a light penalty": 0.05, "a heavy penalty": 2000.0}
REPEATED_COLUMN = matrices(columns=(2, 4)).map(lambda X: np.column_stack([X, X[:, 0]]))


@st.composite
def penalized(draw: st.DrawFn, data: Data, lam: float | None = None) -> Arguments:
    """(X, y, lam). A drawn lam is never 1, which would hide its square and its absence."""
    (X, y), rng = draw(data), draw(generators)
    if lam is None:
        lam = float(rng.integers(2, 7)) if is_whole(X) else round(rng.uniform(1.5, 20), 2)
    return X, y, lam


PROBLEMS = {label: penalized(data) for label, data in SHAPES.items()} | {
    label: penalized(TYPICAL, lam) for label, lam in PENALTIES.items()
}


def residuals_sum_to_zero(ridge: Answer, X: np.ndarray, y: np.ndarray, lam: float) -> bool:
    """The residuals sum to zero, because the intercept is not penalized."""
    w, b = ridge(X, y, lam)
    return close(np.mean(y - b - X.dot(w)), 0, scale=np.abs(y).max())


def is_balanced(X: np.ndarray, y: np.ndarray, lam: float, w: np.ndarray, b: float) -> bool:
    lengths = np.linalg.norm(X, axis=0)
    pull = (y - b - X.dot(w)).dot(X)
    return close(pull / lengths, lam * w / lengths, scale=np.linalg.norm(y))


def penalty_balances_fit(ridge: Answer, X: np.ndarray, y: np.ndarray, lam: float) -> bool:
    """At the minimum, each column's product with the residuals is lam times its weight."""
    return is_balanced(X, y, lam, *ridge(X, y, lam))


def least_squares_at_zero(ridge: Answer, X: np.ndarray, y: np.ndarray, lam: float) -> bool | None:
    """With lam = 0 it is least squares: the residuals are orthogonal to every column."""
    return is_balanced(X, y, 0, *ridge(X, y, lam)) if lam == 0 else None


def more_penalty_shrinks(ridge: Answer, X: np.ndarray, y: np.ndarray, lam: float) -> bool:
    """A larger lam never makes w longer."""
    length = np.linalg.norm(ridge(X, y, lam)[0])
    return bool(np.linalg.norm(ridge(X, y, 3 * lam + 10)[0]) <= length + 1e-9)


def shift_moves_intercept(ridge: Answer, X: np.ndarray, y: np.ndarray, lam: float) -> bool:
    """Adding 5 to y adds 5 to the intercept, and leaves the weights alone."""
    w, b = ridge(X, y, lam)
    shifted_w, shifted_b = ridge(X, y + 5, lam)
    return close(shifted_w, w, scale=1) and close(shifted_b, b + 5, scale=5)


def solvable(X: np.ndarray, y: np.ndarray, lam: float) -> bool:
    if not (varies(X) and varies(y, least=1e-4)) or (lam == 0 and not well_conditioned(X)):
        return False
    least, *_, most = np.linalg.eigvalsh(penalized_gram(X, lam))
    return bool(least >= max(LEAST_EIGENVALUE, most / MOST_GRAM_CONDITION))


ridge_closed_form = question(
    solution.ridge_closed_form,
    points=3,
    returns=("w", "b"),
    inputs=penalized(TYPICAL),
    small=penalized(SMALL),
    edges=PROBLEMS
    | {
        "more columns than rows, and a light penalty": penalized(WIDE, 0.1),
        "a repeated column": penalized(with_response(REPEATED_COLUMN)),
        "strongly correlated columns": penalized(with_response(matrices(correlations=(0.99,)))),
        "columns in very different units": penalized(with_response(matrices(units=(0.5, 100)))),
        "columns far from zero": penalized(with_response(matrices(offset=12))),
        "a response in tiny units": penalized(with_response(matrices(), scale=1e-3)),
    },
    known=[
        known(source, (fit.X, fit.y, float(fit.params["lam2"])), fit_of(fit))
        for source, fit in (FITS | CREDIT).items()
    ],
    valid=solvable,
    allowance=fit_allowance,
    properties=[
        residuals_sum_to_zero,
        penalty_balances_fit,
        least_squares_at_zero,
        more_penalty_shrinks,
        shift_moves_intercept,
    ],
    helpers=[solution.shrinkage_factors],
)


def without_response(problems: Inputs) -> Inputs:
    return problems.map(lambda problem: (problem[0], problem[2]))


def between_zero_and_one(shrinkage_factors: Answer, X: np.ndarray, lam: float) -> bool:
    """Every factor lies between 0 and 1."""
    return bool(np.all(np.abs(shrinkage_factors(X, lam) - 0.5) <= 0.5 + 1e-6))


def largest_first(shrinkage_factors: Answer, X: np.ndarray, lam: float) -> bool:
    """The factors come largest first."""
    return bool(np.all(np.diff(shrinkage_factors(X, lam)) <= 1e-6))


def no_penalty_no_shrinkage(shrinkage_factors: Answer, X: np.ndarray, lam: float) -> bool | None:
    """With lam = 0, every factor is 1."""
    return close(shrinkage_factors(X, lam), 1) if lam == 0 else None


def ignores_origins(shrinkage_factors: Answer, X: np.ndarray, lam: float) -> bool:
    """Adding 3 to every entry of X changes nothing."""
    return close(shrinkage_factors(X + 3, lam), shrinkage_factors(X, lam))


def penalty_has_units(shrinkage_factors: Answer, X: np.ndarray, lam: float) -> bool:
    """Doubling X is undone by multiplying lam by 4."""
    return close(shrinkage_factors(2 * X, 4 * lam), shrinkage_factors(X, lam))


def has_factors(X: np.ndarray, lam: float) -> bool:
    least = np.linalg.svd(centred(X), compute_uv=False)[-1] ** 2
    return len(X) > X.shape[1] and varies(X) and bool(least + lam >= LEAST_EIGENVALUE)


def factors_from_r(key: str, lam: float) -> tuple[Arguments, np.ndarray]:
    eigenvalues = (len(MTCARS[1].X) - 1) * from_r(key).values["cor_eigenvalues"]
    return (MTCARS[1].X, lam), eigenvalues / (eigenvalues + lam)


UNSORTED = matrices((5, 8), (2, 8)).filter(lambda X: eig_is_unsorted(np.cov(X.T)))

shrinkage_factors = question(
    solution.shrinkage_factors,
    points=2,
    inputs=without_response(penalized(with_response(UNSORTED))),
    small=without_response(penalized(with_response(small_matrices((2, 2), spare_rows=(1, 2))))),
    edges={
        label: without_response(problems)
        for label, problems in {
            **{label: PROBLEMS[label] for label in PENALTIES},
            "one column": PROBLEMS["one column"],
            "centred columns": PROBLEMS["centred columns"],
            "standardized columns": PROBLEMS["standardized columns"],
            "a repeated column": penalized(with_response(REPEATED_COLUMN)),
            "one row more than columns": penalized(with_response(matrices(spare_rows=(1, 1)))),
            # Unsorted output of eig is often in order by luck, but seldom at this size.
            "many columns": penalized(with_response(matrices((11, 12), (2, 4), units=(1, 2)))),
        }.items()
    },
    known=[known("R's eigenvalues for mtcars", *factors_from_r("collinearity/mtcars", 10.0))],
    valid=has_factors,
    properties=[
        between_zero_and_one,
        largest_first,
        no_penalty_no_shrinkage,
        ignores_origins,
        penalty_has_units,
    ],
)


@st.composite
def models(draw: st.DrawFn, problems: Inputs) -> Arguments:
    """(X, y, w, b, lam)."""
    (X, y, lam), rng = draw(problems), draw(generators)
    b = float(rng.integers(1, 4)) if is_whole(X) else rng.uniform(1, 6) * rng.choice([-1, 1])
    w = weights_for(X, rng)
    # Weights that suit the columns' scales keep the errors from drowning the penalty.
    return X, y, w if is_whole(X) else w / X.std(axis=0), b, lam


TYPICAL_MODELS = models(penalized(TYPICAL))
MODELS = {label: models(problems) for label, problems in PROBLEMS.items()} | {
    "an intercept of zero": TYPICAL_MODELS.map(lambda m: (*m[:3], 0.0, m[4])),
    "weights of zero": TYPICAL_MODELS.map(lambda m: (*m[:2], 0 * m[2], *m[3:])),
    "a perfect fit": TYPICAL_MODELS.map(lambda m: (m[0], m[0] @ m[2] + m[3], *m[2:])),
}


def has_variation(X: np.ndarray, y: np.ndarray, *_: object) -> bool:
    return varies(X) and varies(y, least=1e-4)


def intercept_is_free(
    cost: Answer, X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, lam: float
) -> bool:
    """Adding 5 to both y and b leaves the cost alone."""
    return close(cost(X, y + 5, w, b + 5, lam), cost(X, y, w, b, lam), scale=1)


def penalty_grows_with_lam(
    cost: Answer, X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, lam: float
) -> bool:
    """Adding 2m to lam adds ‖w‖² to the cost."""
    expected = cost(X, y, w, b, lam) + np.linalg.norm(w) ** 2
    return close(cost(X, y, w, b, lam + 2 * len(X)), expected)


def cost_is_per_row(
    cost: Answer, X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, lam: float
) -> bool:
    """Repeating every row, and doubling lam, leaves the cost alone."""
    return close(cost(np.vstack([X, X]), np.tile(y, 2), w, b, 2 * lam), cost(X, y, w, b, lam))


ridge_cost = question(
    solution.ridge_cost,
    points=2,
    inputs=TYPICAL_MODELS,
    small=models(penalized(SMALL)),
    edges=MODELS,
    known=[
        known(
            source,
            (fit.X, fit.y, *fit_of(fit), float(fit.params["lam2"])),
            fit.values["objective"] / (2 * len(fit.y)),
        )
        for source, fit in FITS.items()
    ],
    valid=has_variation,
    properties=[intercept_is_free, penalty_grows_with_lam, cost_is_per_row],
)


def step_size(X: np.ndarray, lam: float, share: float) -> float:
    """About `share` of the step that never overshoots. Descent diverges past a share of 2."""
    alpha = share * len(X) / np.linalg.eigvalsh(penalized_gram(X, lam))[-1]
    return float(f"{alpha:.3g}")


@st.composite
def steps(draw: st.DrawFn, starts: Inputs, shares: tuple[float, float] = (0.3, 1.2)) -> Arguments:
    """(X, y, w, b, alpha, lam)."""
    (X, y, w, b, lam), rng = draw(starts), draw(generators)
    return X, y, w, b, step_size(X, lam, rng.uniform(*shares)), lam


@st.composite
def small_steps(draw: st.DrawFn) -> Arguments:
    """(X, y, w, b, alpha, lam), on four rows, so that dividing by m leaves short decimals."""
    rng = draw(generators)
    X = rng.integers(-1, 3, size=(4, rng.integers(1, 3))).astype(float)
    X, y, w, b, lam = draw(models(penalized(with_response(st.just(X)), rng.choice([2.0, 6.0]))))
    return X, y, w, b, rng.choice([0.1, 0.5]), lam


def move_follows_alpha(
    step: Answer, X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, alpha: float, lam: float
) -> bool:
    """Doubling alpha doubles the move in w and in b."""
    once, twice = (np.append(*step(X, y, w, b, size, lam)) for size in (alpha, 2 * alpha))
    return close(twice + np.append(w, b), 2 * once)


def intercept_ignores_lam(
    step: Answer, X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, alpha: float, lam: float
) -> bool:
    """The next b does not depend on lam."""
    return close(step(X, y, w, b, alpha, lam + 50)[1], step(X, y, w, b, alpha, lam)[1], scale=1)


def perfect_fit_only_decays(
    step: Answer, X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, alpha: float, lam: float
) -> bool | None:
    """With no errors, b stays and w shrinks by the factor 1 − alpha·lam/m."""
    if not np.allclose(y - b, X.dot(w), rtol=0, atol=1e-9):
        return None
    next_w, next_b = step(X, y, w, b, alpha, lam)
    return close(next_w + alpha * lam / len(X) * w, w) and close(next_b, b, scale=1)


def step_allowance(
    fit: tuple[np.ndarray, float], X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, *_: float
) -> float:
    """Against the move, which a small alpha makes far smaller than the weights."""
    start = np.append(w, b)
    return float(RELATIVE * np.abs(np.append(*fit) - start).max() + 1e-7 * np.abs(start).max())


ridge_gradient_step = question(
    solution.ridge_gradient_step,
    points=3,
    returns=("w", "b"),
    inputs=steps(TYPICAL_MODELS),
    small=small_steps(),
    edges={label: steps(starts) for label, starts in MODELS.items()}
    | {"a step so large that it overshoots": steps(MODELS["a heavy penalty"], shares=(5, 20))},
    known=[
        known(
            f"{source}, which a step leaves in place",
            (fit.X, fit.y, *fit_of(fit), 0.1, float(fit.params["lam2"])),
            fit_of(fit),
        )
        for source, fit in FITS.items()
    ],
    valid=has_variation,
    allowance=step_allowance,
    properties=[move_follows_alpha, intercept_ignores_lam, perfect_fit_only_decays],
    helpers=[solution.ridge_cost],
)


@st.composite
def descents(
    draw: st.DrawFn,
    problems: Inputs,
    counts: tuple[int, int] = (2, 9),
    shares: tuple[float, float] = (0.3, 0.9),
) -> Arguments:
    """(X, y, alpha, lam, n_steps), with so few steps that one more or fewer shows."""
    (X, y, lam), rng = draw(problems), draw(generators)
    alpha = step_size(X, lam, rng.uniform(*shares))
    return X, y, alpha, lam, int(rng.integers(*counts, endpoint=True))


def starts_from_zero(
    descent: Answer, X: np.ndarray, y: np.ndarray, alpha: float, lam: float, n_steps: int
) -> bool | None:
    """After no steps, w and b are zero."""
    return close(np.append(*descent(X, y, alpha, lam, 0)), 0) if n_steps == 0 else None


def linear_in_y(
    descent: Answer, X: np.ndarray, y: np.ndarray, alpha: float, lam: float, n_steps: int
) -> bool:
    """Multiplying y by −2 multiplies w and b by −2."""
    fit = np.append(*descent(X, y, alpha, lam, n_steps))
    return close(np.append(*descent(X, -2 * y, alpha, lam, n_steps)), -2 * fit)


def reaches_closed_form(
    descent: Answer, X: np.ndarray, y: np.ndarray, alpha: float, lam: float, n_steps: int
) -> bool:
    """Given enough steps, it reaches the minimum that the closed form gives."""
    m = len(X)
    Z = X - X.mean(axis=0)
    Z *= np.sqrt(m) / np.linalg.norm(Z)  # at this scale, 20 steps of 0.6 are enough for lam = m
    y = 1000 * y  # large, so that stopping once the steps are small makes no difference here
    w, b = descent(Z, y, 0.6, float(m), 20)
    return is_balanced(Z, y, m, w, b) and close(b, y.mean(), scale=np.abs(y).max())


DESCENT_PROBLEMS = penalized(with_response(matrices((4, 5), (2, 6), units=(0.5, 1, 2, 3))))

ridge_gradient_descent = question(
    solution.ridge_gradient_descent,
    points=2,
    returns=("w", "b"),
    inputs=descents(DESCENT_PROBLEMS),
    small=small_steps().map(lambda step: (*step[:2], *step[4:], 2)),
    edges={label: descents(problems, counts=(2, 5)) for label, problems in PROBLEMS.items()}
    | {
        "no steps": descents(DESCENT_PROBLEMS, counts=(0, 0)),
        "one step": descents(DESCENT_PROBLEMS, counts=(1, 1)),
        "steps so large that the cost grows": descents(DESCENT_PROBLEMS, (4, 7), shares=(2.5, 4)),
        "steps so small that it seems to have stopped": descents(
            DESCENT_PROBLEMS, (4, 7), shares=(1e-12, 1e-11)
        ),
    },
    known=[
        known(
            "R's glmnet on mtcars, which 110 steps reach",
            (MTCARS[100].X, MTCARS[100].y, 0.18, 100.0, 110),
            fit_of(MTCARS[100]),
        )
    ],
    valid=has_variation,
    allowance=lambda fit, *_: RELATIVE * np.abs(np.append(*fit)).max() + 1e-18,
    properties=[starts_from_zero, linear_in_y, reaches_closed_form],
    helpers=[solution.ridge_gradient_step, solution.ridge_cost],
    draws=24,
)

QUESTIONS = [
    ridge_closed_form,
    shrinkage_factors,
    ridge_cost,
    ridge_gradient_step,
    ridge_gradient_descent,
]

"""The suite for least squares."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st

from reference.least_squares import solution
from ridgeline.authoring import close, known, question
from suites._extremes import WIDE_ALLOWANCE
from suites._inputs import (
    SEVERAL_COLUMNS,
    centred,
    generators,
    matrices,
    small_matrices,
    standardized,
    with_response,
)
from suites._known import from_r
from suites._numerics import RELATIVE, fit_allowance, varies, well_conditioned
from suites._standardizing import GUARD

Answer = Callable[..., Any]

FITS = {
    "mpg on disp, hp and wt in mtcars": from_r("ols/mtcars_3"),
    "mtcars": from_r("ols/mtcars"),
    "blood pressure against weight": from_r("ols/blood_pressure_weight"),
    "the blood pressure data": from_r("ols/blood_pressure"),
    "the Credit data": from_r("ols/credit"),
}


def special_designs(**size: Any) -> dict[str, st.SearchStrategy[np.ndarray]]:
    return {
        "one column": matrices(**size).map(lambda X: X[:, :1]),
        "centred columns": matrices(**size).map(centred),
        "standardized columns": matrices(**size).map(standardized),
        "columns in very different units": matrices(**size, units=(0.5, 300)),
        "columns far from zero": matrices(columns=(2, 2), spare_rows=(6, 9), offset=20),
    }


def mean_zero_sd_one(standardize: Answer, X: np.ndarray) -> bool:
    """Each column of Z has mean 0 and standard deviation 1."""
    Z, _, _ = standardize(X)
    return close(Z.mean(axis=0), 0, scale=1) and close(Z.var(axis=0, ddof=1), 1)


def can_be_undone(standardize: Answer, X: np.ndarray) -> bool:
    """Z·sd + mean gives X back."""
    Z, mean, sd = standardize(X)
    return close(Z * sd + mean, X)


def ignores_units(standardize: Answer, X: np.ndarray) -> bool:
    """Z is the same whatever the columns' units and origins."""
    return close(standardize(X * (2 + np.arange(X.shape[1])) + 3)[0], standardize(X)[0])


def standardize_allowance(parts: tuple[np.ndarray, ...], X: np.ndarray) -> tuple[Any, ...]:
    Z, mean, sd = parts
    share = RELATIVE + 3 * (np.sqrt(1 + GUARD / sd**2) - 1)  # for the guard √(variance + 1e-8)
    return share * np.abs(Z).max(), RELATIVE * (np.abs(mean) + sd), share * sd


standardize = question(
    solution.standardize,
    points=2,
    returns=("Z", "mean", "sd"),
    draws=36,
    # Few rows, because each mistake's whole Z is stored for each case.
    inputs=st.tuples(matrices(columns=(4, 6), spare_rows=(-1, 1))),
    small=st.tuples(small_matrices(spare_rows=(1, 2))),
    edges={
        label: st.tuples(designs)
        for label, designs in special_designs(columns=(2, 3), spare_rows=(1, 3)).items()
    }
    | {
        "a square X": st.tuples(matrices(columns=(3, 4), spare_rows=(0, 0))),
        "more columns than rows": st.tuples(matrices(columns=(12, 12), spare_rows=(-9, -9))),
        "columns in tiny units": st.tuples(
            matrices(columns=(2, 2), spare_rows=(1, 3)).map(lambda X: 0.004 * X / X.std(axis=0))
        ),
        "mtcars": (FITS["mtcars"].X,),
    },
    valid=lambda X: varies(X, least=0.004),
    allowance=standardize_allowance,
    properties=[mean_zero_sd_one, can_be_undone, ignores_units],
)


def residuals_sum_to_zero(normal_equations: Answer, X: np.ndarray, y: np.ndarray) -> bool:
    """The residuals sum to zero."""
    w, b = normal_equations(X, y)
    return close(np.mean(y - b - X.dot(w)), 0, scale=np.abs(y).max())


def residuals_orthogonal(normal_equations: Answer, X: np.ndarray, y: np.ndarray) -> bool:
    """The residuals are orthogonal to every column."""
    w, b = normal_equations(X, y)
    return close((y - b - X.dot(w)).dot(X) / np.linalg.norm(X, axis=0), 0, scale=np.linalg.norm(y))


def shift_moves_intercept(normal_equations: Answer, X: np.ndarray, y: np.ndarray) -> bool:
    """Adding a constant to y adds it to the intercept, and leaves the weights alone."""
    shift = np.ptp(y)
    w, b = normal_equations(X, y)
    shifted_w, shifted_b = normal_equations(X, y + shift)
    return close(shifted_w, w, scale=shift) and close(shifted_b, b + shift, scale=shift)


def solvable(X: np.ndarray, y: np.ndarray) -> bool:
    if not (well_conditioned(X) and varies(y, least=1e-4)):
        return False
    # Keeps the guard AᵀA + 1e-8·I harmless.
    return bool(np.linalg.svdvals(np.column_stack([np.ones(len(X)), X]))[-1] >= 0.14)


REGRESSIONS = {label: with_response(designs) for label, designs in special_designs().items()} | {
    "strongly correlated columns": with_response(matrices(correlations=(0.99,))),
    "a response in large units": with_response(matrices(), scale=100),
    "centred X and y": with_response(matrices()).map(lambda data: tuple(map(centred, data))),
}

normal_equations = question(
    solution.normal_equations,
    points=3,
    returns=("w", "b"),
    inputs=with_response(SEVERAL_COLUMNS),
    small=with_response(small_matrices()),
    edges=REGRESSIONS
    | {
        "as many coefficients as rows": with_response(matrices(spare_rows=(1, 1))),
        "a response in tiny units": with_response(matrices(), scale=1e-3),
    },
    known=[
        known(f"R's lm on {name}", (fit.X, fit.y), (fit.values["coef"][1:], fit.values["coef"][0]))
        for name, fit in FITS.items()
    ],
    valid=solvable,
    allowance=fit_allowance,
    properties=[residuals_sum_to_zero, residuals_orthogonal, shift_moves_intercept],
    helpers=[solution.standardize],
)


@st.composite
def models(draw: st.DrawFn, designs: st.SearchStrategy[np.ndarray]) -> tuple[Any, ...]:
    X, rng = draw(designs), draw(generators)
    if np.all(X.round() == X):
        return X, rng.choice([-2.0, -1, 2, 3], X.shape[1]), float(rng.integers(1, 6))
    return X, rng.normal(0, 2, X.shape[1]), rng.uniform(-9, 9)


def has_both_signs(model: tuple[Any, ...]) -> bool:
    """Of the predictions, so that clipping them or dropping their signs shows."""
    fitted = solution.predict(*model)
    return bool(fitted.min() < 0 < fitted.max())


def intercept_at_zero(predict: Answer, X: np.ndarray, w: np.ndarray, b: float) -> bool:
    """With every weight zero, every prediction is b."""
    return close(predict(X, 0 * w, b), b)


def doubling_doubles(predict: Answer, X: np.ndarray, w: np.ndarray, b: float) -> bool:
    """Doubling w and b doubles the predictions."""
    return close(predict(X, 2 * w, 2 * b), 2 * predict(X, w, b))


predict = question(
    solution.predict,
    points=1,
    draws=36,
    inputs=models(matrices(columns=(4, 6), spare_rows=(1, 5))).filter(has_both_signs),
    small=models(small_matrices(spare_rows=(1, 2))),
    edges={
        "one column": models(matrices(columns=(1, 1))),
        "one row": models(matrices().map(lambda X: X[:1])),
        "a square X": models(matrices(spare_rows=(0, 0))),
        "more columns than rows": models(matrices(columns=(11, 12), spare_rows=(-8, -6))),
        "no intercept": models(matrices()).map(lambda model: (*model[:2], 0.0)),
        "R's weights for mtcars": (
            FITS["mtcars"].X,
            FITS["mtcars"].values["coef"][1:],
            FITS["mtcars"].values["coef"][0],
        ),
    },
    allowance=lambda _, X, w, b: RELATIVE * (np.abs(X) @ np.abs(w) + abs(b)).max() + 1e-12,
    properties=[intercept_at_zero, doubling_doubles],
)


@st.composite
def predictions(draw: st.DrawFn, noise: tuple[float, ...] = (0.2, 0.3, 0.5)) -> tuple[Any, ...]:
    n, size, rng = draw(st.integers(4, 20)), draw(st.sampled_from(noise)), draw(generators)
    y = rng.normal(rng.uniform(-8, 8), 3, n)
    return y.round(3), (y + 3 * size * rng.normal(rng.normal(), 1, n)).round(3)


def perfect_scores_one(r_squared: Answer, y: np.ndarray, y_hat: np.ndarray) -> bool:
    """Perfect predictions score 1."""
    return close(r_squared(y, y), 1)


def mean_scores_zero(r_squared: Answer, y: np.ndarray, y_hat: np.ndarray) -> bool:
    """Always predicting the mean scores 0."""
    return close(r_squared(y, np.full(len(y), y.mean())), 0, scale=1)


def score_ignores_units(r_squared: Answer, y: np.ndarray, y_hat: np.ndarray) -> bool:
    """R² is the same whatever the units and origin of y."""
    return close(r_squared(3 * y + 10, 3 * y_hat + 10), r_squared(y, y_hat), scale=1)


def score_allowance(score: float, y: np.ndarray, _: np.ndarray) -> float:
    """Wide where y is so small that a guard on its squares shows."""
    return (RELATIVE if varies(y, least=0.15) else WIDE_ALLOWANCE) * max(1, abs(score))


r_squared = question(
    solution.r_squared,
    points=2,
    inputs=predictions(),
    small=small_matrices(columns=(2, 2), spare_rows=(1, 2)).map(lambda pair: tuple(pair.T)),
    edges={
        "predictions worse than the mean": predictions(noise=(3.0,)),
        "nearly perfect predictions": predictions(noise=(0.02,)),
        "a y in tiny units": predictions(noise=(1.0,)).map(
            lambda pair: tuple(0.005 * each / pair[0].std() for each in pair)
        ),
        "a centred y": predictions().map(lambda pair: (centred(pair[0]), pair[1] - pair[0].mean())),
    },
    known=[
        known(
            f"R's lm on {name}",
            (fit.y, fit.values["coef"][0] + fit.X @ fit.values["coef"][1:]),
            fit.values["r2"],
        )
        for name, fit in FITS.items()
    ],
    valid=lambda y, _: varies(y, least=0.004),
    allowance=score_allowance,
    properties=[perfect_scores_one, mean_scores_zero, score_ignores_units],
)


def errors_positive(standard_errors: Answer, X: np.ndarray, y: np.ndarray) -> bool:
    """Every standard error is positive."""
    se_w, se_b = standard_errors(X, y)
    return bool(np.all(se_w > 0) and se_b > 0)


def errors_scale_with_y(standard_errors: Answer, X: np.ndarray, y: np.ndarray) -> bool:
    """Tripling y, and shifting it, triples the standard errors."""
    return close(np.append(*standard_errors(X, 3 * y + 7)), 3 * np.append(*standard_errors(X, y)))


def repeated_rows(standard_errors: Answer, X: np.ndarray, y: np.ndarray) -> bool:
    """Repeating every row multiplies them by √((n − p − 1)/(2n − p − 1))."""
    n, p = X.shape
    twice = np.append(*standard_errors(np.vstack([X, X]), np.tile(y, 2)))
    return close(twice, np.append(*standard_errors(X, y)) * np.sqrt((n - p - 1) / (2 * n - p - 1)))


def has_residuals(X: np.ndarray, y: np.ndarray) -> bool:
    if len(X) <= X.shape[1] + 1 or not solvable(X, y):
        return False
    return solution.r_squared(y, solution.predict(X, *solution.normal_equations(X, y))) < 0.999


def errors_allowance(errors: tuple[Any, ...], *_: object) -> tuple[Any, ...]:
    """The second term is three times what the guard √(variance + 1e-8) adds."""
    return tuple(RELATIVE * part + 3 * (np.hypot(part, 1e-4) - part) for part in errors)


standard_errors = question(
    solution.standard_errors,
    points=3,
    returns=("se_w", "se_b"),
    draws=36,
    inputs=with_response(SEVERAL_COLUMNS),
    small=with_response(small_matrices()),
    edges=REGRESSIONS | {"one degree of freedom": with_response(matrices(spare_rows=(2, 2)))},
    known=[
        known(f"R's lm on {name}", (fit.X, fit.y), (fit.values["se"][1:], fit.values["se"][0]))
        for name, fit in FITS.items()
    ],
    valid=has_residuals,
    allowance=errors_allowance,
    properties=[errors_positive, errors_scale_with_y, repeated_rows],
    helpers=[solution.normal_equations, solution.predict, solution.r_squared],
)

QUESTIONS = [standardize, normal_equations, predict, r_squared, standard_errors]

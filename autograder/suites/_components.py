"""What PCR and PLS share: both fit (w, b) on k components of the standardized X."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ridgeline.authoring import Known, close, known
from suites._extremes import MPG, TINY_COLUMN
from suites._inputs import centred, matrices, with_response
from suites._known import from_r
from suites._standardizing import designs, in_other_units

Answer = Callable[..., Any]
Inputs = st.SearchStrategy[tuple[Any, ...]]

DESIGNS = designs(columns=(3, 5))
SHAPES = {
    "a square X": matrices(columns=(4, 5), spare_rows=(0, 0)),
    "more columns than rows": matrices(columns=(11, 12), spare_rows=(-6, -5)),
}
# Twelve samples at 21 wavelengths, in units large enough that a guard on an sd does no harm.
_GASOLINE = from_r("pls/gasoline/M=1")
SPECTRA = (1000 * _GASOLINE.X[::5, ::20]).round(3), _GASOLINE.y[::5]


def most_components(X: np.ndarray) -> int:
    return min(len(X) - 2, X.shape[1])


def with_k(data: Inputs, k: int | None = None) -> Inputs:
    """Adds `k` to the arguments, or else the largest k allowed."""
    return data.map(lambda arguments: (*arguments, k or most_components(arguments[0])))


def fit_edges(with_some_k: Callable[[Inputs], Inputs]) -> dict[str, Inputs | tuple[Any, ...]]:
    """Edges for a fit of (X, y, k). `with_some_k` adds a typical k to (X, y)."""
    regressions = with_response(matrices(columns=(3, 4)))
    return {
        **{label: with_some_k(with_response(X)) for label, X in (DESIGNS | SHAPES).items()},
        "centred X and y": with_some_k(regressions.map(lambda data: tuple(map(centred, data)))),
        "one component": with_k(regressions, 1),
        "as many components as columns": with_k(regressions),
        "a wide X and n − 2 components": with_k(
            with_response(matrices(columns=(6, 6), spare_rows=(-2, -1)))
        ),
        "a column in tiny units": (TINY_COLUMN, MPG, 1),
        "part of the gasoline spectra": (*SPECTRA, 2),
    }


def fits_from_r(method: str, dataset: str, name: str, ks: Sequence[int]) -> list[Known]:
    fits = {k: from_r(f"{method}/{dataset}/M={k}") for k in ks}
    return [
        known(
            f"R's pls package on {name}, with k = {k}",
            (fit.X, fit.y, k),
            (fit.values["coef_original"], fit.values["intercept_original"]),
        )
        for k, fit in fits.items()
    ]


def residuals(fit: Answer, X: np.ndarray, y: np.ndarray, k: int) -> np.ndarray:
    w, b = fit(X, y, k)
    return y - b - X.dot(w)


def residuals_sum_to_zero(fit: Answer, X: np.ndarray, y: np.ndarray, k: int) -> bool:
    """The residuals sum to zero."""
    return close(residuals(fit, X, y, k).mean(), 0, scale=np.abs(y).max())


def residuals_orthogonal_to_fit(fit: Answer, X: np.ndarray, y: np.ndarray, k: int) -> bool:
    """The residuals are orthogonal to the fitted values."""
    left = residuals(fit, X, y, k)
    return close(left.dot(y - left), 0, scale=y.dot(y))


def all_components_give_ols(fit: Answer, X: np.ndarray, y: np.ndarray, k: int) -> bool | None:
    """All p components give least squares: the residuals are orthogonal to every column."""
    if k < X.shape[1]:
        return None
    overlaps = residuals(fit, X, y, k).dot(X) / np.linalg.norm(X, axis=0)
    return close(overlaps, 0, scale=np.linalg.norm(y))


def fit_ignores_units(fit: Answer, X: np.ndarray, y: np.ndarray, k: int) -> bool:
    """The fitted values are the same whatever the columns' units and origins."""
    return close(y - residuals(fit, in_other_units(X), y, k), y - residuals(fit, X, y, k))


def components_are_orthogonal(fit: Answer, X: np.ndarray, y: np.ndarray, k: int) -> bool | None:
    """The scores are orthogonal: what the last adds to the fit is orthogonal to the fit before."""
    if k < 2:
        return None
    before = residuals(fit, X, y, k - 1)
    return close((before - residuals(fit, X, y, k)).dot(y - before), 0, scale=y.dot(y))


FIT_PROPERTIES = [
    residuals_sum_to_zero,
    residuals_orthogonal_to_fit,
    all_components_give_ols,
    fit_ignores_units,
    components_are_orthogonal,
]

"""Results that the model selection lesson shows, but whose code would give away other answers."""

from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from reference.lasso.solution import lasso_coordinate_descent
from reference.least_squares.solution import normal_equations, predict, r_squared, standardize
from reference.model_selection.solution import kfold_indices, polynomial_features
from reference.pcr.saved_results import credit
from reference.pcr.solution import pcr
from reference.pls.solution import pls
from reference.ridge.solution import ridge_closed_form

ROOT = Path(__file__).resolve().parents[2]
Fit = Callable[[np.ndarray, np.ndarray, Any], tuple[np.ndarray, float]]


def _polynomial_tables() -> dict[str, pd.DataFrame]:
    rng = np.random.default_rng(0)
    x = np.linspace(0, 1.5, 10)
    samples = np.sin(1 + x**2) + rng.normal(0, 0.03, (7, 10))
    fits = []
    for degree in range(1, 10):
        # The normal equations lose too many digits at the highest degrees.
        design = np.column_stack([np.ones(len(x)), polynomial_features(x, degree)])
        for sample, y in enumerate(samples):
            b, *w = np.linalg.lstsq(design, y)[0]
            weights = {f"w{power}": weight for power, weight in enumerate(w, 1)}
            fits.append({"degree": degree, "sample": sample, "b": b, **weights})
    columns = {f"sample {sample}": y for sample, y in enumerate(samples)}
    return {
        "curve_samples.csv": pd.DataFrame({"x": x, **columns}),
        "curve_fits.csv": pd.DataFrame(fits).fillna(0.0),
    }


def _noise_features(X: np.ndarray, y: np.ndarray, n_train: int = 30) -> pd.DataFrame:
    """Least squares on Income, Limit and ever more noise, until it interpolates."""
    noise = np.random.default_rng(0).normal(size=(len(y), n_train - 3))
    rows = []
    for count in range(noise.shape[1] + 1):
        features = np.column_stack([X[:, :2], noise[:, :count]])
        y_hat = predict(features, *normal_equations(features[:n_train], y[:n_train]))
        rows.append(
            {
                "noise columns": count,
                "training R2": r_squared(y[:n_train], y_hat[:n_train]),
                "test error": np.mean((y - y_hat)[n_train:] ** 2),
            }
        )
    return pd.DataFrame(rows)


def _fold_errors(fit: Fit, X: np.ndarray, y: np.ndarray, setting: float, k: int) -> list[float]:
    errors = []
    for out in kfold_indices(len(y), k):
        w, b = fit(np.delete(X, out, axis=0), np.delete(y, out), setting)
        errors.append(float(np.mean((y[out] - predict(X[out], w, b)) ** 2)))
    return errors


def _scaled_before_the_split(X: np.ndarray, y: np.ndarray) -> pd.DataFrame:
    Z = standardize(X)[0]
    lams = np.logspace(-2, 2, 17)
    errors = [np.mean(_fold_errors(ridge_closed_form, Z, y, lam, 4)) for lam in lams]
    return pd.DataFrame({"lam": lams, "error": errors})


def _best_subset(X: np.ndarray, y: np.ndarray, size: int) -> tuple[np.ndarray, float]:
    # Every subset's normal equations are a part of the whole set's, so all are solved at once.
    subsets = np.array(list(combinations(range(X.shape[1]), size)))
    Z = standardize(X)[0]
    grams = (Z.T @ Z)[subsets[:, :, None], subsets[:, None, :]]
    moments = (Z.T @ y)[subsets, None]
    explained = np.sum(moments * np.linalg.solve(grams, moments), axis=(1, 2))
    best = subsets[explained.argmax()]
    w = np.zeros(X.shape[1])
    w[best], b = normal_equations(X[:, best], y)
    return w, b


def _lasso(X: np.ndarray, y: np.ndarray, lam: float) -> tuple[np.ndarray, float]:
    # Limit and Rating make descent slow, and these weights are in the hundreds.
    return lasso_coordinate_descent(X, y, lam, tol=1e-3)


def _standardizing(fit: Fit) -> Fit:
    def fit_in_original_units(X: np.ndarray, y: np.ndarray, lam: float) -> tuple[np.ndarray, float]:
        Z, mean, sd = standardize(X)
        w, b = fit(Z, y, lam)
        return w / sd, float(b - mean @ (w / sd))

    return fit_in_original_units


def _five_methods(X: np.ndarray, y: np.ndarray) -> pd.DataFrame:
    sizes = list(range(1, X.shape[1] + 1))
    methods: dict[str, tuple[Fit, list[Any]]] = {
        "best subset": (_best_subset, sizes),
        "ridge": (_standardizing(ridge_closed_form), [1000, 300, 100, 30, 10, 3, 1, 0.3, 0.1]),
        "lasso": (_standardizing(_lasso), [100_000, 30_000, 10_000, 3000, 1000, 300, 100]),
        "PCR": (pcr, sizes),
        "PLS": (pls, sizes),
    }
    rows = [
        [method, setting, *_fold_errors(fit, X, y, setting, 10)]
        for method, (fit, settings) in methods.items()
        for setting in settings
    ]
    return pd.DataFrame(rows, columns=["method", "setting", *(f"fold {i}" for i in range(10))])


def tables() -> dict[str, pd.DataFrame]:
    X, y = credit()
    return {
        **_polynomial_tables(),
        "credit_noise_features.csv": _noise_features(X, y),
        "credit_scaled_before_split.csv": _scaled_before_the_split(X[:20, :6], y[:20]),
        "credit_fold_errors.csv": _five_methods(X, y),
    }


if __name__ == "__main__":
    for name, table in tables().items():
        table.to_csv(
            ROOT / "assignments/model_selection/data" / name, index=False, float_format="%.10g"
        )

"""Results that the model selection lesson shows, but whose code would give away other answers."""

from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import lars_path

from reference.least_squares.solution import normal_equations, predict, r_squared, standardize
from reference.model_selection.solution import kfold_indices
from reference.pcr.saved_results import credit
from reference.pcr.solution import pcr
from reference.pls.solution import pls
from reference.ridge.solution import ridge_closed_form

ROOT = Path(__file__).resolve().parents[2]
Fit = Callable[[np.ndarray, np.ndarray, Any], tuple[np.ndarray, float]]


def _curve_samples(noise_sd: float, seed: int) -> pd.DataFrame:
    x = np.linspace(0, 1.5, 10)
    samples = np.sin(1 + x**2) + np.random.default_rng(seed).normal(0, noise_sd, (7, 10))
    return pd.DataFrame({"x": x, **{f"sample {sample}": y for sample, y in enumerate(samples)}})


def _lasso_path(X: np.ndarray, y: np.ndarray, lams: np.ndarray) -> list[tuple[np.ndarray, float]]:
    """The lasso on the standardized X at each penalty, in X's own units.

    The course's descent is slow on near copies of a column, and on thousands of columns. The exact
    path is quick, and is linear between its knots.
    """
    Z, mean, sd = standardize(X)
    alphas = lams / (2 * len(y))
    knots, _, path = lars_path(Z, y - y.mean(), method="lasso", alpha_min=alphas.min())
    weights = np.column_stack([np.interp(alphas, knots[::-1], each[::-1]) for each in path]) / sd
    return [(w, float(y.mean() - mean @ w)) for w in weights]


def sparse_problem() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Independent standard normal columns, the response, and its true weights. σ is 1."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 2000))
    true_w = np.where(np.arange(X.shape[1]) < 20, 0.5, 0.0)
    return X, X @ true_w + rng.normal(size=len(X)), true_w


def _lasso_among_noise() -> pd.DataFrame:
    X, y, true_w = sparse_problem()
    lams = np.logspace(0, 2.5, 26)
    # With such columns, the error to expect on new rows is known exactly.
    errors = {
        f"p = {p:,}": [
            1 + b**2 + np.sum((w - true_w[:p]) ** 2) for w, b in _lasso_path(X[:, :p], y, lams)
        ]
        for p in (20, 50, 2000)
    }
    return pd.DataFrame({"lam": lams, **errors})


def gasoline_training_rows() -> list[np.ndarray]:
    rng = np.random.default_rng(0)
    return [rng.permutation(60)[:40] for _ in range(6)]


def _chosen_wavelengths() -> pd.DataFrame:
    gasoline = pd.read_csv(ROOT / "datasets/gasoline.csv")
    y, X = gasoline.pop("octane").to_numpy(float), gasoline.to_numpy(float)
    wavelengths = gasoline.columns.str.removeprefix("nm").astype(int)
    rows = []
    for fit, training in enumerate(gasoline_training_rows(), 1):
        w, b = _lasso(X[training], y[training], 2.0)
        rmse = np.sqrt(np.mean(np.delete(y - predict(X, w, b), training) ** 2))
        rows += [[fit, wavelength, rmse] for wavelength in wavelengths[np.abs(w) > 1e-9]]
    return pd.DataFrame(rows, columns=["fit", "wavelength", "test RMSE"])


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
    return _lasso_path(X, y, np.array([lam]))[0]


def _standardizing(fit: Fit) -> Fit:
    def fit_in_original_units(X: np.ndarray, y: np.ndarray, lam: float) -> tuple[np.ndarray, float]:
        Z, mean, sd = standardize(X)
        w, b = fit(Z, y, lam)
        return w / sd, float(b - mean @ (w / sd))

    return fit_in_original_units


def _ridge_refits(X: np.ndarray, y: np.ndarray) -> pd.DataFrame:
    lams = [0.0, *np.logspace(-3, 1, 25)]
    fits = [_standardizing(ridge_closed_form)(X, y, lam) for lam in lams]
    return pd.DataFrame(
        [[lam, b, *w] for lam, (w, b) in zip(lams, fits)],
        columns=["lam", "b", *(f"w{j}" for j in range(X.shape[1]))],
    )


def _five_methods(X: np.ndarray, y: np.ndarray) -> pd.DataFrame:
    sizes = list(range(1, X.shape[1] + 1))
    methods: dict[str, tuple[Fit, list[Any]]] = {
        "best subset": (_best_subset, sizes),
        "ridge": (_standardizing(ridge_closed_form), [1000, 300, 100, 30, 10, 3, 1, 0.3, 0.1]),
        "lasso": (_lasso, [100_000, 30_000, 10_000, 3000, 1000, 300, 100]),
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
        "curve_samples.csv": _curve_samples(0.03, seed=0),
        "precise_samples.csv": _curve_samples(0.001, seed=1),
        "lasso_among_noise.csv": _lasso_among_noise(),
        "gasoline_lasso_choices.csv": _chosen_wavelengths(),
        "credit_ridge_refits.csv": _ridge_refits(X[:20], y[:20]),
        "credit_noise_features.csv": _noise_features(X, y),
        "credit_scaled_before_split.csv": _scaled_before_the_split(X[:20, :6], y[:20]),
        "credit_fold_errors.csv": _five_methods(X, y),
    }


if __name__ == "__main__":
    for name, table in tables().items():
        table.to_csv(
            ROOT / "assignments/model_selection/data" / name, index=False, float_format="%.10g"
        )

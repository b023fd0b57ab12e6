"""The mill's simulated table, and results whose code would give away other sets' answers."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LassoLars

from reference.least_squares.solution import normal_equations, standardize
from reference.model_selection.solution import kfold_indices
from reference.pcr.solution import pcr
from reference.pls.solution import pls
from reference.ridge.solution import ridge_closed_form
from reference.subset_selection.solution import forward_selection

ROOT = Path(__file__).resolve().parents[2]
TRAINING_ROWS = 60
NOISE = 0.3
Fit = Callable[[np.ndarray, np.ndarray, Any], tuple[np.ndarray, float]]


def _samples(rng: np.random.Generator, count: int) -> pd.DataFrame:
    """Protein, water and starch each absorb around one wavelength. Nitrogen raises the protein."""
    wavelengths = np.arange(850, 1060, 5)
    peaks = np.exp(-(((wavelengths - np.array([[1020], [965], [910]])) / 40) ** 2))
    nitrogen = rng.integers(80, 400, count) / 2
    amounts = rng.normal(size=(count, 3))
    amounts[:, 0] = 0.8 * amounts[:, 0] + 0.6 * (nitrogen - nitrogen.mean()) / nitrogen.std()
    spectra = 0.5 + (0.2 + 0.02 * amounts) @ peaks + rng.normal(0, 0.003, (count, len(wavelengths)))
    return pd.DataFrame(
        {
            "sample": [f"W{number:03}" for number in range(1, count + 1)],
            "farm": rng.choice(["east", "north", "south", "west"], count),
            "nitrogen": nitrogen,
            "protein": (12 + amounts[:, 0] + rng.normal(0, NOISE, count)).round(2),
            **{f"nm{nm}": band for nm, band in zip(wavelengths, spectra.round(4).T)},
        }
    )


def _as_entered(rng: np.random.Generator, samples: pd.DataFrame) -> pd.DataFrame:
    spellings = rng.choice(4, len(samples), p=[0.7, 0.1, 0.1, 0.1])
    farms = [[f, f.title(), f.upper(), f"{f} "][i] for f, i in zip(samples["farm"], spellings)]
    table = samples.assign(farm=farms, nitrogen=[f"{kg:g} kg" for kg in samples["nitrogen"]])
    return pd.concat([table, table.iloc[[2, 31, 57, 64, 101]]]).sort_index(kind="stable")


def _ridge(X: np.ndarray, y: np.ndarray, lam: float) -> tuple[np.ndarray, float]:
    Z, mean, sd = standardize(X)
    w, b = ridge_closed_form(Z, y, lam)
    return w / sd, b - mean @ (w / sd)


def _lasso(X: np.ndarray, y: np.ndarray, lam: float) -> tuple[np.ndarray, float]:
    Z, mean, sd = standardize(X)
    w = LassoLars(alpha=lam / (2 * len(y))).fit(Z, y).coef_ / sd
    return w, y.mean() - mean @ w


def _forward(X: np.ndarray, y: np.ndarray, k: int) -> tuple[np.ndarray, float]:
    w, chosen = np.zeros(X.shape[1]), forward_selection(X, y, k)
    w[chosen], b = normal_equations(X[:, chosen], y)
    return w, b


def _cv_error(fit: Fit, X: np.ndarray, y: np.ndarray, setting: Any) -> float:
    y_hat = np.zeros(len(y))
    for fold in kfold_indices(len(y), 5):
        w, b = fit(np.delete(X, fold, axis=0), np.delete(y, fold), setting)
        y_hat[fold] = X[fold] @ w + b
    return float(np.mean((y - y_hat) ** 2))


def _five_methods(samples: pd.DataFrame) -> pd.DataFrame:
    """Each method is tuned on the training rows, and scored on the others."""
    columns = pd.get_dummies(samples.drop(columns=["sample", "protein"]), drop_first=True)
    X, X_test = np.split(columns.to_numpy(float), [TRAINING_ROWS])
    y, y_test = np.split(samples["protein"].to_numpy(), [TRAINING_ROWS])
    methods: dict[str, tuple[Fit, Any]] = {
        "forward selection": (_forward, range(1, 7)),
        "ridge": (_ridge, np.geomspace(0.01, 1000, 6)),
        "lasso": (_lasso, np.geomspace(0.3, 30, 7)),
        "PCR": (pcr, range(1, 11)),
        "PLS": (pls, range(1, 11)),
    }
    rows = []
    for name, (fit, settings) in methods.items():
        w, b = fit(X, y, min(settings, key=lambda setting: _cv_error(fit, X, y, setting)))
        rows.append((name, np.mean((y_test - X_test @ w - b) ** 2)))
    return pd.DataFrame(rows, columns=["method", "test error"])


def tables() -> dict[str, pd.DataFrame]:
    rng = np.random.default_rng(1)
    samples = _samples(rng, 126)
    samples.loc[[4, 22, 48, 75, 90, 117], "protein"] = -999
    return {
        "wheat.csv": _as_entered(rng, samples),
        "five_methods.csv": _five_methods(samples[samples["protein"] > 0]),
    }


if __name__ == "__main__":
    for name, table in tables().items():
        table.to_csv(ROOT / "assignments/capstone/data" / name, index=False, float_format="%.10g")

"""Results that the PLS lesson shows, but whose code would give away a graded function."""

from pathlib import Path

import numpy as np
import pandas as pd

from reference.least_squares.solution import normal_equations, predict, standardize
from reference.pcr.saved_results import simulated_errors
from reference.pcr.solution import pcr
from reference.pls.solution import pls

ROOT = Path(__file__).resolve().parents[2]


def _pcr_errors(X: np.ndarray, y: np.ndarray, k: int) -> dict[str, float]:
    """Root mean squared errors, with the lesson's folds: row i is in fold i mod 10."""
    held_out_predictions = np.zeros(len(y))
    for fold in range(10):
        out = np.arange(len(y)) % 10 == fold
        held_out_predictions[out] = predict(X[out], *pcr(X[~out], y[~out], k))
    predictions = {"training": predict(X, *pcr(X, y, k)), "cross-validated": held_out_predictions}
    return {name: np.sqrt(np.mean((y - y_hat) ** 2)) for name, y_hat in predictions.items()}


def shortest_least_squares(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Of all the least squares fits, the one with the smallest standardized weights."""
    Z, mean, sd = standardize(X)
    w = np.linalg.lstsq(Z, y - y.mean(), rcond=1e-10)[0] / sd  # centring leaves rank n - 1
    return w, float(y.mean() - mean @ w)


def tables() -> dict[str, pd.DataFrame]:
    cars = pd.read_csv(ROOT / "datasets/mtcars.csv").drop(columns="model")
    mpg = cars.pop("mpg").to_numpy(float)
    X_cars = cars.to_numpy(float)
    gasoline = pd.read_csv(ROOT / "datasets/gasoline.csv")
    octane = gasoline.pop("octane").to_numpy(float)
    spectra = gasoline.to_numpy(float)
    test = np.arange(len(octane)) % 4 == 1
    training = spectra[~test], octane[~test]
    simulated = [
        simulated_errors(fit, cars).assign(method=name)
        for name, fit in [("PLS", pls), ("PCR", pcr)]
    ]
    return {
        "cars_standardized.csv": pd.DataFrame(standardize(X_cars)[0], columns=cars.columns),
        "cars_least_squares.csv": pd.DataFrame(
            {"predictor": cars.columns, "weight": normal_equations(X_cars, mpg)[0]}
        ),
        "gasoline_pcr_errors.csv": pd.DataFrame(
            [{"k": k, **_pcr_errors(*training, k)} for k in range(1, 16)]
        ),
        "gasoline_least_squares.csv": pd.DataFrame(
            {"prediction": predict(spectra[test], *shortest_least_squares(*training))}
        ),
        "cars_bias_variance.csv": pd.concat(simulated),
    }


if __name__ == "__main__":
    for name, table in tables().items():
        table.to_csv(ROOT / "assignments/pls/data" / name, index=False, float_format="%.10g")

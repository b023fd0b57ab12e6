"""Results that the PCR lesson shows, but whose code would give away a graded function."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from reference.least_squares.solution import predict, standardize
from reference.model_selection.solution import bias_variance
from reference.pcr.solution import pcr
from reference.ridge.solution import shrinkage_factors

ROOT = Path(__file__).resolve().parents[2]
LITRES_PER_CUBIC_INCH = 0.016387064
SIMULATED_SAMPLES, SIMULATED_NOISE_SD = 200, 2.5


def credit() -> tuple[np.ndarray, np.ndarray]:
    """Credit's eleven predictors, coded as in the lessons, and the balance."""
    table = pd.read_csv(ROOT / "datasets/credit.csv")
    predictors = pd.get_dummies(table.drop(columns="Balance"), drop_first=True)
    return predictors.to_numpy(float), table["Balance"].to_numpy(float)


def _first_unscaled_direction(X: np.ndarray) -> np.ndarray:
    return np.linalg.eigh(np.cov(X, rowvar=False)).eigenvectors[:, -1]


def simulated_truth(cars: pd.DataFrame) -> np.ndarray:
    return (37 - 4 * cars["wt"] - 0.03 * cars["hp"]).to_numpy()


def simulated_errors(
    fit: Callable[[np.ndarray, np.ndarray, int], tuple[np.ndarray, float]], cars: pd.DataFrame
) -> pd.DataFrame:
    """Squared bias and variance on every fourth car, of fits to noisy samples of the others."""
    X, truth = cars.to_numpy(float), simulated_truth(cars)
    test = np.arange(len(X)) % 4 == 0
    noise = np.random.default_rng(0).normal(0, SIMULATED_NOISE_SD, (SIMULATED_SAMPLES, sum(~test)))
    rows = []
    for k in range(1, X.shape[1] + 1):
        predictions = [predict(X[test], *fit(X[~test], y, k)) for y in truth[~test] + noise]
        rows.append([k, *bias_variance(np.array(predictions), truth[test])])
    return pd.DataFrame(rows, columns=["k", "squared bias", "variance"])


def tables() -> dict[str, pd.DataFrame]:
    cars = pd.read_csv(ROOT / "datasets/mtcars.csv").drop(columns=["model", "mpg"])
    Z_cars = standardize(cars.to_numpy(float))[0]
    units = {"cubic inches": cars, "litres": cars.assign(disp=cars["disp"] * LITRES_PER_CUBIC_INCH)}
    unscaled = {
        f"unscaled, disp in {unit}": np.abs(_first_unscaled_direction(table.to_numpy(float)))
        for unit, table in units.items()
    }
    return {
        "cars_standardized.csv": pd.DataFrame(Z_cars, columns=cars.columns),
        "cars_unscaled_direction.csv": pd.DataFrame({"predictor": cars.columns, **unscaled}),
        "cars_ridge_factors.csv": pd.DataFrame({"ridge, λ = 15": shrinkage_factors(Z_cars, 15)}),
        "cars_bias_variance.csv": simulated_errors(pcr, cars),
    }


if __name__ == "__main__":
    for name, table in tables().items():
        table.to_csv(ROOT / "assignments/pcr/data" / name, index=False, float_format="%.10g")

"""Results that the PCR lesson shows, but whose code would give away a graded function."""

from pathlib import Path

import numpy as np
import pandas as pd

from reference.least_squares.solution import standardize
from reference.ridge.solution import shrinkage_factors

ROOT = Path(__file__).resolve().parents[2]
LITRES_PER_CUBIC_INCH = 0.016387064


def credit() -> tuple[np.ndarray, np.ndarray]:
    """Credit's eleven predictors, coded as in the lessons, and the balance."""
    table = pd.read_csv(ROOT / "datasets/credit.csv")
    predictors = pd.get_dummies(table.drop(columns="Balance"), drop_first=True)
    return predictors.to_numpy(float), table["Balance"].to_numpy(float)


def _first_unscaled_direction(X: np.ndarray) -> np.ndarray:
    return np.linalg.eigh(np.cov(X, rowvar=False)).eigenvectors[:, -1]


def tables() -> dict[str, pd.DataFrame]:
    cars = pd.read_csv(ROOT / "datasets/mtcars.csv").drop(columns=["model", "mpg"])
    Z_cars = standardize(cars.to_numpy(float))[0]
    units = {"cubic inches": cars, "litres": cars.assign(disp=cars["disp"] * LITRES_PER_CUBIC_INCH)}
    unscaled = {
        f"unscaled, disp in {unit}": np.abs(_first_unscaled_direction(table.to_numpy(float)))
        for unit, table in units.items()
    }
    Z_credit = standardize(credit()[0])[0]
    factors = {f"ridge, lam = {lam}": shrinkage_factors(Z_credit, lam) for lam in (10, 300)}
    return {
        "cars_standardized.csv": pd.DataFrame(Z_cars, columns=cars.columns),
        "cars_unscaled_direction.csv": pd.DataFrame({"predictor": cars.columns, **unscaled}),
        "credit_ridge_factors.csv": pd.DataFrame(factors),
    }


if __name__ == "__main__":
    for name, table in tables().items():
        table.to_csv(ROOT / "assignments/pcr/data" / name, index=False, float_format="%.10g")

"""The data that the ridge lesson reads instead of computing."""

from pathlib import Path

import numpy as np
import pandas as pd

from reference.least_squares.solution import standardize

ROOT = Path(__file__).parents[2]


def tables() -> dict[str, pd.DataFrame]:
    saved = standardized_tables()
    Z = saved["mtcars_standardized.csv"].to_numpy()
    eigenvalues = pd.DataFrame({"eigenvalue": np.linalg.eigvalsh(Z.T @ Z)[::-1]})
    return saved | {"mtcars_eigenvalues.csv": eigenvalues} | curve_tables()


def curve_tables() -> dict[str, pd.DataFrame]:
    """Ten noisy points on sin(πx), and the curve itself, each with nine powers of x."""
    x, grid = np.linspace(-1, 1, 10), np.linspace(-1, 1, 101)
    noise = np.random.default_rng(2).normal(scale=0.3, size=len(x))
    return {
        "curve_sample.csv": powers(x).assign(y=np.sin(np.pi * x) + noise),
        "curve_grid.csv": powers(grid).assign(truth=np.sin(np.pi * grid)),
    }


def powers(x: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame({f"x{power}": x**power for power in range(1, 10)})


def standardized_tables() -> dict[str, pd.DataFrame]:
    """The predictors of mtcars and Credit, with categories as indicator columns."""
    cars = pd.read_csv(ROOT / "datasets/mtcars.csv").drop(columns=["model", "mpg"])
    credit = pd.read_csv(ROOT / "datasets/credit.csv").drop(columns="Balance")
    credit = pd.get_dummies(credit, drop_first=True)
    credit.columns = credit.columns.str.replace(r"^Gender_|^Ethnicity_|_Yes$", "", regex=True)
    return {
        f"{name}_standardized.csv": pd.DataFrame(
            standardize(predictors.to_numpy(dtype=float))[0], columns=predictors.columns
        )
        for name, predictors in (("mtcars", cars), ("credit", credit))
    }


if __name__ == "__main__":
    for name, table in tables().items():
        table.to_csv(ROOT / "assignments/ridge/data" / name, index=False, float_format="%.10g")

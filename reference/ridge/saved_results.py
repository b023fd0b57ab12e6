"""The standardized data that the ridge lesson reads instead of computing."""

from pathlib import Path

import numpy as np
import pandas as pd

from reference.least_squares.solution import standardize

ROOT = Path(__file__).parents[2]


def tables() -> dict[str, pd.DataFrame]:
    saved = standardized_tables()
    Z = saved["mtcars_standardized.csv"].to_numpy()
    eigenvalues = pd.DataFrame({"eigenvalue": np.linalg.eigvalsh(Z.T @ Z)[::-1]})
    return saved | {"mtcars_eigenvalues.csv": eigenvalues}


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

"""The least-squares fits that the multicollinearity lesson reads instead of computing."""

from pathlib import Path

import numpy as np
import pandas as pd

from reference.least_squares import solution as ols
from reference.multicollinearity.solution import vif

ROOT = Path(__file__).parents[2]


def tables() -> dict[str, pd.DataFrame]:
    patients = pd.read_csv(ROOT / "datasets/blood_pressure.csv", index_col="Pt")
    pressure = patients.pop("BP").to_numpy(dtype=float)
    mtcars = pd.read_csv(ROOT / "datasets/mtcars.csv", index_col="model")
    cars = mtcars.join(pd.read_csv(ROOT / "datasets/mtcars_collinear.csv", index_col="model"))
    return {
        "near_copy_fits.csv": _near_copy_fits(cars),
        "singular_values.csv": _singular_values(cars),
        "held_out_predictions.csv": _held_out_predictions(mtcars),
        "pressure_fits.csv": _pressure_fits(patients, pressure),
        "simulated_weights.csv": _simulated_weights(patients, pressure),
    }


def _near_copy_fits(cars: pd.DataFrame) -> pd.DataFrame:
    y = cars["mpg"].to_numpy()
    rows = []
    for added in ([], ["disp2"], ["disp3"], ["disp31"]):
        X = cars[["disp", "hp", "wt", *added]].to_numpy()
        w, b = ols.normal_equations(X, y)
        rows.append(
            {
                "added": added[0] if added else "nothing",
                "disp": w[0],
                "copy": w[3] if added else 0.0,
                "hp": w[1],
                "wt": w[2],
                "r_squared": ols.r_squared(y, ols.predict(X, w, b)),
            }
        )
    # Near copies cost the fit its later digits, which would differ between computers.
    return pd.DataFrame(rows).round(4)


def _singular_values(cars: pd.DataFrame) -> pd.DataFrame:
    """Those of the standardized disp, hp and wt, with one more column."""
    spectra = {}
    for added in ("qsec", "disp2", "disp3"):
        Z = ols.standardize(cars[["disp", "hp", "wt", added]].to_numpy())[0]
        spectra[added] = np.linalg.svdvals(Z)
    return pd.DataFrame(spectra).round(6)


def _held_out_predictions(mtcars: pd.DataFrame) -> pd.DataFrame:
    """Predict each car from the others, as the column with the largest VIF is dropped in turn."""
    X, y = mtcars.drop(columns="mpg").to_numpy(dtype=float), mtcars["mpg"].to_numpy()
    predictions = {}
    while True:
        predictions[f"keep_{X.shape[1]}"] = [
            ols.predict(X[[i]], *ols.normal_equations(np.delete(X, i, 0), np.delete(y, i)))[0]
            for i in range(len(y))
        ]
        if X.shape[1] == 2:
            return pd.DataFrame(predictions, index=mtcars.index).round(4).reset_index()
        X = np.delete(X, vif(X).argmax(), axis=1)


def _pressure_fits(patients: pd.DataFrame, y: np.ndarray) -> pd.DataFrame:
    models = {
        "Weight alone": ["Weight"],
        "BSA alone": ["BSA"],
        "Weight and BSA": ["Weight", "BSA"],
        "all six": list(patients.columns),
    }
    fits = []
    for model, columns in models.items():
        X = patients[columns].to_numpy()
        w, b = ols.normal_equations(X, y)
        fit = {
            "model": model,
            "predictor": columns,
            "weight": w,
            "standard_error": ols.standard_errors(X, y)[0],
            "r_squared": ols.r_squared(y, ols.predict(X, w, b)),
        }
        fits.append(pd.DataFrame(fit))
    return pd.concat(fits, ignore_index=True).round(4)


def _simulated_weights(patients: pd.DataFrame, y: np.ndarray) -> pd.DataFrame:
    """Refit 500 studies in which the fitted model is true and only the noise is new."""
    Z = ols.standardize(patients.to_numpy())[0]
    truth = ols.predict(Z, *ols.normal_equations(Z, y))
    sigma2 = np.sum((y - truth) ** 2) / (len(y) - Z.shape[1] - 1)
    studies = np.random.default_rng(0).normal(truth, np.sqrt(sigma2), size=(500, len(y)))
    weights = [ols.normal_equations(Z, study)[0] for study in studies]
    return pd.DataFrame(weights, columns=patients.columns).round(4)


if __name__ == "__main__":
    for name, table in tables().items():
        table.to_csv(
            ROOT / "assignments/multicollinearity/data" / name, index=False, float_format="%.10g"
        )

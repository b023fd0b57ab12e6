"""Ridge with scikit-learn, and the other answers with pandas and scikit-learn."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import RidgeCV, ridge_regression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.validation import check_is_fitted


def clean(raw: pd.DataFrame) -> pd.DataFrame:
    table = raw[~raw["sample"].duplicated()].query("protein != -999").reset_index(drop=True)
    table["farm"] = table["farm"].str.casefold().str.strip().astype("category")
    table["nitrogen"] = pd.to_numeric(table.pop("nitrogen").str.extract(r"([\d.]+)")[0])
    return table


cleaned = clean(pd.read_csv("data/wheat.csv"))
encoder = OneHotEncoder(drop="first", sparse_output=False, dtype=int).set_output(transform="pandas")
wheat = encoder.fit_transform(cleaned[["farm"]]).join(cleaned.drop(columns=["sample", "farm"]))


class TunedModel(RegressorMixin, BaseEstimator):
    def fit(self, X: np.ndarray, y: np.ndarray) -> "TunedModel":
        ridge = RidgeCV(alphas=[0.01, 0.1, 1, 10, 100, 1000])
        self.pipeline_ = make_pipeline(StandardScaler(), ridge).fit(X, y)
        self.cv_error_ = -ridge.best_score_
        return self

    def predict(self, X: np.ndarray) -> Any:
        check_is_fitted(self)
        return self.pipeline_.predict(X)


def plot_predictions(y: np.ndarray, y_hat: np.ndarray) -> Any:
    table = pd.DataFrame({"measured": y, "predicted": y_hat})
    axes = table.plot.scatter("measured", "predicted")
    axes.plot([0, 20], [0, 20], "k--")
    return axes


def bootstrap_weight(X: np.ndarray, y: np.ndarray, j: int, lam: float, count: int, rng: Any) -> Any:
    resamples = rng.choice(len(y), (count, len(y)))
    fits = [ridge_regression(X[r] - X[r].mean(0), y[r], lam, check_input=False) for r in resamples]
    return pd.DataFrame(fits)[j]

"""DataFrames, Series and dicts, with a model class, the pseudo-inverse of XᵀX and guards."""

from typing import Any

import numpy as np
import pandas as pd

EPSILON = 1e-8


class ScaledRidge:
    def __init__(self, X: Any, y: Any, lam: float) -> None:
        self.mean = X.mean(axis=0)
        self.sd = X.std(axis=0, ddof=1) + EPSILON
        A = self.design(X)
        penalty = np.diag([0.0] + [lam] * X.shape[1])
        self.theta = np.linalg.pinv(A.T @ A + penalty) @ A.T @ y

    def design(self, X: Any) -> Any:
        return np.column_stack([np.ones(len(X)), (X - self.mean) / self.sd])

    def predict(self, X: Any) -> Any:
        return self.design(X) @ self.theta


def polynomial_features(x: Any, degree: int) -> pd.DataFrame:
    return pd.DataFrame({f"x^{power}": x**power for power in range(1, degree + 1)})


def bias_variance(predictions: Any, truth: Any) -> dict[str, float]:
    frame = pd.DataFrame(predictions)
    return {"bias2": (frame.mean() - truth).pow(2).mean(), "variance": frame.var(ddof=0).mean()}


def kfold_indices(n: int, k: int) -> dict[str, Any]:
    fold_of_row = pd.Series(np.sort(np.arange(n) % k))
    return {f"fold {fold}": rows.index for fold, rows in fold_of_row.groupby(fold_of_row)}


def ridge_cv(X: Any, y: Any, lams: Any, k: int) -> Any:
    held_out = np.empty((len(y), len(lams)))
    for test in kfold_indices(len(y), k).values():
        X_train, y_train = np.delete(X, test, axis=0), np.delete(y, test)
        for index, lam in enumerate(lams):
            held_out[test, index] = ScaledRidge(X_train, y_train, lam).predict(X[test])
    return pd.DataFrame(held_out, columns=lams).sub(y, axis=0).pow(2).mean()


def one_standard_error_rule(fold_errors: Any) -> Any:
    frame = pd.DataFrame(fold_errors)
    means = frame.mean(axis=1)
    limit = means.min() + frame.sem(axis=1).iloc[means.argmin()]
    return means[means <= limit].index[0]

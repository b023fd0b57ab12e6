"""DataFrames, Series and dicts, with the pseudo-inverse of XᵀX and guarded denominators."""

from typing import Any

import numpy as np
import pandas as pd

EPSILON = 1e-8
INTERCEPT = "intercept"


def as_frame(X: Any) -> pd.DataFrame:
    return pd.DataFrame(X).add_prefix("x")


def design(X: Any) -> pd.DataFrame:
    frame = as_frame(X)
    frame.insert(0, INTERCEPT, 1.0)
    return frame


def inverse_gram(A: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(np.linalg.pinv(A.T @ A), index=A.columns, columns=A.columns)


def standardize(X: Any) -> tuple[Any, Any, Any]:
    frame = as_frame(X)
    mean, sd = frame.mean(), frame.std() + EPSILON
    return (frame - mean) / sd, mean, sd


def normal_equations(X: Any, y: Any) -> dict[str, Any]:
    A = design(X)
    theta = inverse_gram(A) @ (A.T @ pd.Series(y))
    return {"w": theta.drop(INTERCEPT), "b": theta[INTERCEPT]}


def predict(X: Any, w: Any, b: float) -> Any:
    return as_frame(X).dot(np.asarray(w)) + b


def r_squared(y: Any, y_hat: Any) -> float:
    table = pd.DataFrame({"actual": y, "fitted": y_hat})
    rss = (table["actual"] - table["fitted"]).pow(2).sum()
    tss = (table["actual"] - table["actual"].mean()).pow(2).sum()
    return 1 - rss / (tss + EPSILON)


def standard_errors(X: Any, y: Any) -> tuple[Any, float]:
    A = design(X)
    fit = normal_equations(X, y)
    residual = pd.Series(y) - predict(X, fit["w"], fit["b"])
    sigma2 = residual.pow(2).sum() / (len(A) - len(A.columns))
    errors = pd.Series(np.sqrt(sigma2 * np.diag(inverse_gram(A))), index=A.columns)
    return errors.drop(INTERCEPT).to_dict(), errors[INTERCEPT]

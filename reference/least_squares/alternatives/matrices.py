"""np.matrix throughout, with explicit inverses, columns for vectors and 1 x 1 numbers."""

from typing import Any

import numpy as np


def design(X: Any) -> Any:
    return np.matrix(np.hstack([np.ones((len(X), 1)), X]))


def column(values: Any) -> Any:
    return np.matrix(values).reshape(-1, 1)


def standardize(X: Any) -> tuple[Any, Any, Any]:
    M = np.matrix(X)
    mean = M.mean(axis=0)
    sd = M.std(axis=0, ddof=1)
    return (M - mean) / sd, mean, sd


def normal_equations(X: Any, y: Any) -> tuple[Any, Any]:
    A = design(X)
    theta = np.linalg.inv(A.T * A) * A.T * column(y)
    return theta[1:], theta[0]


def predict(X: Any, w: Any, b: Any) -> Any:
    return np.matrix(X) * column(w) + b


def r_squared(y: Any, y_hat: Any) -> Any:
    residual = column(y) - column(y_hat)
    spread = column(y) - np.mean(y)
    return 1 - (residual.T * residual) / (spread.T * spread)


def standard_errors(X: Any, y: Any) -> tuple[Any, Any]:
    A = design(X)
    residual = column(y) - predict(X, *normal_equations(X, y))
    sigma2 = (residual.T * residual).item() / (A.shape[0] - A.shape[1])
    errors = np.sqrt(sigma2 * (A.T * A).I.diagonal())
    return errors[:, 1:], errors[:, 0]

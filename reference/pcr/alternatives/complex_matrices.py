"""np.matrix and columns, an explicit inverse, and eig with its results in a complex dtype."""

from typing import Any

import numpy as np


def standardize(X: Any) -> tuple[Any, Any, Any]:
    M = np.matrix(X)
    mean, sd = M.mean(axis=0), M.std(axis=0, ddof=1)
    return (M - mean) / sd, mean, sd


def pca(X: Any, k: int) -> tuple[Any, Any]:
    Z, _, _ = standardize(X)
    values, vectors = np.linalg.eig(Z.T * Z / (len(X) - 1))
    order = np.argsort(values)[::-1][:k]
    # Whether eig returns a complex dtype depends on the input, so the cast makes it certain.
    return vectors[:, order].astype(complex), values[order].astype(complex)


def explained_variance(X: Any) -> Any:
    _, variances = pca(X, X.shape[1])
    return np.matrix(variances.cumsum() / variances.sum())


def pcr(X: Any, y: Any, k: int) -> tuple[Any, Any]:
    Z, mean, sd = standardize(X)
    directions, _ = pca(X, k)
    A: Any = np.hstack([np.ones((len(X), 1)), Z * directions])
    theta = np.linalg.inv(A.T * A) * A.T * np.matrix(y).T
    w = directions * theta[1:] / sd.T
    return w, theta[0] - mean * w

"""np.matrix, an explicit inverse, and eig with its results kept in a complex dtype."""

from typing import Any

import numpy as np


def eigenpairs(R: Any) -> tuple[Any, Any]:
    # Whether eig returns a complex dtype depends on the input, so the cast makes it certain.
    values, vectors = np.linalg.eig(R)
    return values.astype(complex), vectors.astype(complex)


def correlation_matrix(X: Any) -> Any:
    M = np.matrix(X)
    Z = (M - M.mean(axis=0)) / M.std(axis=0, ddof=1)
    return Z.T * Z / (len(X) - 1)


def vif(X: Any) -> Any:
    return np.linalg.inv(correlation_matrix(X)).diagonal()


def condition_number(X: Any) -> Any:
    values, _ = eigenpairs(correlation_matrix(X))
    return np.sqrt(values.max() / values.min())


def coefficient_variances(X: Any, sigma2: float) -> Any:
    values, vectors = eigenpairs(correlation_matrix(X))
    return sigma2 / (len(X) - 1) * np.multiply(vectors, vectors) * np.matrix(1 / values).T

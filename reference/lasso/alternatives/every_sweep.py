"""Descent on the Gram matrix with no early stop, returning (p, 1) columns with signed zeros."""

import math
from operator import mul
from typing import Any

import numpy as np


def soft_threshold(z: float, t: float) -> float:
    return math.copysign(max(abs(z) - t, 0.0), z)


def coordinate_update(X: Any, y: Any, w: Any, j: int, lam: float) -> Any:
    column = X[:, [j]]
    partial = (y - X @ w).reshape(-1, 1) + column * w[j]
    return soft_threshold((column.T @ partial).item(), lam / 2) / (column.T @ column)


def lasso_coordinate_descent(
    X: Any, y: Any, lam: float, tol: float = 1e-10, max_sweeps: int = 10_000
) -> tuple[Any, Any]:
    return elastic_net(X, y, lam, 0.0, tol, max_sweeps)


def lambda_max(X: Any, y: Any) -> Any:
    return 2 * np.abs(X.T @ (y - y.mean()).reshape(-1, 1)).max(axis=0)


def elastic_net(
    X: Any, y: Any, lam1: float, lam2: float, tol: float = 1e-10, max_sweeps: int = 10_000
) -> tuple[Any, Any]:
    means = X.mean(axis=0)
    centred = X - means
    gram = centred.T @ centred
    denominators = (np.diag(gram) + lam2).tolist()
    np.fill_diagonal(gram, 0.0)
    rows = gram.tolist()
    moments = (centred.T @ (y - y.mean())).tolist()
    cut = float(lam1) / 2
    w = [0.0] * len(rows)
    for _ in range(max_sweeps):
        for j, row in enumerate(rows):
            w[j] = soft_threshold(moments[j] - sum(map(mul, row, w)), cut) / denominators[j]
    weights = np.array(w).reshape(-1, 1)
    return weights, y.mean() - means @ weights

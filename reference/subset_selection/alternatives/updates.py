"""No refitting: correlations, projections and t statistics, returning columns and np.matrix."""

from typing import Any

import numpy as np


def adjusted_r_squared(y: Any, y_hat: Any, p: int) -> Any:
    e = (y - y_hat).reshape(-1, 1)
    return 1 - e.T @ e / (len(y) - p - 1) / np.var(y, ddof=1)


def information_criteria(y: Any, y_hat: Any, p: int, sigma2: float) -> Any:
    n, mse = len(y), np.linalg.norm(y - y_hat) ** 2 / len(y)
    misfits = np.array([mse, n * np.log(mse), n * np.log(mse)])
    return misfits + np.array([2 * sigma2 / n, 2, np.log(n)]) * [p, p + 1, p + 1]


def best_subset(X: Any, y: Any, k: int) -> Any:
    p = X.shape[1]
    R = np.corrcoef(np.column_stack([X, y]), rowvar=False)
    every = [np.flatnonzero(bits >> np.arange(p) & 1) for bits in range(2**p)]
    subsets = [s for s in every if len(s) == k]
    r_squared = [R[p, s] @ np.linalg.inv(R[np.ix_(s, s)]) @ R[s, p] for s in subsets]
    return subsets[np.argmax(r_squared)].reshape(-1, 1)


def forward_selection(X: Any, y: Any, k: int) -> Any:
    # Each column is kept orthogonal to those chosen, so its own slope gives its gain.
    left, free = X - X.mean(axis=0), np.ones(X.shape[1], dtype=bool)
    order = np.zeros(k)
    for step in range(k):
        gains = np.full(X.shape[1], -np.inf)
        gains[free] = (y @ left[:, free]) ** 2 / np.sum(left[:, free] ** 2, axis=0)
        order[step] = j = gains.argmax()
        q = left[:, j] / np.linalg.norm(left[:, j])
        left, free[j] = left - np.outer(q, q @ left), False
    return np.matrix(order)


def backward_selection(X: Any, y: Any, k: int) -> Any:
    # The column with the smallest t statistic is the one whose loss raises the RSS least.
    kept = np.arange(X.shape[1])
    while kept.size > k:
        design = np.column_stack([np.ones(len(y)), X[:, kept]])
        inverse = np.linalg.inv(design.T @ design)
        coefficients = inverse @ design.T @ y
        noise = np.sum((y - design @ coefficients) ** 2) / (len(y) - kept.size - 1)
        t = coefficients / np.sqrt(noise * np.diag(inverse))
        kept = np.delete(kept, np.abs(t[1:]).argmin())
    return kept

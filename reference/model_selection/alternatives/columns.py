"""Columns, np.matrix and one-element arrays, with ridge by QR and progress prints."""

from typing import Any

import numpy as np


def polynomial_features(x: Any, degree: int) -> Any:
    return np.matrix(np.vander(x, degree + 1, increasing=True)[:, 1:])


def bias_variance(predictions: Any, truth: Any) -> Any:
    mean = predictions.mean(axis=0, keepdims=True)
    return np.array([[np.mean((mean - truth) ** 2)], [np.mean((predictions - mean) ** 2)]])


def kfold_indices(n: int, k: int) -> tuple[Any, ...]:
    return tuple(np.array_split(np.arange(n).reshape(-1, 1), k))


def ridge_by_qr(Z: Any, centred_y: Any, lam: float) -> Any:
    # Ridge is least squares with p extra rows, each pulling one weight towards zero.
    Q, R = np.linalg.qr(np.vstack([Z, np.sqrt(lam) * np.eye(Z.shape[1])]))
    return np.linalg.solve(R, Q[: len(Z)].T @ centred_y)


def ridge_cv(X: Any, y: Any, lams: Any, k: int) -> Any:
    y = y.reshape(-1, 1)
    errors = np.zeros((len(lams), 1))
    for number, fold in enumerate(kfold_indices(len(y), k), start=1):
        print(f"Fold {number} of {k}")
        test = np.isin(np.arange(len(y)), fold)
        Z = (X - X[~test].mean(axis=0)) / X[~test].std(axis=0, ddof=1)
        centred_y = y - y[~test].mean()
        for index, lam in enumerate(lams):
            w = ridge_by_qr(Z[~test], centred_y[~test], lam)
            errors[index] += np.sum((centred_y[test] - Z[test] @ w) ** 2)
    return errors / len(y)


def one_standard_error_rule(fold_errors: Any) -> Any:
    means = fold_errors.mean(axis=1, keepdims=True)
    best = fold_errors[means.argmin()]
    return np.argmax(means <= means.min() + best.std(ddof=1) / np.sqrt(best.size), axis=0)

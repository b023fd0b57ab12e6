"""(p, 1) columns and one-element arrays, with an explicit inverse, eig and progress prints."""

from typing import Any

import numpy as np

PRINT_EVERY = 100


def column(values: Any) -> Any:
    return np.reshape(values, (-1, 1))


def ridge_closed_form(X: Any, y: Any, lam: float) -> tuple[Any, Any]:
    A = np.c_[np.ones(len(X)), X]
    penalty = lam * np.eye(A.shape[1])
    penalty[0, 0] = 0
    theta = np.linalg.inv(A.T @ A + penalty) @ A.T @ column(y)
    return theta[1:], theta[0]


def shrinkage_factors(X: Any, lam: float) -> Any:
    centred = X - X.mean(axis=0, keepdims=True)
    values, _ = np.linalg.eig(centred.T @ centred)
    d = np.sort_complex(values)[::-1]
    return column(d / (d + lam))


def ridge_cost(X: Any, y: Any, w: Any, b: Any, lam: float) -> Any:
    w = column(w)
    e = X @ w + b - column(y)
    return (e.T @ e + lam * w.T @ w) / (2 * len(X))


def ridge_gradient_step(
    X: Any, y: Any, w: Any, b: Any, alpha: float, lam: float
) -> tuple[Any, Any]:
    m = len(X)
    w = column(w)
    e = X @ w + b - column(y)
    return w * (1 - alpha * lam / m) - alpha / m * X.T @ e, b - alpha * e.mean(axis=0)


def ridge_gradient_descent(
    X: Any, y: Any, alpha: float, lam: float, n_steps: int
) -> tuple[Any, Any]:
    w, b = np.zeros((X.shape[1], 1)), np.zeros(1)
    for step in range(n_steps):
        w, b = ridge_gradient_step(X, y, w, b, alpha, lam)
        if step % PRINT_EVERY == 0:
            print(f"Step {step:5d}: cost {ridge_cost(X, y, w, b, lam).item():.6g}")
    return w, b

"""Plain Python loops over rows and columns, in the descent too, returning lists."""

from collections.abc import Iterator
from typing import Any

import numpy as np


def column_means(X: Any) -> list[float]:
    return [sum(row[j] for row in X) / len(X) for j in range(len(X[0]))]


def centred_gram(X: Any) -> list[list[float]]:
    means = column_means(X)
    p = len(means)
    gram = [[0.0] * p for _ in range(p)]
    for row in X:
        centred = [float(row[j] - means[j]) for j in range(p)]
        for j in range(p):
            for k in range(p):
                gram[j][k] += centred[j] * centred[k]
    return gram


def error(row: Any, target: float, w: Any, b: float) -> float:
    prediction = b
    for j in range(len(w)):
        prediction += row[j] * w[j]
    return prediction - target


def ridge_closed_form(X: Any, y: Any, lam: float) -> list[Any]:
    means, y_mean = column_means(X), sum(y) / len(y)
    gram = centred_gram(X)
    moments = []
    for j in range(len(means)):
        gram[j][j] += lam
        moments.append(sum((X[i][j] - means[j]) * (y[i] - y_mean) for i in range(len(y))))
    w = list(np.linalg.solve(gram, moments))
    return [w, y_mean - sum(mean * weight for mean, weight in zip(means, w))]


def shrinkage_factors(X: Any, lam: float) -> Iterator[float]:
    eigenvalues = sorted(np.linalg.eigvalsh(centred_gram(X)), reverse=True)
    return (d / (d + lam) for d in eigenvalues)


def ridge_cost(X: Any, y: Any, w: Any, b: float, lam: float) -> float:
    total = 0.0
    for i in range(len(y)):
        total += error(X[i], y[i], w, b) ** 2
    for weight in w:
        total += lam * weight**2
    return total / (2 * len(y))


def ridge_gradient_step(
    X: Any, y: Any, w: Any, b: float, alpha: float, lam: float
) -> tuple[list[float], float]:
    m, p = len(y), len(w)
    dj_dw = [0.0] * p
    dj_db = 0.0
    for i in range(m):
        e = error(X[i], y[i], w, b)
        for j in range(p):
            dj_dw[j] += e * X[i][j]
        dj_db += e
    new_w = [w[j] - alpha * (dj_dw[j] + lam * w[j]) / m for j in range(p)]
    return new_w, b - alpha * dj_db / m


def ridge_gradient_descent(
    X: Any, y: Any, alpha: float, lam: float, n_steps: int
) -> tuple[list[float], float]:
    w, b = [0.0] * len(X[0]), 0.0
    for _ in range(n_steps):
        w, b = ridge_gradient_step(X, y, w, b, alpha, lam)
    return w, b

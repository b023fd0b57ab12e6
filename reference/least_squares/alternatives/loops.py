"""Plain Python loops and Gauss-Jordan elimination, returning lists and a generator."""

import math
from collections.abc import Iterator
from typing import Any


def solve(A: list[list[float]], rhs: list[float]) -> list[float]:
    size = len(A)
    rows = [[*A[i], rhs[i]] for i in range(size)]
    for col in range(size):
        pivot = col
        for i in range(col + 1, size):
            if abs(rows[i][col]) > abs(rows[pivot][col]):
                pivot = i
        rows[col], rows[pivot] = rows[pivot], rows[col]
        for i in range(size):
            if i != col:
                factor = rows[i][col] / rows[col][col]
                for j in range(col, size + 1):
                    rows[i][j] -= factor * rows[col][j]
    return [rows[i][size] / rows[i][i] for i in range(size)]


def columns_with_ones(X: Any) -> list[list[float]]:
    return [[float(row[j]) for row in X] for j in range(len(X[0]))] + [[1.0] * len(X)]


def dot(u: Any, v: Any) -> float:
    total = 0.0
    for i in range(len(u)):
        total += u[i] * v[i]
    return total


def gram(columns: list[list[float]]) -> list[list[float]]:
    return [[dot(u, v) for v in columns] for u in columns]


def standardize(X: Any) -> list[Any]:
    n, p = len(X), len(X[0])
    means, sds = [], []
    for j in range(p):
        mean = sum(X[i][j] for i in range(n)) / n
        means.append(mean)
        sds.append(math.sqrt(sum((X[i][j] - mean) ** 2 for i in range(n)) / (n - 1)))
    Z = [[(X[i][j] - means[j]) / sds[j] for j in range(p)] for i in range(n)]
    return [Z, means, sds]


def normal_equations(X: Any, y: Any) -> tuple[list[float], float]:
    columns = columns_with_ones(X)
    *w, b = solve(gram(columns), [dot(column, y) for column in columns])
    return w, b


def predict(X: Any, w: Any, b: float) -> Iterator[float]:
    for row in X:
        yield dot(row, w) + b


def r_squared(y: Any, y_hat: Any) -> float:
    mean = sum(y) / len(y)
    rss = tss = 0.0
    for actual, fitted in zip(y, y_hat):
        rss += (actual - fitted) ** 2
        tss += (actual - mean) ** 2
    return 1 - rss / tss


def standard_errors(X: Any, y: Any) -> tuple[tuple[float, ...], float]:
    n, p = len(X), len(X[0])
    w, b = normal_equations(X, y)
    rss = sum((actual - fitted) ** 2 for actual, fitted in zip(y, predict(X, w, b)))
    G = gram(columns_with_ones(X))
    errors = []
    for j in range(p + 1):
        unit = [float(i == j) for i in range(p + 1)]
        errors.append(math.sqrt(rss / (n - p - 1) * solve(G, unit)[j]))
    return tuple(errors[:p]), errors[p]

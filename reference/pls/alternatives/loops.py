"""Plain Python loops that track each score's weights through deflation, returning lists."""

import math
from collections.abc import Iterator
from typing import Any


def dot(u: Any, v: Any) -> float:
    total = 0.0
    for a, b in zip(u, v):
        total += a * b
    return total


def slopes_on(X: Any, z: Any) -> list[float]:
    length = dot(z, z)
    return [dot(column, z) / length for column in zip(*X)]


def pls_direction(X: Any, y: Any) -> Iterator[float]:
    covariances = [dot(column, y) for column in zip(*X)]
    norm = math.hypot(*covariances)
    return (covariance / norm for covariance in covariances)


def deflate(X: Any, z: Any) -> list[list[float]]:
    slopes = slopes_on(X, z)
    return [[X[i][j] - slope * z[i] for j, slope in enumerate(slopes)] for i in range(len(X))]


def pls(X: Any, y: Any, k: int) -> tuple[list[float], float]:
    n, p = len(X), len(X[0])
    means = [sum(column) / n for column in zip(*X)]
    sds = [math.sqrt(sum((row[j] - means[j]) ** 2 for row in X) / (n - 1)) for j in range(p)]
    Z = [[float((row[j] - means[j]) / sds[j]) for j in range(p)] for row in X]
    y_mean = sum(y) / n
    target = [float(value - y_mean) for value in y]
    w = [0.0] * p
    earlier: list[tuple[list[float], list[float]]] = []
    for _ in range(k):
        direction = list(pls_direction(Z, target))
        score = [dot(row, direction) for row in Z]
        # The weights that give this score from the columns as they were before any deflation.
        rotation = direction
        for old_rotation, old_loading in earlier:
            overlap = dot(old_loading, direction)
            rotation = [rotation[j] - overlap * old_rotation[j] for j in range(p)]
        earlier.append((rotation, slopes_on(Z, score)))
        slope = dot(score, target) / dot(score, score)
        for j in range(p):
            w[j] += slope * rotation[j] / sds[j]
        Z = deflate(Z, score)
    return w, y_mean - dot(means, w)

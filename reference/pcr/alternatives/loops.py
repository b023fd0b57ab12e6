"""Plain Python loops around eigh, with flipped signs, returning lists and an iterator."""

import statistics
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import numpy as np


def dot(u: Any, v: Any) -> float:
    total = 0.0
    for a, b in zip(u, v):
        total += a * b
    return total


def standardized_columns(X: Any) -> tuple[list[list[float]], list[float], list[float]]:
    columns, means, sds = [], [], []
    for j in range(len(X[0])):
        values = [float(row[j]) for row in X]
        mean, sd = statistics.fmean(values), statistics.stdev(values)
        columns.append([(value - mean) / sd for value in values])
        means.append(mean)
        sds.append(sd)
    return columns, means, sds


def pca(X: Any, k: int) -> tuple[list[list[float]], list[float]]:
    columns, _, _ = standardized_columns(X)
    p = len(columns)
    R = [[0.0] * p for _ in range(p)]
    for i in range(p):
        for j in range(i + 1):
            R[i][j] = R[j][i] = dot(columns[i], columns[j]) / (len(X) - 1)
    values, vectors = np.linalg.eigh(R)
    order = sorted(range(p), key=lambda c: -values[c])[:k]
    return [[-float(row[c]) for c in order] for row in vectors], [values[c] for c in order]


def explained_variance(X: Any) -> Iterator[float]:
    p = len(X[0])
    _, variances = pca(X, p)
    return accumulate(variance / p for variance in variances)


def pcr(X: Any, y: Any, k: int) -> tuple[list[float], float]:
    columns, means, sds = standardized_columns(X)
    directions, _ = pca(X, k)
    y_mean = statistics.fmean(y)
    target = [value - y_mean for value in y]
    w = [0.0] * len(columns)
    for direction in zip(*directions):
        score = [dot(row, direction) for row in zip(*columns)]
        slope = dot(score, target) / dot(score, score)
        for j in range(len(w)):
            w[j] += slope * direction[j] / sds[j]
    return w, y_mean - dot(means, w)

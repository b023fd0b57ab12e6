"""Plain Python loops and the statistics module, returning lists, ranges and generators."""

import math
import statistics
from collections.abc import Iterator
from typing import Any

import numpy as np


def polynomial_features(x: Any, degree: int) -> list[list[float]]:
    return [[value**power for power in range(1, degree + 1)] for value in x]


def bias_variance(predictions: Any, truth: Any) -> list[float]:
    fits, points = len(predictions), len(truth)
    bias2 = variance = 0.0
    for j in range(points):
        mean = sum(predictions[i][j] for i in range(fits)) / fits
        bias2 += (mean - truth[j]) ** 2
        for i in range(fits):
            variance += (predictions[i][j] - mean) ** 2 / fits
    return [bias2 / points, variance / points]


def kfold_indices(n: int, k: int) -> Iterator[range]:
    start = 0
    for fold in range(k):
        size = n // k + (1 if fold < n % k else 0)
        yield range(start, start + size)
        start += size


def fold_squared_error(X: Any, y: Any, test: range, lam: float) -> float:
    p = len(X[0])
    train = [i for i in range(len(y)) if i not in test]
    Z = [[0.0] * p for _ in y]
    for j in range(p):
        mean = statistics.fmean(X[i][j] for i in train)
        sd = math.sqrt(sum((X[i][j] - mean) ** 2 for i in train) / (len(train) - 1))
        for i in range(len(y)):
            Z[i][j] = float((X[i][j] - mean) / sd)
    b = statistics.fmean(y[i] for i in train)
    gram = [[lam if j == c else 0.0 for c in range(p)] for j in range(p)]
    moments = [0.0] * p
    for i in train:
        for j in range(p):
            moments[j] += Z[i][j] * (y[i] - b)
            for c in range(p):
                gram[j][c] += Z[i][j] * Z[i][c]
    w = np.linalg.solve(gram, moments)
    return sum((y[i] - b - sum(Z[i][j] * w[j] for j in range(p))) ** 2 for i in test)


def ridge_cv(X: Any, y: Any, lams: Any, k: int) -> Iterator[float]:
    n = len(y)
    for lam in lams:
        yield sum(fold_squared_error(X, y, test, lam) for test in kfold_indices(n, k)) / n


def one_standard_error_rule(fold_errors: Any) -> int:
    rows = [[float(error) for error in row] for row in fold_errors]
    means = [statistics.fmean(row) for row in rows]
    best = means.index(min(means))
    limit = means[best] + statistics.stdev(rows[best]) / math.sqrt(len(rows[best]))
    return next(index for index, mean in enumerate(means) if mean <= limit)

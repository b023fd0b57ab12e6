"""Plain Python loops with Gram-Schmidt auxiliary fits, returning lists and a generator."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np


def dot(u: list[float], v: list[float]) -> float:
    total = 0.0
    for a, b in zip(u, v):
        total += a * b
    return total


def centred_columns(X: Any) -> list[list[float]]:
    columns = []
    for j in range(len(X[0])):
        values = [float(row[j]) for row in X]
        mean = sum(values) / len(values)
        columns.append([value - mean for value in values])
    return columns


def residual(target: list[float], orthogonal_basis: list[list[float]]) -> list[float]:
    for q in orthogonal_basis:
        slope = dot(q, target) / dot(q, q)
        target = [t - slope * entry for t, entry in zip(target, q)]
    return target


def correlation_matrix(X: Any) -> list[list[float]]:
    columns = centred_columns(X)
    return [[dot(u, v) / math.sqrt(dot(u, u) * dot(v, v)) for v in columns] for u in columns]


def vif(X: Any) -> Iterator[float]:
    columns = centred_columns(X)
    for j, target in enumerate(columns):
        basis: list[list[float]] = []
        for other in columns[:j] + columns[j + 1 :]:
            basis.append(residual(other, basis))
        left = residual(target, basis)
        yield dot(target, target) / dot(left, left)


def condition_number(X: Any) -> float:
    eigenvalues = np.linalg.eigvalsh(correlation_matrix(X))
    return math.sqrt(max(eigenvalues) / min(eigenvalues))


def coefficient_variances(X: Any, sigma2: float) -> tuple[float, ...]:
    values, vectors = np.linalg.eigh(correlation_matrix(X))
    variances = []
    for row in vectors:
        total = 0.0
        for entry, value in zip(row, values):
            total += entry**2 / value
        variances.append(sigma2 / (len(X) - 1) * total)
    return tuple(variances)

"""Plain Python loops, with Gram-Schmidt fits and recursion, returning tuples and generators."""

import math
from collections.abc import Iterable, Iterator
from typing import Any


def squared_distance(u: Iterable[float], v: Iterable[float]) -> float:
    total = 0.0
    for a, b in zip(u, v):
        total += (a - b) ** 2
    return total


def adjusted_r_squared(y: Any, y_hat: Any, p: int) -> float:
    n = len(y)
    r_squared = 1 - squared_distance(y, y_hat) / squared_distance(y, [sum(y) / n] * n)
    return r_squared - (1 - r_squared) * p / (n - p - 1)


def information_criteria(y: Any, y_hat: Any, p: int, sigma2: float) -> Iterator[float]:
    n, rss = len(y), squared_distance(y, y_hat)
    yield rss / n + 2 * p * sigma2 / n
    for price in (2, math.log(n)):
        yield n * (math.log(rss) - math.log(n)) + price * (p + 1)


def residual(target: list[float], orthogonal_basis: list[list[float]]) -> list[float]:
    for q in orthogonal_basis:
        slope = sum(a * t for a, t in zip(q, target)) / sum(a * a for a in q)
        target = [t - slope * a for a, t in zip(q, target)]
    return target


def rss_of(X: Any, y: Any, columns: Iterable[int]) -> float:
    basis = [[1.0] * len(y)]
    for j in columns:
        basis.append(residual([float(row[j]) for row in X], basis))
    return sum(e * e for e in residual([float(value) for value in y], basis))


def subsets(start: int, stop: int, size: int) -> Iterator[tuple[int, ...]]:
    if size == 0:
        yield ()
        return
    for first in range(start, stop):
        for rest in subsets(first + 1, stop, size - 1):
            yield (first, *rest)


def best_subset(X: Any, y: Any, k: int) -> Any:
    best, lowest = None, math.inf
    for subset in subsets(0, len(X[0]), k):
        rss = rss_of(X, y, subset)
        if rss < lowest:
            best, lowest = subset, rss
    return best


def forward_selection(X: Any, y: Any, k: int) -> Iterator[int]:
    chosen: list[int] = []
    remaining = list(range(len(X[0])))
    while len(chosen) < k:
        scores = [rss_of(X, y, [*chosen, j]) for j in remaining]
        chosen.append(remaining.pop(scores.index(min(scores))))
        yield chosen[-1]


def backward_selection(X: Any, y: Any, k: int) -> tuple[int, ...]:
    kept = set(range(len(X[0])))
    for _ in range(len(kept) - k):
        kept.remove(min((rss_of(X, y, kept - {j}), j) for j in kept)[1])
    return tuple(sorted(kept))

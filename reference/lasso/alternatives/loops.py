"""Plain Python loops with the early stop, and a soft threshold that takes numbers only."""

from typing import Any


def soft_threshold(z: float, t: float) -> float:
    if z > t:
        return z - t
    if z < -t:
        return z + t
    return 0


def centre(values: Any) -> tuple[list[float], float]:
    mean = float(sum(values)) / len(values)
    return [float(value) - mean for value in values], mean


def coordinate_update(X: Any, y: Any, w: Any, j: int, lam: float) -> float:
    rho = norm = 0.0
    for i in range(len(y)):
        others = 0.0
        for k in range(len(w)):
            if k != j:
                others += X[i][k] * w[k]
        rho += X[i][j] * (y[i] - others)
        norm += X[i][j] ** 2
    return soft_threshold(rho, lam / 2) / norm


def lasso_coordinate_descent(
    X: Any, y: Any, lam: float, tol: float = 1e-10, max_sweeps: int = 10_000
) -> tuple[list[float], float]:
    return elastic_net(X, y, lam, 0.0, tol, max_sweeps)


def lambda_max(X: Any, y: Any) -> float:
    target, _ = centre(y)
    largest = 0.0
    for j in range(len(X[0])):
        column, _ = centre([row[j] for row in X])
        largest = max(largest, abs(sum(x * t for x, t in zip(column, target))))
    return 2 * largest


def elastic_net(
    X: Any, y: Any, lam1: float, lam2: float, tol: float = 1e-10, max_sweeps: int = 10_000
) -> tuple[list[float], float]:
    n, p = len(X), len(X[0])
    columns, means = zip(*(centre([row[j] for row in X]) for j in range(p)))
    residual, y_mean = centre(y)
    w = [0.0] * p
    for _ in range(max_sweeps):
        largest_move = 0.0
        for j, column in enumerate(columns):
            rho = norm = 0.0
            for i in range(n):
                rho += column[i] * (residual[i] + column[i] * w[j])
                norm += column[i] ** 2
            new = soft_threshold(rho, lam1 / 2) / (norm + lam2)
            for i in range(n):
                residual[i] -= column[i] * (new - w[j])
            largest_move = max(largest_move, abs(new - w[j]))
            w[j] = new
        if largest_move <= tol:
            break
    return w, y_mean - sum(mean * weight for mean, weight in zip(means, w))

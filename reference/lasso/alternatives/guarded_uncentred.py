"""A class that refits the intercept each sweep, uncentred: guards, random start and order."""

from typing import Any

import numpy as np
import pandas as pd

EPSILON = 1e-8
SEED = 7
PRINT_EVERY = 100


def soft_threshold(z: Any, t: float) -> Any:
    return np.sign(z) * np.maximum(np.abs(z) - t, 0)


def coordinate_update(X: Any, y: Any, w: Any, j: int, lam: float, lam2: float = 0.0) -> Any:
    column = X[:, j]
    rho = column @ (y - X @ w + column * w[j])
    return soft_threshold(rho, lam / 2) / (column @ column + lam2 + EPSILON)


class CoordinateDescent:
    def __init__(self, lam1: float, lam2: float) -> None:
        self.lam1 = lam1
        self.lam2 = lam2
        self.rng = np.random.default_rng(SEED)

    def fit(self, X: Any, y: Any, tol: float, max_sweeps: int) -> tuple[Any, float]:
        w = self.rng.normal(size=X.shape[1])
        b = self.rng.normal()
        for sweep in range(max_sweeps):
            before = np.append(w, b)
            for j in self.rng.permutation(len(w)):
                w[j] = coordinate_update(X, y - b, w, j, self.lam1, self.lam2)
            b = np.mean(y - X @ w)
            move = np.abs(np.append(w, b) - before).max()
            if sweep % PRINT_EVERY == 0:
                print(f"Sweep {sweep}: largest move {move:.3g}")
            if move <= tol:
                break
        return pd.Series(w).add_prefix("x"), b


def lasso_coordinate_descent(
    X: Any, y: Any, lam: float, tol: float = 1e-10, max_sweeps: int = 10_000
) -> tuple[Any, float]:
    return CoordinateDescent(lam, 0.0).fit(X, y, tol, max_sweeps)


def lambda_max(X: Any, y: Any) -> float:
    return 2 * np.linalg.norm(X.T @ (y - y.mean()), ord=np.inf)


def elastic_net(
    X: Any, y: Any, lam1: float, lam2: float, tol: float = 1e-10, max_sweeps: int = 10_000
) -> tuple[Any, float]:
    return CoordinateDescent(lam1, lam2).fit(X, y, tol, max_sweeps)

"""Ridge with the leave-one-out shortcut, and the other answers in plain loops."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd


def clean(raw: pd.DataFrame) -> pd.DataFrame:
    rows: dict[str, Any] = {}
    for row in raw.to_dict("records"):
        row["farm"] = row["farm"].lower().strip()
        row["nitrogen"] = float(row["nitrogen"].split()[0])
        rows.setdefault(row["sample"], row)
    return pd.DataFrame([row for row in rows.values() if row["protein"] > 0])


wheat = clean(pd.read_csv("data/wheat.csv")).set_index("sample")
for farm in ("west", "south", "north"):
    wheat.insert(0, f"farm_{farm}", wheat["farm"] == farm)
del wheat["farm"]


class TunedModel:
    w: Any = None

    def fit(self, X: np.ndarray, y: np.ndarray) -> "TunedModel":
        if X.shape[0] != y.shape[0] or not np.isfinite(X).all():
            raise ValueError("bad data")
        self.mean, self.sd, self.b = X.mean(0), X.std(0) + 1e-8, y.mean()
        U, s, Vt = np.linalg.svd((X - self.mean) / self.sd, full_matrices=False)
        self.cv_error_ = np.inf
        for lam in np.logspace(-3, 3, 25):
            hat = (U * s**2 / (s**2 + lam)) @ U.T + 1 / len(y)
            error = np.mean(((y - hat @ y) / (1 - np.diag(hat))) ** 2)
            if error < self.cv_error_:
                self.cv_error_, self.w = error, Vt.T @ (s / (s**2 + lam) * (U.T @ y))
        return self

    def predict(self, X: np.ndarray) -> Any:
        if self.w is None:
            raise ValueError("not fitted")
        return [self.b + (row - self.mean) / self.sd @ self.w for row in X]


def plot_predictions(y: np.ndarray, y_hat: np.ndarray) -> Any:
    plt.plot(y, y_hat, "o")
    plt.axline((12, 12), slope=1)
    plt.xlabel("Measured")
    plt.ylabel("Predicted")
    plt.show()


def bootstrap_weight(X: np.ndarray, y: np.ndarray, j: int, lam: float, count: int, rng: Any) -> Any:
    n, p = X.shape
    design, penalty = np.column_stack([X, np.ones(n)]), np.diag([lam] * p + [0])
    weights: list[float] = []
    while len(weights) < count:
        weighted = design.T * rng.multinomial(n, [1 / n] * n)
        weights.append((np.linalg.inv(weighted @ design + penalty) @ weighted @ y)[j])
    return weights

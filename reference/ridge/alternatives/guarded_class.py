"""A model class, with the pseudo-inverse of the penalized XᵀX, guards, dicts and Series."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

EPSILON = 1e-8


@dataclass
class RidgeModel:
    w: Any
    b: float
    lam: float

    def errors(self, X: Any, y: Any) -> Any:
        return X @ self.w + self.b - y

    def cost(self, X: Any, y: Any) -> float:
        penalty = self.lam * np.sum(self.w**2)
        return (np.sum(self.errors(X, y) ** 2) + penalty) / (2 * len(y) + EPSILON)

    def step(self, X: Any, y: Any, alpha: float) -> None:
        e = self.errors(X, y)
        self.w = self.w - alpha * (X.T @ e + self.lam * self.w) / len(y)
        self.b = self.b - alpha * e.mean()

    def parameters(self) -> dict[str, Any]:
        return {"w": pd.Series(self.w).add_prefix("x"), "b": self.b}


def ridge_closed_form(X: Any, y: Any, lam: float) -> dict[str, Any]:
    centred = X - X.mean(axis=0)
    gram = centred.T @ centred + (lam + EPSILON) * np.eye(X.shape[1])
    w = np.linalg.pinv(gram) @ (centred.T @ (y - y.mean()))
    return RidgeModel(w, y.mean() - X.mean(axis=0) @ w, lam).parameters()


def shrinkage_factors(X: Any, lam: float) -> Any:
    d = np.linalg.svd(X - X.mean(axis=0), compute_uv=False) ** 2
    return pd.Series(d / (d + lam + EPSILON), index=range(1, len(d) + 1))


def ridge_cost(X: Any, y: Any, w: Any, b: float, lam: float) -> float:
    return RidgeModel(w, b, lam).cost(X, y)


def ridge_gradient_step(
    X: Any, y: Any, w: Any, b: float, alpha: float, lam: float
) -> dict[str, Any]:
    model = RidgeModel(w, b, lam)
    model.step(X, y, alpha)
    return model.parameters()


def ridge_gradient_descent(
    X: Any, y: Any, alpha: float, lam: float, n_steps: int
) -> dict[str, Any]:
    model = RidgeModel(np.zeros(X.shape[1]), 0, lam)
    for _ in range(n_steps):
        model.step(X, y, alpha)
    return model.parameters()

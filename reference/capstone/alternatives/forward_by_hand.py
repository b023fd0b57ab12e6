"""Forward selection of up to 10 columns, which is made afresh in each fold."""

from typing import Any

import numpy as np


def path(Z: np.ndarray, y: np.ndarray) -> Any:
    left, chosen = Z, []
    for _ in range(10):
        gains = (left.T @ y) ** 2 / ((left**2).sum(axis=0) + 1e-9)
        chosen.append(gains.argmax())
        entered = left[:, chosen[-1]]
        left = left - np.outer(entered, entered @ left) / (entered @ entered)
        w = np.zeros(Z.shape[1])
        w[chosen] = np.linalg.lstsq(Z[:, chosen], y)[0]
        yield w


class TunedModel:
    def fit(self, X: np.ndarray, y: np.ndarray) -> "TunedModel":
        if len(X) != len(y) or np.isnan(X).any():
            raise ValueError("X and y must match, and be complete")
        folds = np.arange(len(y)) % 5
        errors: Any = 0
        for fold in range(5):
            held = folds == fold
            W, b = self._fits(X[~held], y[~held])
            errors += ((X[held] @ W + b - y[held, None]) ** 2).sum(axis=0) / len(y)
        best = errors.argmin()
        W, b = self._fits(X, y)
        self.w, self.b, self.cv_error_ = W[:, best], b[best], errors[best]
        return self

    def _fits(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        mean, sd = X.mean(axis=0), X.std(axis=0, ddof=1)
        W = np.column_stack(list(path((X - mean) / sd, y - y.mean()))) / sd[:, None]
        return W, y.mean() - mean @ W

    def predict(self, X: np.ndarray) -> Any:
        if not hasattr(self, "w"):
            raise ValueError("fit first")
        return X @ self.w + self.b

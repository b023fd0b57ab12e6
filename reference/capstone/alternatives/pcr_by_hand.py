"""Principal components regression, with up to 20 components."""

from typing import Any

import numpy as np


def path(Z: np.ndarray, y: np.ndarray) -> Any:
    U, s, Vt = np.linalg.svd(Z, full_matrices=False)
    for k in range(1, 21):
        yield Vt[:k].T @ (U[:, :k].T @ y / s[:k])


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

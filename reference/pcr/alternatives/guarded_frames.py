"""DataFrames and Series, with the SVD, QR, seeded random signs and guarded denominators."""

from typing import Any

import numpy as np
import pandas as pd

EPSILON = 1e-8
SEED = 3


class Components:
    def __init__(self, X: Any, k: int) -> None:
        frame = pd.DataFrame(X).add_prefix("x")
        self.mean = frame.mean()
        self.sd = frame.std() + EPSILON
        Z = (frame - self.mean) / self.sd
        _, singular_values, Vt = np.linalg.svd(Z, full_matrices=False)
        V = Vt[:k].T * np.random.default_rng(SEED).choice([-1, 1], size=k)
        V = V / (np.linalg.norm(V, axis=0) + EPSILON)
        names = [f"PC{number}" for number in range(1, k + 1)]
        self.directions = pd.DataFrame(V, index=frame.columns, columns=names)
        self.variances = pd.Series(singular_values[:k] ** 2 / (len(Z) - 1), index=names)
        self.scores = Z @ self.directions


def pca(X: Any, k: int) -> dict[str, Any]:
    components = Components(X, k)
    return {"directions": components.directions, "variances": components.variances}


def explained_variance(X: Any) -> Any:
    variances = Components(X, X.shape[1]).variances
    return (variances.cumsum() / (variances.sum() + EPSILON)).to_frame("cumulative share")


def pcr(X: Any, y: Any, k: int) -> tuple[Any, float]:
    components = Components(X, k)
    Q, R = np.linalg.qr(components.scores)
    slopes = np.linalg.solve(R, Q.T @ (y - y.mean()))
    w = components.directions.dot(slopes) / components.sd
    return w, y.mean() - (components.mean * w).sum()

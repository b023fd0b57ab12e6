"""NIPALS that deflates y too, on np.matrix columns, with an explicit inverse and prints."""

from typing import Any

import numpy as np


def column(values: Any) -> Any:
    return np.matrix(values).reshape(-1, 1)


def pls_direction(X: Any, y: Any) -> Any:
    covariances = np.matrix(X).T * column(y)
    return covariances / np.linalg.norm(covariances)


def deflate(X: Any, z: Any) -> Any:
    M, t = np.matrix(X), column(z)
    return M - t * (t.T * t).I * (t.T * M)


def pls(X: Any, y: Any, k: int) -> tuple[Any, Any]:
    M = np.matrix(X)
    mean, sd = M.mean(axis=0), M.std(axis=0, ddof=1)
    E: Any = (M - mean) / sd
    f = column(y) - y.mean()
    directions, loadings, slopes = [], [], []
    for component in range(k):
        direction = pls_direction(E, f)
        t = E * direction
        directions.append(direction)
        loadings.append(E.T * t / (t.T * t))
        slopes.append(f.T * t / (t.T * t))
        E, f = deflate(E, t), deflate(f, t)
        print(f"Component {component + 1}: RSS {(f.T * f).item():.6g}")
    W, P, q = np.hstack(directions), np.hstack(loadings), np.vstack(slopes)
    w = W @ np.linalg.inv(P.T @ W) @ q / sd.T
    return w, y.mean() - mean @ w

"""DataFrames, Series and a dict, with least squares on the directions' span and guards."""

from typing import Any

import numpy as np
import pandas as pd

EPSILON = 1e-8


def pls_direction(X: Any, y: Any) -> Any:
    covariances = pd.DataFrame(X).T.dot(np.asarray(y))
    return covariances / (np.linalg.norm(covariances) + EPSILON)


def deflate(X: Any, z: Any) -> pd.DataFrame:
    frame, score = pd.DataFrame(X), np.asarray(z)
    slopes = frame.T.dot(score) / (score @ score + EPSILON)
    return frame - np.outer(score, slopes)


def pls(X: Any, y: Any, k: int) -> dict[str, Any]:
    frame = pd.DataFrame(X).add_prefix("x")
    mean, sd = frame.mean(), frame.std() + EPSILON
    Z = (frame - mean) / sd
    target = y - y.mean()
    directions = pd.DataFrame(index=frame.columns)
    remaining = Z
    for component in range(k):
        directions[component] = pls_direction(remaining, target)
        remaining = deflate(remaining, remaining @ directions[component])
    # Z times the directions spans the same space as the scores, so the fit is the same.
    slopes = np.linalg.lstsq(Z @ directions, target, rcond=None)[0]
    w = directions.dot(slopes) / sd
    return {"w": w, "b": y.mean() - (mean * w).sum()}

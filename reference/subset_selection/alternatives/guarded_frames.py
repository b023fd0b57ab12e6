"""DataFrames, Series and a dict, with guards, pinv of the Gram matrix, and searches by criteria."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

EPSILON = 1e-8


def adjusted_r_squared(y: Any, y_hat: Any, p: int) -> float:
    frame = pd.DataFrame({"y": y, "error": y - y_hat})
    noise = frame["error"].pow(2).sum() / (len(frame) - p - 1 + EPSILON)
    return 1 - noise / (frame["y"].var() + EPSILON)


def information_criteria(y: Any, y_hat: Any, p: int, sigma2: float) -> dict[str, float]:
    n, mse = len(y), np.mean((y - y_hat) ** 2)
    misfit = n * np.log(mse + EPSILON)
    return {
        "cp": mse + 2 * p * sigma2 / n,
        "aic": misfit + 2 * (p + 1),
        "bic": misfit + np.log(n) * (p + 1),
    }


def fitted(frame: pd.DataFrame, y: Any) -> Any:
    design = np.column_stack([frame, np.ones(len(frame))])
    return design @ np.linalg.pinv(design.T @ design) @ design.T @ y


def best_subset(X: Any, y: Any, k: int) -> Any:
    frame = pd.DataFrame(X)
    frame = (frame - frame.mean()) / (frame.std() + EPSILON)
    subsets = [list(subset) for subset in combinations(frame.columns, k)]
    scores = pd.Series([adjusted_r_squared(y, fitted(frame[s], y), k) for s in subsets])
    return pd.Series(subsets[scores.argmax()])


def forward_selection(X: Any, y: Any, k: int) -> Any:
    frame = pd.DataFrame(X)
    chosen: list[Any] = []
    for size in range(1, k + 1):
        aic = {
            j: information_criteria(y, fitted(frame[[*chosen, j]], y), size, 1.0)["aic"]
            for j in frame.columns.difference(chosen)
        }
        chosen.append(pd.Series(aic).idxmin())
        print(f"Step {size}: column {chosen[-1]} enters")
    return pd.Series(chosen, index=range(1, k + 1), name="column")


def backward_selection(X: Any, y: Any, k: int) -> Any:
    frame = pd.DataFrame(X)
    while frame.shape[1] > k:
        errors = {j: np.mean((y - fitted(frame.drop(columns=[j]), y)) ** 2) for j in frame}
        frame = frame.drop(columns=[pd.Series(errors).idxmin()])
    return frame.columns

"""The least-squares fits that the subset selection lesson reads instead of computing."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from reference.least_squares.solution import normal_equations
from reference.pcr.saved_results import credit
from reference.subset_selection.solution import forward_selection

ROOT = Path(__file__).parents[2]


def _fit(X: np.ndarray, y: np.ndarray, columns: Sequence[int]) -> dict[str, float]:
    """The intercept, and a weight for every column: 0 for those left out."""
    w = np.zeros(X.shape[1])
    w[list(columns)], b = normal_equations(X[:, columns], y)
    return {"b": b, **{f"w{j}": weight for j, weight in enumerate(w)}}


def _every_subset(X: np.ndarray, y: np.ndarray) -> pd.DataFrame:
    p = X.shape[1]
    subsets = [subset for k in range(1, p + 1) for subset in combinations(range(p), k)]
    return pd.DataFrame([_fit(X, y, subset) for subset in subsets])


def _forward_path(X: np.ndarray, y: np.ndarray) -> pd.DataFrame:
    """The path is found on 40 customers. Its models are fitted to those, and to 100."""
    X = np.column_stack([X, np.random.default_rng(0).normal(size=(len(y), 52))])
    path = forward_selection(X[:40], y[:40], 30)
    models = [(rows, path[:k]) for rows in (40, 100) for k in range(1, len(path) + 1)]
    models.append((100, list(range(X.shape[1]))))
    return pd.DataFrame(
        {"rows": rows, "k": len(columns), **_fit(X[:rows], y[:rows], columns)}
        for rows, columns in models
    )


def tables() -> dict[str, pd.DataFrame]:
    X, y = credit()
    return {
        "subset_fits.csv": _every_subset(X[:, :8], y),
        "forward_fits.csv": _forward_path(X[:, :8], y),
    }


if __name__ == "__main__":
    for name, table in tables().items():
        table.to_csv(
            ROOT / "assignments/subset_selection/data" / name, index=False, float_format="%.10g"
        )

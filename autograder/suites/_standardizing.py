"""Inputs and guards for the sets whose functions standardize X before anything else."""

import numpy as np
from hypothesis import strategies as st

from suites._inputs import Range, centred, generators, matrices, standardized

GUARD = 1e-8  # what a careful student adds to a denominator

# By number of rows: deviations from the mean whose standard deviation is a whole number.
_DEVIATIONS: dict[int, list[tuple[int, ...]]] = {
    3: [(-1, 0, 1), (-2, 0, 2), (-3, 0, 3)],
    5: [(-1, -1, 0, 1, 1), (-2, -2, 0, 2, 2), (-3, -1, 1, 1, 2), (-2, -1, -1, 1, 3)],
}


@st.composite
def round_matrices(draw: st.DrawFn, columns: Range = (2, 3)) -> np.ndarray:
    """Whole numbers with whole means and standard deviations, to standardize by hand."""
    rng = draw(generators)
    p = rng.integers(*columns, endpoint=True)
    n = rng.choice([rows for rows in _DEVIATIONS if rows > p])
    deviations = rng.permuted(rng.choice(_DEVIATIONS[n], p), axis=1).T
    return (deviations + rng.integers(1, 5, p)).astype(float)


@st.composite
def near_sums(draw: st.DrawFn, terms: int, vif: float) -> np.ndarray:
    """Independent columns, and among them a near sum of `terms` others, which has this VIF."""
    rng = draw(generators)
    free = rng.normal(size=(rng.integers(10, 18), max(terms, 2)))
    total = free[:, :terms].sum(axis=1)
    noise = np.linalg.qr(centred(np.column_stack([free, rng.normal(size=len(free))])))[0][:, -1]
    X = np.column_stack([free, total + noise * np.linalg.norm(centred(total)) / np.sqrt(vif - 1)])
    X = (standardized(X) + rng.uniform(-1, 1, X.shape[1])) * rng.choice([5, 10, 20], X.shape[1])
    return rng.permutation(X, axis=1).round(3)


def designs(columns: Range) -> dict[str, st.SearchStrategy[np.ndarray]]:
    """Edges that tell apart the ways of not quite standardizing."""
    return {
        "centred columns": matrices(columns).map(centred),
        "standardized columns": matrices(columns).map(standardized),
        "columns in very different units": matrices(columns, units=(0.5, 300)),
        "columns far from zero": matrices(columns, offset=30),
    }


def in_other_units(X: np.ndarray) -> np.ndarray:
    return X * (2 + np.arange(X.shape[1])) + 3


def guard_effects(X: np.ndarray) -> np.ndarray:
    """By column: how far guards on its sd, its variance or an eigenvalue move a correlation."""
    return GUARD * (1 + 1 / X.std(axis=0, ddof=1)) ** 2

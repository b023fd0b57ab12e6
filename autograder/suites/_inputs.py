"""Strategies for regression data, shared by the suites.

Hypothesis chooses each input's shape and character. A generator that it seeds fills in the
numbers, because Hypothesis's own floats are mostly zeros and extremes, where no answer is unique.
"""

from collections.abc import Sequence

import numpy as np
from hypothesis import strategies as st

Range = tuple[int, int]

generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)


@st.composite
def matrices(
    draw: st.DrawFn,
    columns: Range = (2, 6),
    spare_rows: Range = (3, 14),
    correlations: Sequence[float] = (0.0, 0.5, -0.5, 0.8),
    units: Sequence[float] = (0.5, 1, 3, 10),
    offset: float = 2.0,
) -> np.ndarray:
    """An (n, p) matrix whose columns differ in mean and scale. n - p is in `spare_rows`."""
    p = draw(st.integers(*columns))
    n = p + draw(st.integers(*spare_rows))
    correlation = draw(st.sampled_from(correlations))
    rng = draw(generators)
    signs = np.sign(correlation) ** np.arange(p)
    shared = np.sqrt(abs(correlation)) * signs * rng.normal(size=(n, 1))
    noise = np.sqrt(1 - abs(correlation)) * rng.normal(size=(n, p))
    X = (shared + noise + rng.uniform(-offset, offset, p)) * rng.choice(units, p)
    return X.round(3)


# For a question's `inputs`. With fewer columns, an answer written for two or three of them would
# be right on most draws, the small ones included, and earn part marks.
SEVERAL_COLUMNS = matrices(columns=(4, 6), spare_rows=(3, 7))


@st.composite
def small_matrices(
    draw: st.DrawFn, columns: Range = (1, 2), spare_rows: Range = (2, 3)
) -> np.ndarray:
    """A few small whole numbers, to work by hand."""
    p = draw(st.integers(*columns))
    n = p + draw(st.integers(*spare_rows))
    return draw(generators).integers(-2, 6, size=(n, p)).astype(float)


@st.composite
def with_response(
    draw: st.DrawFn, designs: st.SearchStrategy[np.ndarray], scale: float = 1.0
) -> tuple[np.ndarray, np.ndarray]:
    """(X, y), where y is linear in X, with an intercept and noise. Whole X gets whole y."""
    X, rng = draw(designs), draw(generators)
    if np.all(X.round() == X):
        return X, scale * rng.integers(-3, 10, len(X)).astype(float)
    signal = (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-9) @ rng.normal(0, 2, X.shape[1])
    return X, scale * (signal + rng.uniform(-8, 8) + rng.normal(size=len(X))).round(3)


def centred(X: np.ndarray) -> np.ndarray:
    return X - X.mean(axis=0)


def standardized(X: np.ndarray) -> np.ndarray:
    return centred(X) / X.std(axis=0, ddof=1)

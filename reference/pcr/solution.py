"""Principal components, and regression on them."""

import numpy as np


def _standardized(X: np.ndarray) -> np.ndarray:
    return (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)


def pca(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Find the first k principal components of the standardized X.

    X is (n, p), in its own units: to standardize, centre each column and divide it by its
    standard deviation. Standard deviations and variances divide by n - 1.
    p ≥ 2 and may exceed n, and 1 ≤ k ≤ min(n - 2, p).

    Return (directions, variances), largest variance first. directions is (p, k): each column
    is a unit vector, of either sign. variances is (k,): the variance of each one's scores.
    Leave X unchanged, and do not round.
    """
    _, singular_values, rows = np.linalg.svd(_standardized(X), full_matrices=False)
    variances = singular_values**2 / (len(X) - 1)
    return rows[:k].T, variances[:k]


def explained_variance(X: np.ndarray) -> np.ndarray:
    """Give the share of the standardized X's variance in its first 1, 2, …, p components.

    X is (n, p), in its own units, with n > p ≥ 2. Components come largest variance first.

    Return a (p,) array of cumulative shares, between 0 and 1.
    Leave X unchanged, and do not round.
    """
    squares = np.linalg.svdvals(_standardized(X)) ** 2
    return np.cumsum(squares) / squares.sum()


def pcr(X: np.ndarray, y: np.ndarray, k: int) -> tuple[np.ndarray, float]:
    """Regress y, with an intercept, on the first k principal component scores of X.

    X is (n, p), in its own units; the components are those of the standardized X, as in pca.
    y is (n,). p ≥ 2 and may exceed n, and 1 ≤ k ≤ min(n - 2, p).

    Return (w, b) in X's original units, so that Xw + b gives the fitted values.
    w is (p,), and w·sd is a combination of the k directions. b is a number.
    Leave the arguments unchanged, and do not round.
    """
    directions, _ = pca(X, k)
    scores = _standardized(X) @ directions
    # The scores are centred and orthogonal, so each slope is a regression of its own.
    slopes = scores.T @ y / np.sum(scores**2, axis=0)
    w = directions @ slopes / X.std(axis=0, ddof=1)
    return w, float(y.mean() - X.mean(axis=0) @ w)

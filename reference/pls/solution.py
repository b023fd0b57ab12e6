"""Partial least squares: components chosen with the response in view."""

import numpy as np


def pls_direction(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Find the unit vector φ that maximizes the covariance of Xφ with y.

    X is (n, p) and y is (n,). Both arrive centred. Do not rescale them.

    Return φ, (p,). Its sign matters: the covariance must be positive.
    Leave the arguments unchanged, and do not round.
    """
    covariances = X.T @ y
    return covariances / np.linalg.norm(covariances)


def deflate(X: np.ndarray, z: np.ndarray) -> np.ndarray:
    """Replace each column of X by its residual after regression on z, with no intercept.

    X is (n, p) and z is (n,). z has any nonzero length, and neither need be centred.

    Return a new (n, p) array.
    Leave the arguments unchanged, and do not round.
    """
    slopes = X.T @ z / (z @ z)
    return X - np.outer(z, slopes)


def pls(X: np.ndarray, y: np.ndarray, k: int) -> tuple[np.ndarray, float]:
    """Regress y, with an intercept, on the first k partial least squares scores of X.

    X is (n, p), in its own units, and y is (n,). p may be 1, or exceed n, and
    1 ≤ k ≤ min(n - 2, p). Standardize X and centre y. Then, k times: find the direction of
    what is left of X, take its score, and deflate what is left by that score.

    Return (w, b) in X's original units, so that Xw + b gives the fitted values.
    w is (p,), and w·sd is a combination of the k directions. b is a number.
    Leave the arguments unchanged, and do not round.
    """
    x_mean, sd = X.mean(axis=0), X.std(axis=0, ddof=1)
    Z = (X - x_mean) / sd
    centred_y = y - y.mean()

    left = Z
    directions = np.zeros((X.shape[1], k))
    for component in range(k):
        direction = pls_direction(left, centred_y)
        left = deflate(left, left @ direction)
        directions[:, component] = direction

    # Z @ directions spans the same space as the scores, so it gives the same fit,
    # and its slopes lead straight back to the columns of Z.
    slopes = np.linalg.lstsq(Z @ directions, centred_y)[0]
    w = directions @ slopes / sd
    return w, float(y.mean() - x_mean @ w)

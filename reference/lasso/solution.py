"""The lasso and the elastic net, by coordinate descent."""

import numpy as np


def soft_threshold(z: float, t: float) -> float:
    """Move the number z towards zero by t, stopping at zero.

    z and t are numbers, never arrays, and t ≥ 0.

    Return a number, exactly zero when |z| ≤ t. Do not round.
    """
    if z > t:
        return z - t
    if z < -t:
        return z + t
    return 0.0


def coordinate_update(X: np.ndarray, y: np.ndarray, w: np.ndarray, j: int, lam: float) -> float:
    """Find the w_j that minimizes ‖y - Xw‖² + lam·‖w‖₁ while the other weights stay fixed.

    X is (n, p), y is (n,), w is (p,), and j counts from 0. There is no intercept, so do not
    centre anything. The columns of X may have any nonzero length.

    Return the new w_j alone, a number, exactly zero when the weight is dropped.
    Leave the arguments unchanged, w included, and do not round.
    """
    column = X[:, j]
    left_for_column = y - X @ w + column * w[j]
    return float(soft_threshold(column @ left_for_column, lam / 2) / (column @ column))


def lasso_coordinate_descent(
    X: np.ndarray, y: np.ndarray, lam: float, tol: float = 1e-10, max_sweeps: int = 10_000
) -> tuple[np.ndarray, float]:
    """Find the weights w and intercept b that minimize ‖y - Xw - b‖² + lam·‖w‖₁.

    X is (n, p), with no column of ones, and need not be centred. Do not rescale it.
    y is (n,). The intercept is not penalized. p may exceed n when lam > 0.

    A sweep updates every weight once, in any order, from any start. Stop when nothing moved
    by more than tol in a sweep, or after max_sweeps. Keep the defaults of those two.

    Return (w, b): w is (p,), with dropped weights exactly zero, and b is a number.
    Leave the arguments unchanged, and do not round.
    """
    x_mean, y_mean = X.mean(axis=0), y.mean()
    X, y = X - x_mean, y - y_mean  # centring keeps the intercept out of the penalty
    w = np.zeros(X.shape[1])
    for _ in range(max_sweeps):
        before = w.copy()
        for j in range(len(w)):
            w[j] = coordinate_update(X, y, w, j, lam)
        if np.abs(w - before).max() <= tol:
            break
    return w, float(y_mean - x_mean @ w)


def lambda_max(X: np.ndarray, y: np.ndarray) -> float:
    """Find the smallest lam at which the lasso has no nonzero weight.

    The lasso minimizes ‖y - Xw - b‖² + lam·‖w‖₁, with an intercept b that is not penalized.
    X is (n, p) and y is (n,). Neither need be centred. Do not rescale them.

    Return a number.
    Leave the arguments unchanged, and do not round.
    """
    residuals = y - y.mean()  # with no weights, the fit is the mean
    return float(2 * np.abs(X.T @ residuals).max())


def elastic_net(
    X: np.ndarray,
    y: np.ndarray,
    lam1: float,
    lam2: float,
    tol: float = 1e-10,
    max_sweeps: int = 10_000,
) -> tuple[np.ndarray, float]:
    """Find the w and b that minimize ‖y - Xw - b‖² + lam1·‖w‖₁ + lam2·‖w‖².

    X is (n, p), with no column of ones, and need not be centred. Do not rescale it.
    y is (n,). The intercept is not penalized. Either penalty may be 0, and p may exceed n.

    A sweep updates every weight once, in any order, from any start. Stop when nothing moved
    by more than tol in a sweep, or after max_sweeps. Keep the defaults of those two.

    Return (w, b): w is (p,), with dropped weights exactly zero, and b is a number.
    Leave the arguments unchanged, and do not round.
    """
    x_mean, y_mean = X.mean(axis=0), y.mean()
    X, y = X - x_mean, y - y_mean
    w = np.zeros(X.shape[1])
    for _ in range(max_sweeps):
        before = w.copy()
        for j, column in enumerate(X.T):
            left_for_column = y - X @ w + column * w[j]
            w[j] = soft_threshold(column @ left_for_column, lam1 / 2) / (column @ column + lam2)
        if np.abs(w - before).max() <= tol:
            break
    return w, float(y_mean - x_mean @ w)

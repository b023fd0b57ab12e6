"""Ridge regression: in closed form, and by gradient descent."""

import numpy as np


def ridge_closed_form(X: np.ndarray, y: np.ndarray, lam: float) -> tuple[np.ndarray, float]:
    """Find the weights w and intercept b that minimize ‖y - Xw - b‖² + lam·‖w‖².

    X is (n, p), with no column of ones, and need not be centred. Do not rescale it.
    y is (n,). The intercept is not penalized. p may exceed n when lam > 0;
    lam is 0 only when [1 X] has full column rank.

    Return (w, b): w is (p,) and b is a number.
    Leave the arguments unchanged, and do not round.
    """
    x_mean = X.mean(axis=0)
    centred = X - x_mean  # centring keeps the intercept out of the penalty
    penalty = lam * np.eye(X.shape[1])
    w = np.linalg.solve(centred.T @ centred + penalty, centred.T @ y)
    return w, float(y.mean() - x_mean @ w)


def shrinkage_factors(X: np.ndarray, lam: float) -> np.ndarray:
    """Give d/(d + lam) for each eigenvalue d of XᵀX, once X's columns are centred.

    X is (n, p), with n > p, and arrives uncentred. Do not rescale it. lam ≥ 0.

    Return a (p,) array, largest first.
    Leave X unchanged, and do not round.
    """
    centred = X - X.mean(axis=0)
    eigenvalues = np.linalg.eigvalsh(centred.T @ centred)[::-1]  # eigvalsh puts the least first
    return eigenvalues / (eigenvalues + lam)


def ridge_cost(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, lam: float) -> float:
    """Give the cost (‖y - Xw - b‖² + lam·‖w‖²)/(2m), where m is the number of rows.

    X is (m, p), y is (m,), w is (p,) and b is a number. The intercept is not penalized.

    Return a number.
    Leave the arguments unchanged, and do not round.
    """
    errors = X @ w + b - y
    return float((errors @ errors + lam * (w @ w)) / (2 * len(X)))


def ridge_gradient_step(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, alpha: float, lam: float
) -> tuple[np.ndarray, float]:
    """Take one step of size alpha down the gradient of ridge_cost.

    X is (m, p), y is (m,), w is (p,) and b is a number. With the errors e = Xw + b - y,
    both updates start from the given w and b:

        w becomes w·(1 - alpha·lam/m) - (alpha/m)·Xᵀe
        b becomes b - alpha·mean(e)

    Return the next (w, b): w is (p,) and b is a number.
    Leave the arguments unchanged, w included, and do not round.
    """
    m = len(X)
    errors = X @ w + b - y
    next_w = w * (1 - alpha * lam / m) - alpha / m * (X.T @ errors)
    next_b = b - alpha * errors.mean()
    return next_w, float(next_b)


def ridge_gradient_descent(
    X: np.ndarray, y: np.ndarray, alpha: float, lam: float, n_steps: int
) -> tuple[np.ndarray, float]:
    """Start from w = 0 and b = 0, and take exactly n_steps steps of ridge_gradient_step.

    X is (m, p) and y is (m,). Use them as they are: do not centre or rescale them.
    Do not stop early. n_steps may be 0.

    Return the last (w, b): w is (p,) and b is a number.
    Leave the arguments unchanged, and do not round.
    """
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(n_steps):
        w, b = ridge_gradient_step(X, y, w, b, alpha, lam)
    return w, b

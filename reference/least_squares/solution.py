"""Least squares: the fit, its predictions and how far to trust them."""

import numpy as np


def standardize(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Centre each column of X and divide it by its standard deviation.

    X is (n, p), with no constant column. The standard deviation divides by n - 1.

    Return (Z, mean, sd): Z is (n, p); mean and sd are (p,).
    Leave X unchanged, and do not round.
    """
    mean = X.mean(axis=0)
    sd = X.std(axis=0, ddof=1)
    return (X - mean) / sd, mean, sd


def normal_equations(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Find the weights w and intercept b that minimize RSS = ‖y - Xw - b‖².

    X is (n, p), with no column of ones, and [1 X] has full column rank. y is (n,).

    Return (w, b): w is (p,) and b is a number.
    Leave the arguments unchanged, and do not round.
    """
    design = np.column_stack([np.ones(len(X)), X])
    coefficients = np.linalg.solve(design.T @ design, design.T @ y)
    return coefficients[1:], float(coefficients[0])


def predict(X: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """Give the fitted value of each row of X under the weights w and intercept b.

    X is (n, p), with no column of ones. w is (p,) and b is a number.

    Return the fitted values, (n,).
    Leave the arguments unchanged, and do not round.
    """
    return X @ w + b


def r_squared(y: np.ndarray, y_hat: np.ndarray) -> float:
    """Measure the predictions y_hat by R² = 1 - RSS/TSS.

    y and y_hat are (n,), and y is not constant. RSS is the sum of squares of y about
    y_hat, and TSS about its own mean. y_hat may be any predictions, so R² can be negative.

    Return a number.
    Leave the arguments unchanged, and do not round.
    """
    rss = np.sum((y - y_hat) ** 2)
    tss = np.sum((y - y.mean()) ** 2)
    return float(1 - rss / tss)


def standard_errors(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Give the standard errors of the least-squares weights and intercept.

    X is (n, p), with no column of ones and n > p + 1. y is (n,). With A = [1 X], which has
    full column rank, the coefficients have covariance σ²·(AᵀA)⁻¹, where σ² = RSS/(n - p - 1).

    Return (se_w, se_b): se_w is (p,) and se_b is a number.
    Leave the arguments unchanged, and do not round.
    """
    n, p = X.shape
    w, b = normal_equations(X, y)
    residuals = y - predict(X, w, b)
    sigma2 = residuals @ residuals / (n - p - 1)
    design = np.column_stack([np.ones(n), X])
    covariance = sigma2 * np.linalg.inv(design.T @ design)
    errors = np.sqrt(np.diag(covariance))
    return errors[1:], float(errors[0])

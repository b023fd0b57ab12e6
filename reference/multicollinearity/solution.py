"""Multicollinearity: how to see it, and what it does to the weights."""

import numpy as np


def _standardized(X: np.ndarray) -> np.ndarray:
    return (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)


def correlation_matrix(X: np.ndarray) -> np.ndarray:
    """Give the Pearson correlation of every pair of columns of X.

    X is (n, p), with p ≥ 2 and no constant column.

    Return a (p, p) array.
    Leave X unchanged, and do not round.
    """
    Z = _standardized(X)
    return Z.T @ Z / (len(X) - 1)


def vif(X: np.ndarray) -> np.ndarray:
    """Give each column's variance inflation factor, 1/(1 - R_j²).

    X is (n, p), with p ≥ 2 and no column of ones, and [1 X] has full column rank.
    R_j² is the R² of column j regressed on all the other columns, with an intercept.

    Return a (p,) array, in the order of the columns.
    Leave X unchanged, and do not round.
    """
    centred = X - X.mean(axis=0)  # centring every column stands in for the intercept
    factors = []
    for j, column in enumerate(centred.T):
        others = np.delete(centred, j, axis=1)
        weights = np.linalg.solve(others.T @ others, others.T @ column)
        residuals = column - others @ weights
        r_squared = 1 - (residuals @ residuals) / (column @ column)
        factors.append(1 / (1 - r_squared))
    return np.array(factors)


def condition_number(X: np.ndarray) -> float:
    """Divide the largest singular value of the standardized X by the smallest.

    X is (n, p), with p ≥ 2, and [1 X] has full column rank. It arrives in its own units:
    to standardize, centre each column and divide it by its standard deviation.

    Return a number.
    Leave X unchanged, and do not round.
    """
    singular_values = np.linalg.svdvals(_standardized(X))
    return float(singular_values.max() / singular_values.min())


def coefficient_variances(X: np.ndarray, sigma2: float) -> np.ndarray:
    """Give the variance of each least-squares weight on the standardized X.

    X is (n, p), in its own units, with p ≥ 2, and [1 X] has full column rank. sigma2 is the
    noise variance σ². Weight j has variance σ²/(n - 1) · Σ_l v_jl²/d_l, where d_l is an
    eigenvalue of X's correlation matrix, and v_jl is entry j of its unit eigenvector.

    Return a (p,) array, in the order of the columns.
    Leave X unchanged, and do not round.
    """
    eigenvalues, eigenvectors = np.linalg.eigh(correlation_matrix(X))
    return sigma2 / (len(X) - 1) * np.sum(eigenvectors**2 / eigenvalues, axis=1)

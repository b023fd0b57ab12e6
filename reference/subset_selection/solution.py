"""Subset selection: searching for a few good columns, and judging how many to keep."""

from itertools import combinations

import numpy as np


def _rss(X: np.ndarray, y: np.ndarray) -> float:
    """Give the RSS of the least-squares fit of y on X, with an intercept."""
    design = np.column_stack([np.ones(len(X)), X])
    coefficients = np.linalg.lstsq(design, y)[0]
    residuals = y - design @ coefficients
    return float(residuals @ residuals)


def adjusted_r_squared(y: np.ndarray, y_hat: np.ndarray, p: int) -> float:
    """Give the adjusted R², 1 - (RSS/(n - p - 1))/(TSS/(n - 1)).

    y and y_hat are (n,). y_hat holds the predictions of any model, so the result can be
    negative. p ≥ 0 counts that model's predictors, not its intercept, and n > p + 1.
    RSS sums the squares of y - y_hat, and TSS those of y minus its mean.

    Return a number.
    Leave the arguments unchanged, and do not round.
    """
    n = len(y)
    rss = np.sum((y - y_hat) ** 2)
    tss = np.sum((y - y.mean()) ** 2)
    return float(1 - (rss / (n - p - 1)) / (tss / (n - 1)))


def information_criteria(
    y: np.ndarray, y_hat: np.ndarray, p: int, sigma2: float
) -> tuple[float, float, float]:
    """Score a model by Cp, AIC and BIC.

    y and y_hat are (n,). y_hat holds the predictions of any model, and RSS > 0 sums the squares
    of y - y_hat. p ≥ 0 counts that model's predictors, not its intercept. sigma2 is an estimate
    of the noise variance σ². With ln the natural logarithm:

        Cp  = (RSS + 2·p·σ²)/n
        AIC = n·ln(RSS/n) + 2·(p + 1)
        BIC = n·ln(RSS/n) + ln(n)·(p + 1)

    Return (cp, aic, bic), three numbers.
    Leave the arguments unchanged, and do not round.
    """
    n = len(y)
    rss = np.sum((y - y_hat) ** 2)
    cp = (rss + 2 * p * sigma2) / n
    aic = n * np.log(rss / n) + 2 * (p + 1)
    bic = n * np.log(rss / n) + np.log(n) * (p + 1)
    return float(cp), float(aic), float(bic)


def best_subset(X: np.ndarray, y: np.ndarray, k: int) -> list[int]:
    """Find the k columns of X whose least-squares fit to y has the least RSS.

    X is (n, p), with p ≤ 8, n > p + 1 and no column of ones. y is (n,), and 1 ≤ k ≤ p.
    Every fit has an intercept, which does not count towards k. No two candidates tie.

    Return a list of k column indices, counted from 0, in ascending order.
    Leave the arguments unchanged.
    """
    subsets = combinations(range(X.shape[1]), k)  # each comes in ascending order
    return list(min(subsets, key=lambda subset: _rss(X[:, subset], y)))


def forward_selection(X: np.ndarray, y: np.ndarray, k: int) -> list[int]:
    """Start with no columns, and k times add the column that lowers the RSS most.

    X is (n, p), with no column of ones, and p may exceed n. y is (n,), 1 ≤ k ≤ p and k ≤ n - 2.
    Judge a candidate by a new least-squares fit of y on it and all the columns chosen so far.
    Every fit has an intercept, which does not count towards k. No two candidates tie.

    Return a list of k column indices, counted from 0, in the order in which they entered.
    Leave the arguments unchanged.
    """
    chosen: list[int] = []
    for _ in range(k):
        subsets = [[*chosen, added] for added in range(X.shape[1]) if added not in chosen]
        chosen = min(subsets, key=lambda subset: _rss(X[:, subset], y))
    return chosen


def backward_selection(X: np.ndarray, y: np.ndarray, k: int) -> list[int]:
    """Start with all columns, and drop the one whose loss raises the RSS least, until k are left.

    X is (n, p), with n > p + 1 and no column of ones. y is (n,), and 1 ≤ k ≤ p.
    Judge a candidate by a new least-squares fit of y on all the other columns still kept.
    Every fit has an intercept, which does not count towards k. No two candidates tie.

    Return a list of the k column indices that are left, counted from 0, in ascending order.
    Leave the arguments unchanged.
    """
    kept = list(range(X.shape[1]))
    while len(kept) > k:
        subsets = [[j for j in kept if j != dropped] for dropped in kept]
        kept = min(subsets, key=lambda subset: _rss(X[:, subset], y))
    return kept

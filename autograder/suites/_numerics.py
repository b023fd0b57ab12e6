"""Which inputs every honest method agrees on, and how far its answers may then stray."""

import numpy as np

from suites._extremes import relative

# Honest least squares errs by up to 100·eps·κ², and a guard such as `sd + 1e-8` by about 1e-7.
# Both stay far below this on the inputs that are kept; n for n - 1 errs by 1e-3 at least.
RELATIVE = 1e-5
LEAST_SD = 0.1  # keeps such a guard harmless
MOST_CONDITION = 1e3  # of [1 X] with unit-length columns
MOST_RAW_CONDITION = 1e6  # pinv(AᵀA) drops directions at about 3e7


def varies(values: np.ndarray, least: float = LEAST_SD) -> bool:
    """No column is constant, or nearly."""
    return len(values) > 1 and bool(np.all(values.std(axis=0, ddof=1) >= least))


def well_conditioned(X: np.ndarray, most: float = MOST_CONDITION) -> bool:
    """[1 X] has full column rank, by a margin that suits inv, solve, lstsq, QR and pinv alike."""
    if len(X) <= X.shape[1] or not varies(X):
        return False
    design = np.column_stack([np.ones(len(X)), X])
    unit = design / np.linalg.norm(design, axis=0)
    return bool(np.linalg.cond(unit) <= most and np.linalg.cond(design) <= MOST_RAW_CONDITION)


def eig_order(matrix: np.ndarray) -> np.ndarray:
    """Where `eig` puts the eigenvalues, from the largest down. It often sorts them by luck."""
    return np.argsort(-np.linalg.eigvals(matrix).real)


def eig_is_unsorted(matrix: np.ndarray) -> bool:
    return bool(np.any(np.diff(eig_order(matrix)) < 0))


def fit_allowance(
    fit: tuple[np.ndarray, float], X: np.ndarray, y: np.ndarray, *_: object
) -> tuple[np.ndarray, float]:
    """For (w, b): the weights are compared in standardized units, against the largest of them."""
    w, b = fit
    sd = X.std(axis=0, ddof=1)
    size = max(np.abs(w * sd).max(), 0.1 * y.std(ddof=1))  # the floor is for weights near zero
    share = relative(X, RELATIVE)
    allowed = share * size / sd
    # b = mean(y) - mean(X)·w, so it inherits the weights' error.
    return allowed, share * max(abs(b), size) + float(np.abs(X.mean(axis=0)) @ allowed)

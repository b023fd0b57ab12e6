"""Two fixed inputs on which a floor or a cap shows.

A guard such as `+ 1e-8` shows on them too, but by 2% at most, where a floor of 0.01 on an sd or
a cap of 0.9999 on R² changes the result by far more. So they alone get a wide allowance.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from suites._known import from_r

WIDE_ALLOWANCE = 0.04  # relative

_CARS = from_r("ols/mtcars")
_DISP, _DRAT, _WT, _QSEC = _CARS.X[:, [1, 3, 4, 5]].T

MPG = _CARS.y
TINY_COLUMN = np.column_stack([_DRAT, _WT / 200, _QSEC])  # an sd of 0.005
# Displacement in two units, one of them rounded: a VIF of about 200,000.
NEAR_COPY = np.column_stack([_DISP / 10, _QSEC, (_DISP / 90).round(2)])


def is_extreme(X: np.ndarray) -> bool:
    return np.array_equal(X, TINY_COLUMN) or np.array_equal(X, NEAR_COPY)


def or_extreme(valid: Callable[..., Any]) -> Callable[..., bool]:
    return lambda X, *rest: is_extreme(X) or valid(X, *rest)


def relative(X: np.ndarray, usual: float) -> float:
    """The relative allowance for a result on X."""
    return WIDE_ALLOWANCE if is_extreme(X) else usual

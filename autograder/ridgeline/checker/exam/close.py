"""What a property's code runs with."""

from typing import Any, SupportsFloat

import numpy as np
from numpy.typing import ArrayLike


def close(first: ArrayLike, second: ArrayLike, *, scale: SupportsFloat = 0.0) -> bool:
    """Whether two values agree, to 1e-4 of their largest entry or of `scale`.

    Give `scale`, the size of the terms that cancel, when comparing with zero.
    """
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    largest = max(np.abs(a).max(initial=0), np.abs(b).max(initial=0), float(scale))
    return bool(np.isfinite(largest) and np.all(np.abs(a - b) <= 1e-4 * largest + 1e-12))


def load_properties(source: str) -> dict[str, Any]:
    names: dict[str, Any] = {"close": close}
    exec(source, names)
    return names

"""Wrong versions of a function that are derived from the set's mistakes, as frozen data."""

from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True, eq=False)
class Variants:
    """There are hundreds, so each keeps only a sketch of its results on a sample of the cases."""

    sample: list[int]  # positions among the cases
    names: list[tuple[str, ...]]  # by variant: the one or two mistakes that it makes
    sketches: np.ndarray  # by variant, case and part; NaN where it gave no numbers
    outlines: np.ndarray  # by variant and case: a checksum of the result's shape
    # By probe, then by case and part: how far the right result moves.
    responses: dict[str, np.ndarray] = field(default_factory=dict)

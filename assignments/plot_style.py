"""The look that every lesson's plots share."""

from collections.abc import Sequence
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

# Okabe and Ito's palette, which stays distinct with each kind of colour blindness.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, BLACK, GREY = "#CC79A7", "#56B4E9", "#000000", "#777777"
COLOURS = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, BLACK)
DASHES = ("-", "--", ":")


def panels(count: int = 1, *, width: float = 6.0, height: float = 3.8) -> list[Axes]:
    """Start a figure with `count` panels side by side, each `width` inches wide."""
    _, grid = plt.subplots(
        1, count, figsize=(width * count, height), layout="constrained", squeeze=False
    )
    for axes in grid[0]:
        axes.set_prop_cycle(cycler(linestyle=DASHES) * cycler(color=COLOURS))
        axes.spines[["top", "right"]].set_visible(False)
    return list(grid[0])


def weight_paths(
    axes: Axes, positions: ArrayLike, fits: Sequence[ArrayLike], names: Sequence[str]
) -> None:
    """Draw a line for each predictor's weight, with one fit at each position on a log scale."""
    axes.axhline(0, color=GREY, linewidth=0.8)
    by_predictor = np.column_stack([np.ravel(fit) for fit in fits])
    for path, name, dashes in zip(by_predictor, names, cycle(DASHES)):
        axes.semilogx(positions, path, dashes, label=name)

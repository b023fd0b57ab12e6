"""The look that every lesson's plots share."""

import matplotlib.pyplot as plt
from cycler import cycler
from matplotlib.axes import Axes

# Okabe and Ito's palette, which stays distinct with each kind of colour blindness.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, BLACK, GREY = "#CC79A7", "#56B4E9", "#000000", "#777777"
COLOURS = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, BLACK)


def panels(count: int = 1, *, width: float = 6.0, height: float = 3.8) -> list[Axes]:
    """Start a figure with `count` panels side by side, each `width` inches wide."""
    _, grid = plt.subplots(
        1, count, figsize=(width * count, height), layout="constrained", squeeze=False
    )
    for axes in grid[0]:
        axes.set_prop_cycle(cycler(linestyle=["-", "--", ":"]) * cycler(color=COLOURS))
        axes.spines[["top", "right"]].set_visible(False)
    return list(grid[0])

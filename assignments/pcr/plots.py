"""The plots of the lesson on principal components regression."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from plot_style import BLUE, GREY, ORANGE, RED, panels

MARKERS = "os^D"


def _draw_cloud(axes: Axes, pair: pd.DataFrame) -> None:
    axes.scatter(pair.iloc[:, 0], pair.iloc[:, 1], color=GREY, s=18)
    across, up = (f"{name}, standardized" for name in pair.columns)
    axes.set(xlabel=across, ylabel=up, xlim=(-3, 3), ylim=(-3, 3), aspect="equal")


def cloud(pair: pd.DataFrame) -> None:
    """Plot two standardized columns against each other."""
    (axes,) = panels(width=4.2)
    _draw_cloud(axes, pair)
    axes.set_title("Each point is a car")
    plt.show()


def components(pair: pd.DataFrame, directions: ArrayLike, variances: ArrayLike) -> None:
    """Draw two directions over two standardized columns, and the scores beside them."""
    columns, turned = panels(2, width=4.2)
    _draw_cloud(columns, pair)
    directions = np.asarray(directions)
    for name, direction, variance, style, colour in zip(
        ("first", "second"), directions.T, np.ravel(variances), ("-", "--"), (BLUE, RED)
    ):
        ends = np.outer(direction, [-2, 2]) * np.sqrt(variance)
        columns.plot(*ends, linestyle=style, color=colour, linewidth=2, label=f"{name} component")
    columns.set_title("The directions")
    columns.legend(loc="upper left")
    turned.scatter(*(pair.to_numpy() @ directions).T, color=GREY, s=18)
    turned.set(xlabel="first score", ylabel="second score", title="The scores")
    turned.set(xlim=(-3.2, 3.2), ylim=(-3.2, 3.2), aspect="equal")
    plt.show()


def bars(table: pd.DataFrame, label: str) -> None:
    """Draw each column as a panel of bars, one for each predictor, on a common scale."""
    row = panels(table.shape[1], width=3.2, height=3.4)
    for axes, (title, values) in zip(row, table.items()):
        axes.barh(table.index, values, color=BLUE)
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.set(title=title, xlabel=label)
        axes.set_xlim(1.05 * min(0, table.min().min()), 1.05 * max(0, table.max().max()))
        axes.invert_yaxis()
    plt.show()


def explained(shares: Mapping[str, ArrayLike]) -> None:
    """Plot each table's cumulative share of variance."""
    (axes,) = panels()
    for (name, share), marker in zip(shares.items(), cycle(MARKERS)):
        axes.plot(np.arange(np.size(share)) + 1, np.ravel(share), marker=marker, label=name)
    axes.axhline(0.9, color=GREY, linestyle=":", label="90%")
    axes.set(xlabel="components kept", ylabel="share of the predictors' variance", ylim=(0, 1.04))
    axes.set_xticks(range(1, max(map(np.size, shares.values())) + 1))
    axes.set_title("Explained variance")
    axes.legend(loc="lower right")
    plt.show()


def weight_paths(weights: pd.DataFrame, named: Sequence[str]) -> None:
    """Plot each column against the number of components, picking out the named ones."""
    (axes,) = panels(width=7.5)
    others = axes.plot(weights.drop(columns=list(named)), "-", color=GREY, linewidth=0.7)
    for name, marker in zip(named, cycle(MARKERS)):
        axes.plot(weights[name], marker=marker, fillstyle="none", label=name)
    others[0].set_label("the others")
    axes.set(xlabel="components kept", ylabel="dollars per standard deviation")
    axes.set(xticks=weights.index, title="PCR's weights on Credit")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()


def error_by_components(errors: Sequence[float]) -> None:
    """Plot the held-out error with 1, 2, … components."""
    (axes,) = panels()
    counts = range(1, len(errors) + 1)
    axes.plot(counts, errors, marker="o")
    axes.set(xlabel="components kept", ylabel="held-out mean squared error", xticks=counts)
    axes.set(ylim=(0, 1.08 * max(errors)), title="PCR's cross-validated error on Credit")
    plt.show()


def factors(kept: pd.DataFrame) -> None:
    """Plot the share of each component's slope that each method keeps."""
    (axes,) = panels(width=7.5)
    counts = range(1, len(kept) + 1)
    for (name, values), marker, style in zip(kept.items(), MARKERS, ("--", ":", "-")):
        axes.plot(counts, values, marker=marker, linestyle=style, label=name)
    axes.set(xlabel="component, largest variance first", ylabel="share of the slope kept")
    axes.set(xticks=counts, title="PCR cuts, ridge shrinks")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()


def sheep(weighings: np.ndarray, feed: np.ndarray, errors: Mapping[str, float]) -> None:
    """Shade the two weighings by the response, and compare some fits' errors."""
    shaded, compared = panels(2, width=4.8)
    points = shaded.scatter(*weighings.T, c=feed, cmap="cividis", s=22)
    plt.colorbar(points, ax=shaded, label="feed eaten (kg)")
    shaded.set(xlabel="spring weight (kg)", ylabel="autumn weight (kg)", title="Simulated sheep")
    drawn = compared.bar(list(errors), list(errors.values()), color=ORANGE)
    compared.margins(y=0.1)
    compared.bar_label(drawn, fmt="%.0f")
    compared.set(ylabel="mean squared error", title="Predicting the feed")
    plt.show()

"""The plots of the multicollinearity lesson."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from plot_style import BLACK, BLUE, GREY, SKY, panels


def blow_up(entries: Mapping[str, float]) -> None:
    """Draw an entry of the inverse Gram matrix for each column added to the model."""
    (axes,) = panels(height=3.2)
    axes.plot(list(entries), list(entries.values()), "o")
    for position, entry in enumerate(entries.values()):
        axes.annotate(f"{entry:.3g}", (position, entry), (7, -3), textcoords="offset points")
    axes.set(
        title="Near copies blow up the inverse",
        xlabel="column added to disp, hp and wt",
        ylabel=r"entry of $(A^\top A)^{-1}$ for disp",
        yscale="log",
    )
    axes.margins(x=0.18, y=0.12)
    plt.show()


def heat_map(correlations: ArrayLike, names: Sequence[str]) -> None:
    """Draw a correlation matrix, with each value written in its cell."""
    (axes,) = panels(width=5.4, height=4.1)
    values = np.asarray(correlations, dtype=float)
    image = axes.imshow(values, cmap="RdBu_r", vmin=-1, vmax=1)
    for (row, column), value in np.ndenumerate(values):
        ink = "white" if abs(value) > 0.65 else BLACK
        axes.text(column, row, f"{value:.2f}", ha="center", va="center", color=ink, size=9)
    axes.set_xticks(range(len(names)), names, rotation=30)
    axes.set_yticks(range(len(names)), names)
    plt.colorbar(image, ax=axes, label="correlation")
    plt.show()


def weights_by_model(fits: pd.DataFrame, units: Mapping[str, str]) -> None:
    """Draw each predictor's weight in every model that has it, with two standard errors."""
    for axes, (name, unit) in zip(panels(len(units), width=4.6, height=2.6), units.items()):
        rows = fits[fits["predictor"] == name]
        axes.axvline(0, color=GREY, linewidth=1)
        axes.errorbar(
            rows["weight"], rows["model"], xerr=2 * rows["standard_error"], fmt="o", capsize=4
        )
        axes.set_ylim(len(rows) - 0.5, -0.5)
        axes.set(title=name, xlabel=f"weight ± 2 standard errors ({unit})")
    plt.show()


def inflation(factors: ArrayLike, names: Sequence[str]) -> None:
    """Draw each predictor's variance inflation factor."""
    (axes,) = panels(height=3)
    heights = np.ravel(factors).real
    axes.bar_label(axes.bar(names, heights, color=SKY), fmt="%.1f", padding=2)
    axes.axhline(1, color=BLACK, linestyle="--", linewidth=1, label="no overlap")
    axes.set(ylabel="variance inflation factor", ylim=(0, max(10, 1.1 * heights.max())))
    axes.legend()
    plt.show()


def clouds(tables: Sequence[np.ndarray], conditions: ArrayLike) -> None:
    """Draw tables of two columns, each under its condition number."""
    row = panels(len(tables), width=3.2, height=3.3)
    for axes, table, condition in zip(row, tables, np.ravel(conditions).real):
        axes.plot(table[:, 0], table[:, 1], "o", markersize=3, alpha=0.6)
        axes.set(title=f"κ = {condition:.1f}", xlabel="first column", ylabel="second column")
        axes.set(xlim=(-3.5, 3.5), ylim=(-3.5, 3.5), aspect="equal")
    plt.show()


def formula_and_simulation(
    variances: ArrayLike, simulated: pd.DataFrame, pair: tuple[str, str]
) -> None:
    """Draw predicted variances over simulated ones, and two weights across the studies."""
    left, right = panels(2, width=4.7, height=3.6)
    names = list(simulated.columns)
    left.bar(names, simulated.var(), color=SKY, label="simulation")
    left.plot(names, np.ravel(variances).real, "D", color=BLACK, label="your formula")
    left.set(title="Variance of each weight", ylabel="variance (mm Hg per sd, squared)")
    left.legend()
    right.plot(simulated[pair[0]], simulated[pair[1]], "o", color=BLUE, markersize=3, alpha=0.5)
    right.set(
        title=f"Two weights in {len(simulated)} studies",
        xlabel=f"weight on {pair[0]} (mm Hg per sd)",
        ylabel=f"weight on {pair[1]} (mm Hg per sd)",
    )
    plt.show()

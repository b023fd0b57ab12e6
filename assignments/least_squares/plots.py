"""The plots of the least-squares lesson."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike
from plot_style import BLUE, GREY, panels


def against_each(X: np.ndarray, y: np.ndarray, names: Sequence[str], response: str) -> None:
    """Draw the response against each predictor."""
    for axes, column, name in zip(panels(len(names), width=3.2, height=3), X.T, names):
        axes.plot(column, y, "o", markersize=4)
        axes.set(xlabel=name, ylabel=response)
    plt.show()


def before_and_after(X: np.ndarray, Z: ArrayLike, names: Sequence[str]) -> None:
    """Draw every value of each column, in its own units and standardized."""
    before, after = panels(2, width=4.6, height=2.6)
    for axes, table in ((before, X), (after, np.asarray(Z))):
        for row, column in enumerate(table.T):
            axes.plot(column, np.full(len(column), row), "o", color=BLUE, alpha=0.45)
        axes.set_yticks(range(len(names)), names)
        axes.set_ylim(len(names) - 0.5, -0.5)
    before.set(title="As measured", xlabel="value, in the column's own unit")
    after.set(title="Standardized", xlabel="standard deviations from the mean")
    plt.show()


def residuals(fitted: np.ndarray, misses: np.ndarray, unit: str) -> None:
    """Draw each residual against its fitted value."""
    (axes,) = panels()
    axes.axhline(0, color=GREY, linewidth=1)
    axes.plot(fitted, misses, "o")
    axes.set(
        title="What the fit leaves unexplained",
        xlabel=f"fitted value ({unit})",
        ylabel=f"residual: actual − fitted ({unit})",
    )
    plt.show()


def score_by_noise(scores: ArrayLike) -> None:
    """Draw R² with 0, 1, 2 and more columns of noise in the model."""
    (axes,) = panels(height=3.2)
    axes.plot(np.ravel(scores), "o-", markersize=4)
    axes.set(
        title="Useless columns raise the score",
        xlabel="columns of noise added",
        ylabel="$R^2$ on the fitted rows",
    )
    plt.show()


def intervals(weights: ArrayLike, errors: ArrayLike, names: Sequence[str], unit: str) -> None:
    """Draw each weight with two standard errors on either side."""
    (axes,) = panels(height=2.6)
    rows = np.arange(len(names))
    axes.axvline(0, color=GREY, linewidth=1)
    axes.errorbar(np.ravel(weights), rows, xerr=2 * np.ravel(errors), fmt="o", capsize=4)
    axes.set_yticks(rows, names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.set(title="Weights, give or take two standard errors", xlabel=f"weight ({unit})")
    plt.show()


def accuracy(
    answers: Mapping[str, np.ndarray], truth: np.ndarray, matrix: np.ndarray, target: np.ndarray
) -> None:
    """Draw how well each answer matches the truth, and how well it satisfies its system."""
    comparisons = {
        "Coefficients against NIST's": [answer / truth for answer in answers.values()],
        "Left sides against right sides": [matrix @ answer / target for answer in answers.values()],
    }
    for axes, (title, ratios) in zip(panels(2, width=4.6, height=2.6), comparisons.items()):
        worst = np.abs(np.array(ratios) - 1).max(axis=1)
        digits = -np.log10(np.clip(worst, 1e-16, 1)) + 0.0  # adding 0.0 turns −0.0 into 0.0
        axes.bar_label(axes.barh(list(answers), digits, color=BLUE), fmt="%.1f", padding=3)
        axes.invert_yaxis()
        axes.set(title=title, xlabel="digits that agree, at worst (more is better)", xlim=(0, 18))
        axes.set_xticks(range(0, 17, 4))
    plt.show()

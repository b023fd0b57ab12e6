"""The plots of the ridge lesson."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike
from plot_style import BLACK, panels, weight_paths

LINE_STYLES = ("-", "--", "-.", ":")


def paths(
    penalties: np.ndarray, weights: Sequence[ArrayLike], names: Sequence[str], unit: str
) -> None:
    """Draw each weight against the penalty."""
    (axes,) = panels(width=7.5, height=4)
    weight_paths(axes, penalties, weights, names)
    axes.set(title="Ridge paths", xlabel="penalty λ", ylabel=f"weight ({unit})")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    plt.show()


def shrinkage(eigenvalues: np.ndarray, factors: Mapping[float, ArrayLike]) -> None:
    """Draw the shrinkage factors against their eigenvalues, for each penalty."""
    (axes,) = panels()
    for (penalty, kept), style in zip(factors.items(), cycle(("o-", "s--", "^:"))):
        axes.semilogx(eigenvalues, np.ravel(kept).real, style, label=f"λ = {penalty:g}")
    axes.set(
        title="Flat directions are shrunk most",
        xlabel="eigenvalue d (flat directions at the left)",
        ylabel="share of the least-squares fit kept",
        ylim=(-0.03, 1.03),
    )
    axes.legend()
    plt.show()


def seen_and_unseen(penalties: np.ndarray, seen: np.ndarray, unseen: np.ndarray) -> None:
    """Draw the error on the fitted rows and on the held-out ones, against the penalty."""
    (axes,) = panels()
    axes.semilogx(penalties, seen, "--", label="the cars that were fitted")
    axes.semilogx(penalties, unseen, "o-", markersize=4, label="the held-out cars")
    axes.set(xlabel="penalty λ", ylabel="mean squared error (mpg²)", ylim=(0, None))
    axes.legend(loc="upper center")
    plt.show()


def descent(
    steps: Sequence[int], weights: Sequence[ArrayLike], exact: np.ndarray, names: Sequence[str]
) -> None:
    """Draw each weight during a descent, and mark the closed form at the end."""
    (axes,) = panels(width=7.5, height=4)
    weight_paths(axes, steps, weights, names)
    axes.plot(np.full(len(exact), steps[-1]), exact, "x", color=BLACK, label="closed form")
    axes.set(
        title="Descent reaches the closed form", xlabel="steps taken", ylabel="weight (mpg per sd)"
    )
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    plt.show()


def costs(curves: Mapping[float, ArrayLike]) -> None:
    """Draw the cost after each step, for each step size."""
    (axes,) = panels()
    for (size, curve), style in zip(curves.items(), cycle(LINE_STYLES)):
        axes.semilogy(np.ravel(curve), style, label=f"α = {size:g}")
    axes.set(title="Four step sizes", xlabel="steps taken", ylabel="cost J")
    axes.legend()
    plt.show()


def beliefs(
    candidates: np.ndarray, prior: np.ndarray, likelihood: np.ndarray, ridge_weight: ArrayLike
) -> None:
    """Draw a prior, a likelihood and their product, and mark the ridge fit."""
    (axes,) = panels(width=7)
    curves = {"posterior": prior * likelihood, "likelihood": likelihood, "prior": prior}
    for (name, curve), style in zip(curves.items(), LINE_STYLES):
        axes.plot(candidates, curve / curve.max(), style, label=name)
    axes.axvline(np.ravel(ridge_weight)[0], color=BLACK, linestyle=":", label="your ridge fit")
    axes.set(xlabel="weight (mpg per sd)", ylabel="density, scaled to peak at 1")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    plt.show()

"""The plots of the ridge lesson."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import sliders
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from plot_style import BLACK, BLUE, GREY, ORANGE, RED, SKY, panels, weight_paths

LINE_STYLES = ("-", "--", "-.", ":")
NOISE_SD = 0.3  # of the simulated curve

Fit = tuple[ArrayLike, ArrayLike]


def polynomials(sample: pd.DataFrame, grid: pd.DataFrame, degrees: Sequence[int]) -> None:
    """Draw the least-squares polynomial of each degree through the sample."""
    for axes, degree in zip(panels(len(degrees), width=3.4, height=3.7), degrees):
        polynomial = np.polynomial.Polynomial.fit(sample["x1"], sample["y"], degree)
        errors = _curve(axes, sample, grid, polynomial(sample["x1"]), polynomial(grid["x1"]))
        axes.set_title(f"Degree {degree}\n{errors}", fontsize="medium")
    plt.figlegend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    plt.show()


def explore_cure(
    sample: pd.DataFrame, grid: pd.DataFrame, fits: Mapping[float, Fit], start: float
) -> None:
    """Draw the ridge polynomial, with a slider for the penalty."""

    def draw(penalty: float) -> None:
        (axes,) = panels(width=6.5)
        fit = fits[penalty]
        errors = _curve(axes, sample, grid, _heights(sample, fit), _heights(grid, fit))
        largest = np.abs(np.ravel(fit[0])).max()
        title = f"Degree 9 with λ = {penalty:.3g}\n{errors}, largest weight {largest:.1f}"
        axes.set_title(title, fontsize="medium")
        axes.legend(loc="upper center", ncols=3, frameon=False)

    sliders.explore(draw, penalty=sliders.Slider("penalty λ", fits, start))


def repeated_curves(grid: pd.DataFrame, fits: Mapping[float, Sequence[Fit]]) -> None:
    """Draw the fits to many samples, and their average, for each penalty."""
    for axes, (penalty, repeats) in zip(panels(len(fits), width=3.4, height=3.5), fits.items()):
        curves = np.column_stack([_heights(grid, fit) for fit in repeats])
        thin = axes.plot(grid["x1"], curves, "-", color=SKY, linewidth=0.5)
        thin[0].set_label("one sample's fit")
        axes.plot(grid["x1"], curves.mean(axis=1), "-", color=RED, label="average of the fits")
        axes.plot(grid["x1"], grid["truth"], "--", color=BLACK, label="truth")
        axes.set(title=f"λ = {penalty:g}", xlabel="x", ylabel="y", ylim=(-3, 3))
    plt.figlegend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    plt.show()


def _heights(table: pd.DataFrame, fit: Fit) -> np.ndarray:
    return np.polynomial.Polynomial(np.append(fit[1], fit[0]))(table["x1"].to_numpy())


def _curve(
    axes: Axes, sample: pd.DataFrame, grid: pd.DataFrame, fitted: ArrayLike, curve: ArrayLike
) -> str:
    """Draw a fitted curve with the sample and the truth, and describe its errors."""
    axes.plot(sample["x1"], sample["y"], "o", color=BLACK, label="sample", zorder=3)
    axes.plot(grid["x1"], grid["truth"], "--", color=GREY, label="truth")
    axes.plot(grid["x1"], curve, "-", color=BLUE, label="fit")
    axes.set(xlabel="x", ylabel="y", xticks=(-1, 0, 1), ylim=(-4.5, 3))
    training = np.square(sample["y"].to_numpy() - np.asarray(fitted)).mean()
    test = np.square(grid["truth"].to_numpy() - np.asarray(curve)).mean() + NOISE_SD**2
    return f"training error {training:.2f}, test error {test:.2f}"


def paths(penalties: np.ndarray, weights: Sequence[ArrayLike], names: Sequence[str]) -> None:
    """Draw each weight against the penalty."""
    (axes,) = panels(width=7.5, height=4)
    weight_paths(axes, penalties, weights, names)
    axes.set(title="Ridge paths", xlabel="penalty λ", ylabel="weight (dollars per sd)")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    plt.show()


def valleys(Z: np.ndarray, weights: Mapping[float, ArrayLike], names: Sequence[str]) -> None:
    """Draw the objective's contours, at the same heights above its minimum, for each penalty."""
    for axes, (penalty, best) in zip(panels(len(weights), width=4.2, height=4), weights.items()):
        _contours(axes, Z, penalty, best, names, heights=np.array([500, 1500, 3000, 4500]) ** 2)
        axes.set(title=f"Contours of the objective, λ = {penalty:g}")
        axes.set(xlim=(-400, 700), ylim=(-300, 800))
        axes.legend(loc="upper right")
    plt.show()


def explore_steps(
    Z: np.ndarray,
    penalty: float,
    best: ArrayLike,
    walks: Mapping[float, Sequence[np.ndarray]],
    names: Sequence[str],
    start: float,
) -> None:
    """Draw a descent on the contours of its cost, with a slider for the step size."""

    def draw(size: float) -> None:
        (axes,) = panels(width=5.5, height=4.6)
        walk = np.array(walks[size])
        _contours(axes, Z, penalty, best, names, heights=np.arange(5, 60, 8) ** 2)
        axes.plot(*walk.T, "o-", color=RED, markersize=3, linewidth=1, label="your steps")
        axes.plot(*walk[0], "s", color=RED, label="start")
        axes.set(title=f"{len(walk) - 1} steps of size α = {size:g}", xlim=(-10, 4), ylim=(-7, 5))
        axes.legend(loc="upper right")

    sliders.explore(draw, size=sliders.Slider("step size α", walks, start))


def _contours(
    axes: Axes,
    Z: np.ndarray,
    penalty: float,
    best: ArrayLike,
    names: Sequence[str],
    heights: np.ndarray,
) -> None:
    """Draw the ellipses on which the objective exceeds its minimum by each of the heights."""
    angles = np.linspace(0, 2 * np.pi, 1441)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    rise = np.square(circle @ Z.T).sum(axis=1) + penalty  # at one unit from the minimum
    for height in heights:
        ellipse = np.ravel(best) + circle * np.sqrt(height / rise)[:, None]
        axes.plot(*ellipse.T, "-", color=BLUE, linewidth=0.7)
    axes.plot(*np.ravel(best), "x", color=BLACK, label="minimum", zorder=3)
    axes.set(aspect="equal", xlabel=f"weight on {names[0]}", ylabel=f"weight on {names[1]}")


def shrinkage(eigenvalues: np.ndarray, factors: Mapping[float, ArrayLike]) -> None:
    """Draw the shrinkage factors against their eigenvalues, for each penalty."""
    (axes,) = panels()
    for (penalty, kept), style in zip(factors.items(), cycle(("o-", "s--", "^:"))):
        axes.semilogx(eigenvalues, np.ravel(kept).real, style, label=f"λ = {penalty:g}")
    axes.set(
        title="Narrow axes are shrunk most",
        xlabel="eigenvalue d (narrow axes at the left)",
        ylabel="shrinkage factor",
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


def validation(errors: Mapping[float, float]) -> None:
    """Draw the validation error against the penalty."""
    (axes,) = panels()
    axes.loglog(list(errors), list(errors.values()), "o-", color=ORANGE, markersize=4)
    axes.set(title="Octane from 401 wavelengths", xlabel="penalty λ", ylabel="validation error")
    axes.grid(alpha=0.3)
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
    """Draw how far the cost is above its minimum after each step, for each step size."""
    (axes,) = panels()
    for (size, curve), style in zip(curves.items(), cycle(LINE_STYLES)):
        axes.semilogy(np.ravel(curve), style, label=f"α = {size:g}")
    axes.set(title="Four step sizes", xlabel="steps taken", ylabel="cost J above its minimum")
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

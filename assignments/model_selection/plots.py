"""The plots of the lesson on model selection."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from plot_style import BLACK, BLUE, GREEN, GREY, ORANGE, RED, panels

STYLES = ("-", "--", ":")
SETTINGS = {"best subset": "columns", "ridge": "lam", "lasso": "lam"}


def samples(table: pd.DataFrame, grid: np.ndarray, truth: np.ndarray) -> None:
    """Plot each sample's points over the true curve."""
    (axes,) = panels()
    axes.plot(grid, truth, color=BLACK, label="the truth")
    for (name, values), marker in zip(table.items(), cycle("os^vDx+")):
        axes.plot(values, marker=marker, linestyle="", fillstyle="none", label=name)
    axes.set(xlabel="x", ylabel="y", title="Seven samples of ten points")
    axes.legend(ncols=2, loc="lower left")
    plt.show()


def fits(grid: np.ndarray, truth: np.ndarray, curves: Mapping[int, np.ndarray]) -> None:
    """For each degree, draw the fitted curves, and below them their errors."""
    _, (top, bottom) = plt.subplots(
        2, len(curves), figsize=(9.6, 5.2), sharex=True, sharey="row", layout="constrained"
    )
    for fitted, missed, (degree, rows) in zip(top, bottom, curves.items()):
        lines = fitted.plot(grid, rows.T, color=BLUE, linewidth=0.8)
        lines[0].set_label("the fits")
        fitted.plot(grid, truth, "--", color=BLACK, label="the truth")
        fitted.set_title(f"Degree {degree}")
        missed.plot(grid, (rows - truth).T, color=BLUE, linewidth=0.8)
        missed.axhline(0, linestyle="--", color=BLACK)
        missed.set_xlabel("x")
    for axes in (*top, *bottom):
        axes.spines[["top", "right"]].set_visible(False)
    top[0].set_ylabel("y")
    top[0].legend(loc="lower left")
    bottom[0].set_ylabel("fit minus truth")
    plt.show()


def trade_off(parts: pd.DataFrame, noise: float) -> None:
    """Plot squared bias and variance by degree, and beside them the test and training errors."""
    causes, effects = panels(2, width=4.8)
    causes.plot(parts["squared bias"], "o-", label="squared bias")
    causes.plot(parts["variance"], "s--", label="variance")
    causes.set_title("The two parts")
    effects.plot(parts["test error"], "^-", color=RED, label="test error")
    effects.plot(parts["training error"], "D--", color=GREEN, label="training error")
    effects.axhline(noise, color=GREY, linestyle=":", label="noise, σ²")
    effects.set_title("Test and training error")
    for axes in (causes, effects):
        axes.set(xlabel="degree", ylabel="mean squared error (log scale)", xticks=parts.index)
        axes.set(yscale="log", ylim=(2e-5, 0.1))
        axes.legend()
    plt.show()


def noise_features(table: pd.DataFrame) -> None:
    """Plot training R² and test error against the number of noise columns."""
    training, test = panels(2, width=4.8)
    training.plot(table["training R2"], "o-", markersize=4)
    training.set(ylabel="training R²", title="The fit looks ever better")
    test.plot(table["test error"], "s-", color=RED, markersize=4)
    test.set(ylabel="test mean squared error (log scale)", yscale="log", ylim=(1e4, 1e6))
    test.set_title("The predictions get worse")
    for axes in (training, test):
        axes.set_xlabel("columns of noise added")
    plt.show()


def distances(by_dimension: Mapping[int, np.ndarray]) -> None:
    """Draw a histogram of each set of distances, relative to its mean."""
    (axes,) = panels()
    edges = np.linspace(0, 2.5, 64)
    for (dimension, lengths), style in zip(by_dimension.items(), cycle(STYLES[::-1])):
        counts, _ = np.histogram(lengths / lengths.mean(), edges)
        centres = (edges[1:] + edges[:-1]) / 2
        axes.plot(centres, counts, linestyle=style, label=f"{dimension} dimensions")
    axes.set(xlabel="distance, as a multiple of the mean distance", ylabel="pairs of points")
    axes.set_title("Distances between random points")
    axes.legend()
    plt.show()


def folds(held_out: Iterable[Iterable[int]], means: Mapping[str, Sequence[float]]) -> None:
    """Show which rows each fold holds out, and the mean response by fold in each row order."""
    layout, compared = panels(2, width=4.8)
    parts = [list(fold) for fold in held_out]
    rows = range(sum(map(len, parts)))
    training = [(row, fold) for fold, part in enumerate(parts) for row in rows if row not in part]
    hidden = [(row, fold) for fold, part in enumerate(parts) for row in part]
    layout.scatter(*zip(*training), marker=".", color=GREY, label="training")
    layout.scatter(*zip(*hidden), marker="s", color=ORANGE, label="held out")
    layout.set(xlabel="row", ylabel="fold", yticks=range(len(parts)), title="Your folds")
    layout.set_ylim(len(parts) - 0.5, -1.2)
    layout.legend(ncols=2, loc="upper center")
    for (name, values), style in zip(means.items(), ("o-", "s--")):
        compared.plot(values, style, label=name)
        compared.set_xticks(range(len(values)))
    compared.set(xlabel="fold", ylabel="mean balance (dollars)", title="Are the folds alike?")
    compared.legend()
    plt.show()


def _draw_by_penalty(axes: Axes, lams: ArrayLike, curves: Mapping[str, ArrayLike]) -> None:
    for (name, errors), style in zip(curves.items(), cycle(STYLES)):
        axes.plot(lams, np.ravel(errors), linestyle=style, label=name)
    axes.set(xscale="log", xlabel="penalty, lam (log scale)", ylabel="cross-validated error")


def penalty_curves(lams: np.ndarray, curves: Mapping[str, ArrayLike]) -> None:
    """Give each curve of error by penalty a panel, and mark its lowest point."""
    for axes, (name, curve) in zip(panels(len(curves), width=4.8), curves.items()):
        errors = np.ravel(curve)
        _draw_by_penalty(axes, lams, {"ridge": errors})
        axes.plot(lams[errors.argmin()], errors.min(), "v", color=RED, label="lowest")
        axes.set(title=name, ylim=(0.9 * errors.min(), 1.5 * errors.min()))
        axes.legend(loc="upper left")
    plt.show()


def leakage(lams: ArrayLike, honest: ArrayLike, leaky: ArrayLike) -> None:
    """Compare errors from scaling inside each fold with those from scaling before the split."""
    both, gap = panels(2, width=4.8)
    _draw_by_penalty(both, lams, {"inside each fold (yours)": honest, "before the split": leaky})
    both.set_title("When the columns are scaled")
    both.legend()
    _draw_by_penalty(gap, lams, {"gap": 100 * (np.ravel(leaky) / np.ravel(honest) - 1)})
    gap.axhline(0, color=GREY, linewidth=0.8)
    gap.set(ylabel="change in the estimate (%)", title="What the leak does")
    plt.show()


def contest(entrants: Mapping[str, pd.DataFrame], choices: Mapping[str, ArrayLike]) -> None:
    """Plot each method's mean fold error and its standard error, and ring the chosen model."""
    figure, grid = plt.subplots(
        2, 3, figsize=(10, 6.2), sharey=True, layout="constrained", gridspec_kw={"hspace": 0.08}
    )
    for axes, (name, table) in zip(grid.flat, entrants.items()):
        means = table.mean(axis=1)
        axes.errorbar(
            table.index,
            means,
            table.sem(axis=1),
            fmt=".-",
            label="mean ± standard error",
            color=BLUE,
        )
        chosen = means.iloc[np.ravel(choices[name]).astype(int)]
        axes.plot(
            chosen, "o", color=RED, fillstyle="none", markersize=13, label="your rule's choice"
        )
        setting = SETTINGS.get(name, "components")
        axes.set(title=f"{name}: lowest {means.min():,.0f}", xlabel=setting, yscale="log")
        axes.spines[["top", "right"]].set_visible(False)
        if setting == "lam":
            axes.set(xscale="log", xlabel="lam, largest first")
            axes.invert_xaxis()
        else:
            axes.set_xticks(table.index)
    ticks = [10_000, 20_000, 50_000, 100_000]
    grid[0, 0].set_yticks(ticks, labels=[f"{tick:,}" for tick in ticks])
    figure.supylabel("cross-validated error (log scale)", fontsize="medium")
    grid[-1, -1].axis("off")
    grid[-1, -1].legend(*grid[0, 0].get_legend_handles_labels(), loc="center")
    plt.show()


def explored_and_fresh(lams: np.ndarray, curves: Mapping[str, ArrayLike]) -> None:
    """Plot each group's error as a share of its variance."""
    (axes,) = panels()
    _draw_by_penalty(axes, lams, curves)
    axes.axhline(1, color=GREY, linestyle=":", label="guessing the mean")
    axes.set(ylabel="cross-validated error ÷ variance", title="Ten promising columns of noise")
    axes.set_ylim(bottom=0)
    axes.legend(loc="lower right")
    plt.show()

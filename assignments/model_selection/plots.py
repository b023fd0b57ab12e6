"""The plots of the lesson on model selection."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from plot_style import BLACK, BLUE, GREY, ORANGE, RED, panels
from sliders import Slider, explore

STYLES = ("-", "--", ":")
PENALIZED = ("ridge", "lasso")
PENALTY_AXIS = "penalty, λ (log scale)"


def samples(table: pd.DataFrame, grid: np.ndarray, truth: np.ndarray) -> None:
    """Plot each sample's points over the true curve."""
    (axes,) = panels()
    axes.plot(grid, truth, color=BLACK, label="the truth")
    for (name, values), marker in zip(table.items(), cycle("os^vDx+")):
        axes.plot(values, marker=marker, linestyle="", fillstyle="none", label=name)
    axes.set(xlabel="x", ylabel="y", title="Seven samples of ten points")
    axes.legend(ncols=2, loc="lower left")
    plt.show()


def every_degree(grid: np.ndarray, truth: np.ndarray, curves: Mapping[int, np.ndarray]) -> None:
    """Give each degree a small panel, with its fitted curves over the dashed truth."""
    figure, table = plt.subplots(3, 3, figsize=(9, 6), gridspec_kw={"wspace": 0.05, "hspace": 0.05})
    for axes, (degree, rows) in zip(table.flat, curves.items()):
        axes.plot(grid, rows.T, color=BLUE, linewidth=0.8)
        axes.plot(grid, truth, "--", color=BLACK)
        axes.text(0.05, 0.08, f"degree {degree}", transform=axes.transAxes)
        axes.set(xticks=[], yticks=[], ylim=(-0.3, 1.3))
    figure.suptitle("Seven fits of y against x, and the truth (dashed)", y=0.93)
    plt.show()


def drag_degree(
    table: pd.DataFrame, grid: np.ndarray, truth: np.ndarray, curves: Mapping[int, np.ndarray]
) -> None:
    """Draw the fitted curves and their errors, for a degree that can be dragged."""
    widest = 1.05 * max(np.abs(rows - truth).max() for rows in curves.values())

    def draw(degree: int) -> None:
        fitted, missed = panels(2, width=4.6, height=3.6)
        fitted.plot(table.index, table.to_numpy(), ".", color=GREY, markersize=3)
        fitted.plot(grid, curves[degree].T, "-", color=BLUE, linewidth=0.8)[0].set_label("the fits")
        fitted.plot(grid, truth, "--", color=BLACK, label="the truth")
        fitted.set(xlabel="x", ylabel="y", ylim=(-0.3, 1.3), title=f"Seven fits of degree {degree}")
        fitted.legend(loc="lower left")
        missed.plot(grid, (curves[degree] - truth).T, "-", color=BLUE, linewidth=0.8)
        missed.axhline(0, linestyle="--", color=BLACK)
        missed.set(xlabel="x", ylabel="fit minus truth", ylim=(-widest, widest))
        missed.set_title("Their errors")

    explore(draw, degree=Slider("degree", curves, 5))


def trade_off(parts: pd.DataFrame, noise: float) -> None:
    """Stack noise, variance and squared bias by degree, and draw the training error over them."""
    (axes,) = panels(width=7.5, height=4.2)
    below = noise + parts["variance"]
    axes.bar(parts.index, parts["squared bias"], bottom=below, color=BLUE, label="squared bias")
    axes.bar(parts.index, parts["variance"], bottom=noise, color=ORANGE, label="variance")
    axes.bar(parts.index, noise, color="lightgrey", label="noise, σ²")
    axes.plot(parts["training error"], "o--", color=BLACK, label="training error")
    # The tallest bar would flatten the rest, so it is cut off and labelled.
    totals = below + parts["squared bias"]
    top = 1.3 * totals.nlargest(2).iloc[-1]
    axes.text(totals.idxmax(), 0.97 * top, f"↑\n{totals.max():.3f}", c="w", ha="center", va="top")
    axes.set(xlabel="degree", ylabel="mean squared error", xticks=parts.index, ylim=(0, top))
    axes.set_title("The three parts of the test error")
    axes.legend(loc="upper center")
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


def lasso_among_noise(errors: pd.DataFrame) -> None:
    """Plot the lasso's test error by penalty for each number of columns, and mark the lowest."""
    (axes,) = panels(width=7.5)
    for (name, curve), style in zip(errors.items(), STYLES):
        axes.plot(curve, linestyle=style, label=name)
    axes.plot(errors.idxmin(), errors.min(), "v", color=RED, label="lowest")
    axes.set(xscale="log", xlabel=PENALTY_AXIS, ylabel="test mean squared error")
    axes.set(ylim=(0, None), title="The lasso, with the same real columns among more noise")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()


def chosen_wavelengths(chosen: pd.DataFrame) -> None:
    """Give each fit a row, with a mark at each wavelength that it uses."""
    (axes,) = panels(width=9, height=3.6)
    used, places = np.unique(chosen["wavelength"], return_inverse=True)
    axes.plot(places, chosen["fit"], "s", color=BLUE, markersize=9)
    axes.set_xticks(range(len(used)), used, rotation=90)
    errors = chosen.groupby("fit")["test RMSE"].first()
    axes.set_yticks(errors.index, [f"fit {fit}: {rmse:.2f}" for fit, rmse in errors.items()])
    axes.set(xlabel="the wavelengths that any fit uses (nm)", ylabel="root mean squared test error")
    axes.set(ylim=(len(errors) + 0.6, 0.4), title="The wavelengths that the lasso chose")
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
    axes.set(xscale="log", xlabel=PENALTY_AXIS, ylabel="cross-validated error")


def penalty_curves(lams: np.ndarray, curves: Mapping[str, ArrayLike]) -> None:
    """Give each curve of error by penalty a panel, and mark its lowest point."""
    for axes, (name, curve) in zip(panels(len(curves), width=4.8), curves.items()):
        errors = np.ravel(curve)
        _draw_by_penalty(axes, lams, {"ridge": errors})
        lowest = f"lowest, at λ = {lams[errors.argmin()]:.2g}"
        axes.plot(lams[errors.argmin()], errors.min(), "v", color=RED, label=lowest)
        axes.set(title=name, ylim=(0.9 * errors.min(), 1.5 * errors.min()))
        axes.legend(loc="upper left")
    plt.show()


def test_errors(errors: Mapping[str, float]) -> None:
    """Compare some models' errors on the test customers."""
    (axes,) = panels(height=1.9)
    axes.bar_label(axes.barh(list(errors), list(errors.values()), color=BLUE), fmt=" {:,.0f}")
    axes.set(xlabel="mean squared error", title="Error on the test customers")
    axes.margins(x=0.15)
    axes.invert_yaxis()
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
    """For each method with a choice, plot the mean fold errors, and ring the chosen model."""
    row = panels(len(choices), width=2.5, height=3.8)
    for axes, (name, choice) in zip(row, choices.items()):
        table = entrants[name]
        means = table.mean(axis=1)
        axes.errorbar(table.index, means, table.sem(axis=1), fmt=".-", label="mean ± SE")
        chosen = means.iloc[np.ravel(choice).astype(int)]
        axes.plot(chosen, "o", color=RED, fillstyle="none", markersize=13, label="your choice")
        axes.set(title=f"{name}: lowest {means.min():,.0f}", ylim=(0, 115_000))
        if name in PENALIZED:
            axes.set(xscale="log", xlabel="λ, largest first")
            axes.invert_xaxis()
        else:
            axes.set(xticks=table.index[1::2], xlabel="components, k")
        axes.minorticks_off()
        axes.tick_params(labelleft=axes is row[0])
    row[0].set_ylabel("cross-validated error")
    row[0].legend()
    plt.show()


def paired(rivals: Mapping[str, pd.Series], differences: pd.Series) -> None:
    """Plot two models' errors on the same folds, and the differences between them."""
    both, gap = panels(2, width=4.8)
    numbers = range(len(differences))
    for (name, errors), style in zip(rivals.items(), ("o-", "s--")):
        both.plot(numbers, errors, style, fillstyle="none", label=name)
    both.set(xlabel="fold", ylabel="mean squared error", xticks=numbers)
    both.set_title("Hard folds are hard for both")
    both.set_ylim(bottom=0)
    both.legend(loc="lower center")
    mean, standard_error = differences.mean(), differences.sem()
    gap.axhspan(mean - standard_error, mean + standard_error, color="lightgrey", label="mean ± SE")
    gap.axhline(0, color=BLACK, linewidth=0.8)
    gap.plot(numbers, differences, "o", color=BLUE)
    gap.set(xlabel="fold", ylabel=" minus ".join(rivals), xticks=numbers)
    gap.set_title("The differences, on a finer scale")
    gap.legend()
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

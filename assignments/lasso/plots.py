"""The plots of the lasso lesson."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import sliders
from numpy.typing import ArrayLike
from plot_style import BLACK, BLUE, DASHES, GREY, ORANGE, RED, SKY, panels


def shrinking(wished: np.ndarray, lasso: ArrayLike, ridge: np.ndarray) -> None:
    """Draw what each penalty makes of a single weight."""
    (axes,) = panels()
    axes.plot(wished, np.ravel(lasso), "-", label="lasso: your soft threshold")
    axes.plot(wished, ridge, "--", label="ridge")
    axes.plot(wished, wished, ":", color=GREY, label="no penalty")
    axes.set(xlabel="z, the weight with no penalty", ylabel="penalized weight")
    axes.legend()
    plt.show()


def subgradients() -> None:
    """Draw some of the lines that touch the absolute value at its corner."""
    (axes,) = panels(width=5.5, height=3.4)
    w = np.array([-1.0, 0.0, 1.0])
    axes.plot(w, np.abs(w), "-", color=BLACK, linewidth=2, label="|w|")
    for slope in (0.6, 0.0, -0.6):
        axes.plot(w, slope * w, "--", linewidth=1, label=f"slope {slope:g}")
    axes.set(title="Three of the subgradients at the corner", xlabel="w", ylabel="height")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    plt.show()


def slices(candidates: np.ndarray, rss: np.ndarray, updates: Mapping[float, ArrayLike]) -> None:
    """Draw the objective along one weight for each penalty, with a dot at its update."""
    (axes,) = panels()
    for (penalty, update), dashes in zip(updates.items(), cycle(DASHES)):
        objective = rss + penalty * np.abs(candidates)
        axes.plot(candidates, objective, dashes, label=f"λ = {penalty:g}")
        best = np.ravel(update)
        axes.plot(best, np.interp(best, candidates, objective), "o", color=BLACK)
    axes.set(xlabel="weight (mpg per sd)", ylabel="RSS + λ·|weight|")
    axes.legend()
    plt.show()


def cuts(fits: Mapping[str, Sequence[ArrayLike]], threshold: float) -> None:
    """Draw lasso weights against least-squares ones, over the soft threshold's graph."""
    uncut = np.ravel([free for free, _ in fits.values()])
    low, high = uncut.min() - threshold, uncut.max() + threshold
    for axes, (title, (free, cut)) in zip(panels(len(fits), width=4.6), fits.items()):
        axes.plot(
            [low, -threshold, threshold, high],
            [low + threshold, 0, 0, high - threshold],
            color=GREY,
            linewidth=1,
            label=f"cut at λ/2 = {threshold:g}",
        )
        axes.plot(np.ravel(free), np.ravel(cut), "o", color=BLUE, markersize=5, label="your fits")
        axes.set(title=title, xlabel="least-squares weight", ylabel="lasso weight")
        axes.legend()
    plt.show()


def paths(
    penalties: np.ndarray, weights: Sequence[ArrayLike], names: Sequence[str], named: Sequence[str]
) -> None:
    """Draw each weight against a falling penalty, and the number that are not zero."""
    lines, counts = panels(2, width=4.8, height=4)
    table = np.array([np.ravel(fit) for fit in weights])
    lines.semilogx(penalties, table, "-", color=GREY, linewidth=0.7)
    for name, colour in zip(named, (BLUE, RED)):
        lines.plot(penalties, table[:, names.index(name)], "-", color=colour, lw=2.5, label=name)
    lines.set(title="Lasso paths", xlabel="penalty λ", ylabel="weight (mpg per sd)")
    # At lambda_max itself, rounding can leave a weight of about 1e-16.
    counts.semilogx(penalties, np.sum(np.abs(table) > 1e-12, axis=1), "o", markersize=4)
    counts.set(title="Predictors in the model", xlabel="penalty λ", ylabel="nonzero weights")
    for axes in (lines, counts):
        axes.axvline(penalties[0], color=BLACK, linestyle=":", label="λ max")
    lines.legend(loc="upper center", ncols=3)
    lines.set_ylim(top=table.max() + 0.8)
    plt.show()


def explore_paths(path: Mapping[float, ArrayLike], truth: np.ndarray, start: float) -> None:
    """Draw the paths and one fit on them beside the true weights, with a slider for the penalty."""
    table = np.array([np.ravel(fit) for fit in path.values()])
    false = table[:, (truth == 0) & table.any(axis=0)]
    limits = (truth.min() - 0.4, truth.max() + 1.2)

    def draw(penalty: float) -> None:
        lines, fitted = panels(2, width=4.6)
        weights = np.ravel(path[penalty])
        kept, real = np.flatnonzero(weights), np.flatnonzero(truth)
        lines.plot(list(path), false, "-", color=GREY, linewidth=0.7)
        lines.plot(list(path), table[:, real], "-", color=BLUE)
        lines.axvline(penalty, color=BLACK, linestyle=":")
        lines.set(title="Paths, with the true predictors in blue", xscale="log", ylim=limits)
        lines.set(xlabel="penalty λ", ylabel="weight")
        lines.set_xticks([3, 10, 30, 100], ["3", "10", "30", "100"])
        lines.minorticks_off()
        fitted.axhline(0, color=GREY, linewidth=0.8)
        fitted.plot(real, truth[real], "o", color=BLUE, fillstyle="none", ms=9, label="true")
        fitted.vlines(kept, 0, weights[kept], color=RED)
        fitted.plot(kept, weights[kept], ".", color=RED, label="your lasso")
        fitted.set(title=f"λ = {penalty:.3g} keeps {len(kept)}", xlabel="predictor j")
        fitted.set(xlim=(-1, len(truth)), ylim=limits, xticks=real)
        fitted.legend(loc="upper right", ncols=2)

    sliders.explore(draw, penalty=sliders.Slider("penalty λ", path, start))


def validation(errors: Mapping[float, float]) -> None:
    """Draw the validation error against the penalty."""
    (axes,) = panels()
    axes.semilogx(list(errors), list(errors.values()), "o-", color=ORANGE, markersize=4)
    axes.set(title="More predictors than rows", xlabel="penalty λ", ylabel="validation error")
    axes.set_ylim(bottom=0)
    axes.grid(alpha=0.3)
    plt.show()


def explore_budgets(
    Z: np.ndarray, path: Mapping[float, ArrayLike], names: Sequence[str], start: float
) -> None:
    """Draw where the ellipses of equal RSS first touch a disc and a diamond of one radius.

    `path` has the lasso's two weights for each penalty, 0 included. The slider sets the penalty.
    """
    centre = np.ravel(path[0])
    angles = np.linspace(0, 2 * np.pi, 721)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])

    def distance(points: np.ndarray) -> np.ndarray:
        """The square root of how much more RSS the points have than least squares."""
        return np.linalg.norm((points - centre) @ Z.T, axis=-1)

    def draw(penalty: float) -> None:
        on_diamond = np.ravel(path[penalty])
        budget = np.abs(on_diamond).sum()
        disc, diamond = budget * circle, budget * circle / np.abs(circle).sum(axis=1, keepdims=True)
        on_disc = centre if np.linalg.norm(centre) <= budget else disc[distance(disc).argmin()]
        regions = {"Ridge": (disc, on_disc), "Lasso": (diamond, on_diamond)}
        for axes, (method, (edge, fit)) in zip(panels(2, width=4.6, height=3.9), regions.items()):
            axes.axhline(0, color=GREY, linewidth=0.8)
            axes.axvline(0, color=GREY, linewidth=0.8)
            axes.fill(*edge.T, color=SKY, alpha=0.5, label="within budget")
            touching = circle * (distance(fit) / distance(centre + circle))[:, None]
            axes.plot(*(centre + touching).T, color=RED, label="equal RSS")
            axes.plot(*(centre + touching / 2).T, color=RED, linewidth=0.7, linestyle=":")
            axes.plot(*centre, "x", color=BLACK, label="least squares")
            axes.plot(*fit, "o", color=BLACK, label="penalized fit")
            axes.set(title=f"{method}: ({fit[0]:.2f}, {fit[1]:.2f})", aspect="equal")
            axes.set(xlabel=f"weight on {names[0]}", ylabel=f"weight on {names[1]}")
            axes.set(xlim=(-8.5, 3.5), ylim=(-3.5, 4.5), xticks=(-6, -3, 0, 3), yticks=(-3, 0, 3))
        plt.figlegend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)

    penalties = [penalty for penalty in path if penalty > 0]
    sliders.explore(draw, penalty=sliders.Slider("the lasso's λ", penalties, start))


def priors_and_posteriors(
    candidates: np.ndarray, posteriors: Mapping[float, np.ndarray], peaks: Mapping[float, ArrayLike]
) -> None:
    """Draw the Laplace prior beside the normal, and the posterior for each Laplace scale."""
    before, after = panels(2, width=4.7, height=3.6)
    grid = np.linspace(-6, 6, 601)
    before.plot(grid, np.exp(-np.abs(grid)) / 2, "-", color=BLUE, label="Laplace, τ = 1")
    before.plot(
        grid, np.exp(-(grid**2) / 4) / np.sqrt(4 * np.pi), "--", color=ORANGE, label="normal"
    )
    before.set(title="Two priors with the same variance", xlabel="weight", ylabel="density")
    before.legend()
    for (scale, curve), dashes in zip(posteriors.items(), cycle(DASHES)):
        after.plot(candidates, curve / curve.max(), dashes, label=f"τ = {scale:g}")
    fits = np.ravel(list(peaks.values()))
    after.plot(fits, np.ones(len(fits)), "o", color=BLACK, label="your lasso")
    after.set(title="Posteriors", xlabel="weight", ylabel="density, scaled to peak at 1")
    after.legend()
    plt.show()


def studies(weights: Mapping[str, Sequence[ArrayLike]], names: Sequence[str]) -> None:
    """Draw each method's weights as a table with a row for each study."""
    tables = {title: np.array([np.ravel(fit) for fit in fits]) for title, fits in weights.items()}
    largest = max(np.abs(table).max() for table in tables.values())
    for axes, (title, table) in zip(panels(len(tables), width=4.6), tables.items()):
        axes.imshow(np.abs(table), cmap="Blues", vmin=0, vmax=largest, aspect="auto")
        for (study, column), weight in np.ndenumerate(table):
            ink = "white" if abs(weight) > 0.6 * largest else BLACK
            text = f"{weight:.2f}" if weight else "0"
            axes.text(column, study, text, ha="center", va="center", color=ink)
        axes.set_xticks(range(len(names)), names, rotation=30)
        axes.set_yticks(range(len(table)), [str(study + 1) for study in range(len(table))])
        axes.set(title=f"{title} weights", ylabel="study")
    plt.show()


def bars(weights: Mapping[str, ArrayLike], names: Sequence[str]) -> None:
    """Draw each method's weights side by side."""
    (axes,) = panels(width=8)
    table = pd.DataFrame({method: np.ravel(fit) for method, fit in weights.items()}, list(names))
    table.plot.bar(ax=axes, color=[BLUE, ORANGE], rot=30, width=0.8)
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.set(title="Two fits to the same card holders", ylabel="weight (dollars per sd)")
    plt.show()


def contest(errors: pd.DataFrame) -> None:
    """Draw each method's test error, with a group of bars for each kind of truth."""
    (axes,) = panels(height=3.4)
    errors.plot.bar(ax=axes, color=[BLUE, ORANGE], rot=0)
    axes.set(title="Each penalty suits a kind of truth", ylabel="test error")
    plt.show()

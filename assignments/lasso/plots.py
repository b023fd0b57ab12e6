"""The plots of the lasso lesson."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike
from plot_style import BLACK, BLUE, DASHES, GREY, ORANGE, RED, SKY, panels, weight_paths


def shrinking(wished: np.ndarray, lasso: ArrayLike, ridge: np.ndarray) -> None:
    """Draw what each penalty makes of a single weight."""
    (axes,) = panels()
    axes.plot(wished, np.ravel(lasso), "-", label="lasso: your soft threshold")
    axes.plot(wished, ridge, "--", label="ridge")
    axes.plot(wished, wished, ":", color=GREY, label="no penalty")
    axes.set(xlabel="z, the weight with no penalty", ylabel="penalized weight")
    axes.legend()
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


def paths(penalties: np.ndarray, weights: Sequence[ArrayLike], names: Sequence[str]) -> None:
    """Draw each weight against the penalty, and the number that are not zero."""
    lines, counts = panels(2, width=4.8, height=4)
    table = np.array([np.ravel(fit) for fit in weights])
    weight_paths(lines, penalties, weights, names)
    lines.set(title="Lasso paths", xlabel="penalty λ", ylabel="weight (mpg per sd)")
    lines.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    # At lambda_max itself, rounding can leave a weight of about 1e-16.
    counts.semilogx(penalties, np.sum(np.abs(table) > 1e-12, axis=1), "o", markersize=4)
    counts.set(title="Predictors in the model", xlabel="penalty λ", ylabel="nonzero weights")
    plt.show()


def disc_and_diamond(
    Z: np.ndarray, free: ArrayLike, lasso: ArrayLike, names: Sequence[str]
) -> None:
    """Draw where the ellipses of equal RSS first touch a disc and a diamond of one radius."""
    centre, on_diamond = np.ravel(free), np.ravel(lasso)
    budget = np.abs(on_diamond).sum()
    angles = np.linspace(0, 2 * np.pi, 2001)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    disc, diamond = budget * circle, budget * circle / np.abs(circle).sum(axis=1, keepdims=True)

    def distance(points: np.ndarray) -> np.ndarray:
        """The square root of how much more RSS the points have than least squares."""
        return np.linalg.norm((points - centre) @ Z.T, axis=-1)

    regions = {
        "Ridge: a disc": (disc, disc[distance(disc).argmin()]),
        "Lasso: a diamond": (diamond, on_diamond),
    }
    for axes, (title, (edge, fit)) in zip(panels(2, width=4.8, height=4), regions.items()):
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.fill(*edge.T, color=SKY, alpha=0.5, label="within budget")
        touching = circle * (distance(fit) / distance(centre + circle))[:, None]
        axes.plot(*(centre + touching).T, color=RED, label="equal RSS")
        for size in (0.5, 1.5):
            axes.plot(*(centre + size * touching).T, color=RED, linewidth=0.7, linestyle=":")
        axes.plot(*centre, "x", color=BLACK, label="least squares")
        axes.plot(*fit, "o", color=BLACK, label="penalized fit")
        axes.set(title=title, xlabel=f"weight on {names[0]}", ylabel=f"weight on {names[1]}")
        axes.set(aspect="equal", xlim=(-2.7 * budget, 1.2 * budget))
        axes.set_ylim(-1.2 * budget, 1.4 * budget)
    plt.figlegend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    plt.show()


def priors_and_posteriors(
    candidates: np.ndarray, posteriors: Mapping[float, np.ndarray], peaks: Mapping[float, ArrayLike]
) -> None:
    """Draw the Laplace prior beside the normal, and the posterior for each Laplace scale."""
    before, after = panels(2, width=4.7, height=3.6)
    grid = np.linspace(-6, 6, 601)
    before.plot(grid, np.exp(-np.abs(grid)) / 2, "-", color=BLUE, label="Laplace, s = 1")
    before.plot(
        grid, np.exp(-(grid**2) / 4) / np.sqrt(4 * np.pi), "--", color=ORANGE, label="normal"
    )
    before.set(title="Two priors with the same variance", xlabel="weight", ylabel="density")
    before.legend()
    for (scale, curve), dashes in zip(posteriors.items(), cycle(DASHES)):
        after.plot(candidates, curve / curve.max(), dashes, label=f"s = {scale:g}")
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

"""The plots of the lesson on subset selection."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import sliders
from matplotlib.axes import Axes
from plot_style import BLACK, BLUE, GREY, ORANGE, RED, SKY, panels

SIZE = "number of predictors, k"


def every_subset(rss: Mapping[frozenset[int], float]) -> None:
    """Plot each subset's RSS by its size, and join the lowest of each size."""
    (axes,) = panels()
    millions = pd.Series(list(rss.values()), index=[len(kept) for kept in rss]) / 1e6
    spread = np.random.default_rng(0).uniform(-0.15, 0.15, len(millions))  # or the dots would merge
    axes.scatter(millions.index + spread, millions, s=9, color=SKY, label="one subset")
    axes.plot(millions.groupby(level=0).min(), "o-", color=RED, label="the best of its size")
    axes.set(xlabel=SIZE, ylabel="RSS (millions)", title="Every subset of Credit's predictors")
    axes.set_ylim(bottom=0)
    plt.figlegend(loc="outside lower center", ncols=2)
    plt.show()


def choices(
    by_search: Mapping[str, Sequence[Sequence[int]]],
    names: Sequence[str],
    rss: Mapping[frozenset[int], float],
) -> None:
    """Mark the columns that each search keeps. The first search is the one to match."""
    best = next(iter(by_search.values()))
    grid = panels(len(by_search), width=3.4, height=4.2)
    for axes, (search, subsets) in zip(grid, by_search.items()):
        for kept, target in zip(subsets, best):
            colour, marker = (BLUE, "s") if set(kept) == set(target) else (ORANGE, "D")
            axes.scatter(kept, [len(kept)] * len(kept), s=90, color=colour, marker=marker)
            axes.text(len(names), len(kept), f"{rss[frozenset(kept)] / 1e6:.2f}", va="center")
        axes.set_xticks([*range(len(names)), len(names) + 0.7], [*names, "RSS (millions)"])
        axes.tick_params(axis="x", rotation=90)
        axes.set(title=search, yticks=[len(kept) for kept in subsets])
        axes.set(xlim=(-0.7, len(names) + 2), ylim=(len(subsets) + 0.6, 0.4))
    grid[0].set_ylabel(SIZE)
    grid[0].scatter([], [], color=BLUE, marker="s", label="the best subset of its size")
    grid[0].scatter([], [], color=ORANGE, marker="D", label="another subset")
    plt.figlegend(loc="outside lower center", ncols=2)
    plt.show()


def _ring(axes: Axes, scores: pd.Series, size: Any) -> None:
    axes.plot(size, scores.loc[size], "o", color=RED, fillstyle="none", markersize=14)


def criteria(scores: pd.DataFrame) -> None:
    """Plot each score by size, and ring its choice."""
    for axes, name in zip(panels(scores.shape[1], width=2.7, height=3.2), scores.columns):
        size = scores[name].idxmax() if "R²" in name else scores[name].idxmin()
        axes.plot(scores[name], "o-")
        _ring(axes, scores[name], size)
        axes.set(title=f"{name} keeps {size}", xlabel=SIZE, xticks=scores.index)
        axes.margins(0.1)
    plt.show()


def explore_charge(rss: pd.Series, rows: int) -> None:
    """Plot misfit plus a charge by size, with a slider for the charge."""
    # Differences between sizes are all that a choice depends on.
    misfit = rows * np.log(rss / rss.min())
    named = {2.0: " (AIC)", float(np.log(rows)): " (BIC)"}

    def draw(charge: float) -> None:
        (axes,) = panels()
        score = misfit + charge * misfit.index.to_numpy()
        score -= score.min()
        axes.plot(score, "o-")
        _ring(axes, score, score.idxmin())
        axes.set_title(f"A charge of {charge:.3g}{named.get(charge, '')} keeps {score.idxmin()}")
        axes.set(xlabel=SIZE, ylabel="score, above the lowest", xticks=rss.index, ylim=(-3, 50))

    charges = sorted([0, 0.25, 0.5, 1, 1.5, 3, 4, 5, 8, 12, 20, 30, 40, *named])
    sliders.explore(draw, charge=sliders.Slider("charge for each coefficient", charges, 2.0))


def explore_path(
    response: np.ndarray,
    predictions: Mapping[int, np.ndarray],
    groups: Mapping[str, slice],
    entrants: Sequence[str],
) -> None:
    """Plot predicted against actual balances, with a slider for the number of predictors."""
    lowest = min(each[rows].min() for each in predictions.values() for rows in groups.values())

    def draw(size: int) -> None:
        (axes,) = panels(width=5.8, height=4.4)
        axes.axline((0, 0), slope=1, color=GREY, linewidth=0.8)
        for (name, rows), colour, marker in zip(groups.items(), (BLUE, ORANGE), "o^"):
            actual, predicted = response[rows], predictions[size][rows]
            label = f"{name}: RMSE {np.sqrt(np.mean((actual - predicted) ** 2)):.0f}"
            axes.scatter(actual, predicted, s=18, color=colour, marker=marker, label=label)
        noise = list(entrants[:size]).count("noise")
        axes.set_title(f"k = {size} (noise columns: {noise}). Last in: {entrants[size - 1]}")
        axes.set(xlabel="balance (dollars)", ylabel="predicted balance (dollars)")
        axes.set(xlim=(-100, 1900), ylim=(lowest - 100, 2100))
        axes.legend(loc="upper left")

    sliders.explore(draw, size=sliders.Slider("predictors k", predictions, 20))


def path_errors(scores: pd.DataFrame) -> None:
    """Plot the training and validation errors by size, and BIC beside them."""
    errors, criterion = panels(2, width=4.8)
    errors.plot(scores["training"], "o-", color=BLUE, markersize=3, label="training")
    errors.plot(scores["validation"], "^-", color=ORANGE, markersize=4, label="validation")
    _ring(errors, scores["validation"], scores["validation"].idxmin())
    errors.set(xlabel=SIZE, ylabel="RMSE (dollars)", title="Held-out rows choose a small model")
    errors.legend(loc="center right")
    criterion.plot(scores["BIC"], "s-", color=BLACK, markersize=3)
    _ring(criterion, scores["BIC"], scores["BIC"].idxmin())
    criterion.set(xlabel=SIZE, ylabel="BIC", title="BIC chooses the largest")
    plt.show()


def test_errors(by_model: Mapping[str, float]) -> None:
    """Draw a bar for each model's error on the test set."""
    (axes,) = panels(height=2.4)
    bars = axes.barh(list(by_model), list(by_model.values()), color=BLUE)
    axes.bar_label(bars, fmt="%.0f", padding=3)
    axes.set(
        xlabel="RMSE on the test set (dollars)", title="Selection lowers the error on new rows"
    )
    axes.invert_yaxis()
    plt.show()

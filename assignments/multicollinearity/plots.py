"""The plots of the multicollinearity lesson."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import sliders
from numpy.typing import ArrayLike
from plot_style import BLACK, BLUE, GREEN, GREY, ORANGE, RED, SKY, panels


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


def drag_the_correlation() -> None:
    """Let the student correlate two predictors, and watch their estimated weights scatter."""
    rows, rng = 50, np.random.default_rng(0)
    draws = rng.normal(size=(rows, 2))
    # Exactly uncorrelated and standardized, so that the slider's value is the sample's too.
    first, other = np.linalg.qr(draws - draws.mean(axis=0)).Q.T * np.sqrt(rows - 1)
    noise = rng.normal(size=(rows, 300))

    def draw(r: float) -> None:
        second = r * first + np.sqrt(1 - r**2) * other
        weights = 1 + np.linalg.pinv(np.column_stack([first, second])) @ noise
        data, estimates = panels(2, width=3.7, height=3.7)
        data.plot(first, second, "o", markersize=4)
        data.set(title=f"Predictors: r = {r:.2f}", xlabel="first", ylabel="second")
        data.set(xlim=(-3.5, 3.5), ylim=(-3.5, 3.5), xticks=[-2, 0, 2], yticks=[-2, 0, 2])
        estimates.axhline(0, color=GREY, linewidth=0.8)
        estimates.axvline(0, color=GREY, linewidth=0.8)
        estimates.plot(*weights, ".", color=ORANGE, alpha=0.6)
        estimates.plot(1, 1, "+", color=BLACK, markersize=12, label="the truth")
        estimates.set(title=f"Estimates: sd of w₁ = {weights[0].std(ddof=1):.2f}")
        estimates.set(xlabel="w₁", xlim=(-2.5, 4.5), xticks=[-1, 1, 3])
        estimates.set(ylabel="w₂", ylim=(-2.5, 4.5), yticks=[-1, 1, 3])
        estimates.legend(loc="lower center")

    correlations = [-0.99, -0.98, *np.arange(-19, 20) / 20, 0.97, 0.98, 0.99]
    sliders.explore(draw, r=sliders.Slider("correlation r", correlations, 0.95))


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
    """Draw tables of two columns, each with its axes and its condition number."""
    row = panels(len(tables), width=3.2, height=3.3)
    for axes, table, condition in zip(row, tables, np.ravel(conditions).real):
        axes.plot(table[:, 0], table[:, 1], "o", markersize=3, alpha=0.4)
        scaled = table / table.std(axis=0)
        for direction in np.array([[1, 1], [1, -1]]) / np.sqrt(2):
            reach = 2 * np.std(scaled @ direction) * direction
            axes.plot(*np.transpose([-reach, reach]), "-", color=RED, linewidth=2)
        axes.set(title=f"κ = {condition:.1f}", xlabel="first column", ylabel="second column")
        axes.set(xlim=(-3.5, 3.5), ylim=(-3.5, 3.5), aspect="equal")
    plt.show()


def singular_values(spectra: pd.DataFrame) -> None:
    """Draw the singular values of several tables, each named by the column added to it."""
    (axes,) = panels(height=3.4)
    places = np.arange(1, len(spectra) + 1)
    for added, style in zip(spectra, ("o-", "s--", "^:")):
        axes.semilogy(places, spectra[added], style, label=f"with {added}")
    axes.set_xticks(places, [f"$s_{place}$" for place in places])
    axes.set(title="A near copy makes one singular value tiny", ylabel="singular value")
    axes.legend()
    plt.show()


def formula_and_simulation(
    variances: ArrayLike, simulated: pd.DataFrame, pair: tuple[str, str]
) -> None:
    """Draw predicted variances over simulated ones, and two weights across the studies."""
    left, right = panels(2, width=4.7, height=3.6)
    names = list(simulated.columns)
    left.bar(names, simulated.var(), color=SKY, label="simulation")
    left.plot(names, np.ravel(variances).real, "D", color=BLACK, label="the formula")
    left.set(title="Variance of each weight", ylabel="variance (mm Hg per sd, squared)")
    left.legend()
    right.plot(simulated[pair[0]], simulated[pair[1]], "o", color=BLUE, markersize=3, alpha=0.5)
    right.set(
        title=f"Two weights in {len(simulated)} studies",
        xlabel=f"weight on {pair[0]} (mm Hg per sd)",
        ylabel=f"weight on {pair[1]} (mm Hg per sd)",
    )
    plt.show()


def error_by_columns_kept(errors: pd.Series, chosen: int) -> None:
    """Draw the held-out error of the models keep_10, keep_9 and so on, and ring the chosen one."""
    (axes,) = panels(height=3.3)
    counts = [int(name.removeprefix("keep_")) for name in errors.index]
    axes.plot(counts, errors, "o-")
    ring = {"markersize": 14, "fillstyle": "none", "color": RED, "markeredgewidth": 2}
    axes.plot(chosen, errors[f"keep_{chosen}"], "o", label="where the limit stops", **ring)
    axes.invert_xaxis()
    axes.set(title="Dropping the largest VIF in turn", xlabel="predictors kept")
    axes.set(ylabel="held-out MSE", ylim=(8, 14))
    axes.legend(loc="upper center")
    plt.show()


def course_map() -> None:
    """Draw the course: the problem, the three families of remedy, and the choice among them."""
    (axes,) = panels(width=9, height=4.4)

    def box(x: float, y: float, text: str, colour: str) -> None:
        frame = {"boxstyle": "round,pad=0.6", "facecolor": "white", "edgecolor": colour, "lw": 2}
        axes.text(x, y, text, ha="center", va="center", bbox=frame, linespacing=1.5)

    def arrow(start: tuple[float, float], end: tuple[float, float]) -> None:
        axes.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": GREY})

    box(0, 4, "Least squares", GREY)
    arrow((0, 3.8), (0, 3.42))
    box(0, 3.1, "Multicollinearity\nwhy the weights vary so much", BLACK)
    for x, family, lessons, colour in [
        (-1, "SELECT predictors", "Subset selection\n(best, forward and backward)", BLUE),
        (0, "PENALIZE the weights", "Ridge regression\nThe lasso and the elastic net", ORANGE),
        (
            1,
            "REDUCE the dimension",
            "Principal components regression\nPartial least squares",
            GREEN,
        ),
    ]:
        arrow((0.3 * x, 2.76), (0.8 * x, 2.15))
        box(x, 1.7, f"{family}\n{lessons}", colour)
        arrow((0.8 * x, 1.25), (0.3 * x, 0.64))
    box(0, 0.3, "Model selection\ntuning and comparing them", GREY)
    axes.set(xlim=(-1.5, 1.5), ylim=(-0.1, 4.3))
    axes.set_axis_off()
    plt.show()

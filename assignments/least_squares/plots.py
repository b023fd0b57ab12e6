"""The plots of the least-squares lesson."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import sliders
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from plot_style import BLACK, BLUE, GREEN, GREY, ORANGE, RED, SKY, panels


def against_each(X: np.ndarray, y: np.ndarray, names: Sequence[str], response: str) -> None:
    """Draw the response against each predictor."""
    for axes, column, name in zip(panels(len(names), width=3.2, height=3), X.T, names):
        axes.plot(column, y, "o", markersize=4)
        axes.set(xlabel=name, ylabel=response)
    plt.show()


def _line_and_residuals(axes: Axes, x: np.ndarray, y: np.ndarray, b: float, w: float) -> None:
    fitted, ends = b + w * x, np.array([1.0, 6.0])
    axes.vlines(x, fitted, y, color=ORANGE, label="residuals")
    axes.plot(ends, b + w * ends, color=BLACK, label=f"b = {b:.1f}, w = {w:.2f}")
    axes.plot(x, y, "o", color=BLUE, markersize=4)
    axes.set(title=f"RSS = {np.sum((y - fitted) ** 2):.0f}", xlim=ends, ylim=(0, 40))
    axes.set(xlabel="wt (1000 lb)", ylabel="mpg")
    axes.legend(loc="upper right")


def drag_the_line(wt: ArrayLike, mpg: np.ndarray) -> None:
    """Let the student move a line through the cars, and watch its residuals."""

    def draw(b: float, w: float) -> None:
        (axes,) = panels()
        _line_and_residuals(axes, np.asarray(wt), mpg, b, w)

    sliders.explore(
        draw,
        b=sliders.Slider("intercept b", np.arange(30, 91) / 2, 20),
        w=sliders.Slider("slope w", np.arange(-80, 11) / 10, 0),
    )


def best_line(wt: ArrayLike, mpg: np.ndarray) -> None:
    """Draw the least-squares line with its residuals, and its place on the contours of RSS."""
    x = np.asarray(wt)
    w, b = np.polyfit(x, mpg, 1)
    line, bowl = panels(2, width=4.8)
    _line_and_residuals(line, x, mpg, b, w)
    line.set_title(f"The least-squares line: {line.get_title()}")

    slopes, intercepts = np.meshgrid(np.linspace(-10, 1, 150), np.linspace(15, 55, 150))
    rss = np.sum((mpg - intercepts[..., None] - slopes[..., None] * x) ** 2, axis=-1)
    contours = bowl.contour(slopes, intercepts, rss, [400, 700, 1500, 4000], colors=GREY)
    bowl.clabel(contours, fontsize=8)
    bowl.plot(0, 20, "s", color=BLUE, label="the flat line")
    bowl.plot(w, b, "*", color=RED, markersize=11, label="least squares")
    bowl.set(title="The RSS of every line", xlabel="slope w", ylabel="intercept b")
    bowl.legend(loc="lower left")
    plt.show()


def projection(x: np.ndarray, y: np.ndarray) -> None:
    """Draw a response of three rows above the plane of x and the ones, with its projection."""
    ones = np.ones(3)
    along, across = ones / np.linalg.norm(ones), (x - x.mean()) / np.linalg.norm(x - x.mean())
    up = np.cross(along, across)
    up *= np.sign(up @ y)
    fitted = y - (y @ up) * up
    to_page = np.array([along - 0.3 * across, 2.6 * up - 0.45 * across])  # an oblique view

    (axes,) = panels(width=7.5, height=4)
    corners = [(-0.9, -1.0), (7.6, -1.0), (7.6, 5.4), (-0.9, 5.4)]
    axes.fill(*to_page @ np.transpose(corners @ np.array([along, across])), color=SKY, alpha=0.25)
    axes.text(*to_page @ (-0.5 * along + 5 * across), "the column space of $A$")

    def listed(vector: np.ndarray) -> str:
        return "(" + ", ".join(f"{entry:.3g}" for entry in vector).replace("-", "−") + ")"

    origin = np.zeros(3)
    for name, start, end, colour, label_at in [
        ("ones", origin, ones, GREY, (4, -4)),
        ("$x$", origin, x, GREY, (-68, -12)),
        (r"$\hat y$", origin, fitted, GREEN, (-25, -16)),
        ("$y$", origin, y, BLUE, (-95, 0)),
        ("$e$", fitted, y, RED, (7, -20)),
    ]:
        arrow = {"arrowstyle": "-|>", "color": colour, "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", to_page @ end, to_page @ start, arrowprops=arrow)
        label = f"{name} = {listed(end - start)}"
        axes.annotate(label, to_page @ end, label_at, textcoords="offset points", color=colour)

    back, rise = -0.35 * fitted / np.linalg.norm(fitted), 0.11 * up
    right_angle = fitted + np.array([back, back + rise, rise])
    axes.plot(*to_page @ right_angle.T, color=BLACK, linewidth=1)
    axes.set(title="The fit is the point of the plane nearest to $y$", aspect="equal")
    axes.set_ylim(top=(to_page @ y)[1] + 0.4)
    axes.set_axis_off()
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


def score_by_noise(train_scores: np.ndarray, test_scores: np.ndarray) -> None:
    """Draw R² on training and test rows, with 0, 1, 2 and more columns of noise in the model."""
    (axes,) = panels(height=3.4)
    axes.plot(train_scores, "o-", markersize=4, label="training cars")
    axes.plot(test_scores, "s--", markersize=4, label="test cars")
    axes.set(
        title="Useless columns raise the training score and lower the test score",
        xlabel="columns of noise added",
        ylabel="average $R^2$",
    )
    axes.title.set_size(11)
    axes.legend()
    plt.show()


def repeated_studies(weights: ArrayLike, margins: np.ndarray, truth: float) -> None:
    """Draw a weight's estimates from many studies, and the first studies' confidence intervals."""
    estimates, shown = np.asarray(weights), 60
    left, right = panels(2, width=4.8)
    left.hist(estimates, bins=30, color=SKY)
    left.axvline(truth, color=BLACK, label="true weight")
    left.set(title=f"{len(estimates)} estimates, with sd {estimates.std(ddof=1):.2f}")
    left.set(xlabel="estimated weight of wt", ylabel="number of studies")
    left.legend()

    captures = np.abs(estimates[:shown] - truth) <= margins[:shown]
    for kept, style, colour, label in [
        (captures, ".", BLUE, "captures it"),
        (~captures, "D", RED, "misses it"),
    ]:
        at = np.flatnonzero(kept)
        right.errorbar(
            at + 1, estimates[at], margins[at], fmt=style, color=colour, linewidth=1, label=label
        )
    right.axhline(truth, color=BLACK, label="true weight")
    right.set(title=f"The first {shown} confidence intervals", xlabel="study")
    right.set(ylabel="weight of wt")
    right.margins(y=0.2)
    right.legend(ncols=3, loc="upper center", fontsize=8)
    plt.show()


def intervals(weights: ArrayLike, margins: np.ndarray, names: Sequence[str]) -> None:
    """Draw each standardized weight with its confidence interval."""
    (axes,) = panels(height=2.6)
    rows = np.arange(len(names))
    axes.axvline(0, color=GREY, linewidth=1)
    axes.errorbar(np.ravel(weights), rows, xerr=margins, fmt="o", capsize=4)
    axes.set_yticks(rows, names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.set(title="95% confidence intervals", xlabel="weight (mpg per standard deviation)")
    plt.show()


def accuracy(
    answers: Mapping[str, np.ndarray], truth: np.ndarray, matrix: np.ndarray, target: np.ndarray
) -> None:
    """Draw how well each answer matches the truth, and how well it satisfies its system."""
    comparisons = {
        "Coefficients against NIST's": [answer / truth for answer in answers.values()],
        "Left sides against right sides": [matrix @ answer / target for answer in answers.values()],
    }
    for axes, (title, ratios) in zip(panels(2, width=4.8, height=2.9), comparisons.items()):
        worst = np.abs(np.array(ratios) - 1).max(axis=1)
        digits = -np.log10(np.clip(worst, 1e-16, 1)) + 0.0  # adding 0.0 turns −0.0 into 0.0
        axes.bar_label(axes.barh(list(answers), digits, color=BLUE), fmt="%.1f", padding=3)
        axes.invert_yaxis()
        axes.set(title=title, xlabel="digits that agree, at worst (more is better)", xlim=(0, 18))
        axes.set_xticks(range(0, 17, 4))
    plt.show()

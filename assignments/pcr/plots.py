"""The plots of the lesson on principal components regression."""

from collections.abc import Iterable, Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Circle
from numpy.typing import ArrayLike
from plot_style import BLACK, BLUE, GREY, ORANGE, RED, panels
from sliders import Slider, explore

NAMED_CARS = ("Lincoln Continental", "Honda Civic", "Maserati Bora")


def _draw_cloud(axes: Axes, pair: pd.DataFrame) -> None:
    axes.scatter(pair.iloc[:, 0], pair.iloc[:, 1], color=GREY, s=18)
    across, up = (f"{name}, standardized" for name in pair.columns)
    axes.set(xlabel=across, ylabel=up, xlim=(-3, 3), ylim=(-3, 3), aspect="equal")


def turn_the_line(pair: pd.DataFrame) -> None:
    """Project two standardized columns on a line whose angle can be dragged."""
    points = pair.to_numpy()

    def draw(degrees: int) -> None:
        (axes,) = panels(width=4.8, height=4.6)
        _draw_cloud(axes, pair)
        direction = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
        positions = points @ direction
        feet = np.outer(positions, direction)
        axes.add_collection(LineCollection(list(zip(points, feet)), color=GREY, linewidth=0.6))
        axes.plot(*np.outer(direction, [-5, 5]), color=BLUE, linewidth=1)
        axes.scatter(*feet.T, color=BLUE, s=14)
        axes.set_title(f"At {degrees}°, the positions have variance {positions.var(ddof=1):.2f}")

    explore(draw, degrees=Slider("angle, in degrees", range(0, 181, 5), 10))


def components(pair: pd.DataFrame, directions: np.ndarray, variances: np.ndarray) -> None:
    """Draw two directions over two standardized columns, and the scores beside them."""
    columns, turned = panels(2, width=4.2)
    _draw_cloud(columns, pair)
    directions = np.asarray(directions)
    for name, direction, variance, style, colour in zip(
        ("first", "second"), directions.T, variances, ("-", "--"), (BLUE, RED)
    ):
        ends = np.outer(direction, [-2, 2]) * np.sqrt(variance)
        label = f"{name}: variance {variance:.3f}"
        columns.plot(*ends, linestyle=style, color=colour, linewidth=2, label=label)
    columns.set_title("The directions")
    columns.legend(loc="lower right")
    turned.scatter(*(pair.to_numpy() @ directions).T, color=GREY, s=18)
    turned.set(xlabel="first score", ylabel="second score", title="The scores")
    turned.set(xlim=(-3.2, 3.2), ylim=(-3.2, 3.2), aspect="equal")
    plt.show()


def loadings(sizes: pd.DataFrame) -> None:
    """Draw each column as a panel of bars, one for each predictor."""
    for axes, (title, values) in zip(panels(sizes.shape[1], width=3.2, height=3.4), sizes.items()):
        axes.barh(sizes.index, values, color=BLUE)
        axes.set(title=title, xlabel="size of loading", xlim=(0, 1.05))
        axes.invert_yaxis()
    plt.show()


def explained(shares: Mapping[str, np.ndarray]) -> None:
    """Give each table's cumulative share of variance a panel."""
    for axes, (name, share) in zip(panels(len(shares), width=4.4, height=3.4), shares.items()):
        counts = range(len(share) + 1)
        axes.plot(counts, [0, *share], marker="o", label=f"the {name}")
        axes.plot([0, len(share)], [0, 1], "--", color=GREY, label="uncorrelated columns")
        axes.set(xlabel="components, k", ylabel="explained variance", xticks=counts)
        axes.set_title(f"The {name}: {len(share)} columns")
        axes.legend(loc="lower right")
    plt.show()


def _draw_circle(
    axes: Axes, names: Iterable[str], directions: ArrayLike, variances: np.ndarray
) -> None:
    axes.add_patch(Circle((0, 0), 1, fill=False, color=GREY))
    axes.axhline(0, color=GREY, linewidth=0.5)
    axes.axvline(0, color=GREY, linewidth=0.5)
    for name, (across, up) in zip(names, np.asarray(directions) * np.sqrt(variances)):
        axes.arrow(0, 0, across, up, color=BLUE, head_width=0.03, length_includes_head=True)
        # A label that continues its arrow cannot cross a neighbouring one.
        axes.text(
            1.03 * across,
            1.03 * up,
            name,
            rotation=np.degrees(np.arctan(up / across)),
            rotation_mode="anchor",
            ha="left" if across > 0 else "right",
            va="center",
            fontsize="small",
        )
    axes.set(xlim=(-1.25, 1.25), ylim=(-1.25, 1.25), aspect="equal")
    axes.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1], title="The circle of correlations")
    axes.set_xlabel("correlation with the first component")
    axes.set_ylabel("correlation with the second component")


def circle(names: Iterable[str], directions: ArrayLike, variances: np.ndarray) -> None:
    """Draw each column's correlations with the first two components as an arrow."""
    (axes,) = panels(width=5, height=4.8)
    _draw_circle(axes, names, directions, variances)
    plt.show()


def map_and_circle(
    cars: pd.DataFrame, scores: np.ndarray, directions: ArrayLike, variances: np.ndarray
) -> None:
    """Plot the cars by their first two scores, beside the circle of correlations."""
    rows, columns = panels(2, width=5, height=4.8)
    named = cars.index.isin(NAMED_CARS)
    rows.scatter(*scores.T, color=np.where(named, RED, GREY), s=20)
    for name, point in zip(cars.index[named], scores[named]):
        away = 9 * np.sign(point[1])
        rows.annotate(
            name.split()[0], point, (0, away), textcoords="offset points", ha="center", va="center"
        )
    rows.set(xlabel="first score", ylabel="second score", title="A map of the cars")
    rows.set(xlim=(-5, 5), ylim=(-5, 5), aspect="equal")
    _draw_circle(columns, cars.columns, directions, variances)
    plt.show()


def _draw_errors(axes: Axes, errors: Mapping[int, float]) -> None:
    axes.plot(list(errors), list(errors.values()), marker="o")
    axes.set(xlabel="components, k", ylabel="mean squared error", xticks=list(errors))
    axes.set_title("Cross-validated error")


def drag_components(errors: Mapping[int, float], weights: dict[int, pd.Series]) -> None:
    """Show the error and the weights for a number of components that can be dragged."""
    widest = 1.05 * pd.DataFrame(weights).abs().to_numpy().max()

    def draw(count: int) -> None:
        curve, bars = panels(2, width=4.4, height=3.4)
        _draw_errors(curve, errors)
        curve.plot(count, errors[count], "o", color=RED, fillstyle="none", markersize=14)
        bars.barh(weights[count].index, weights[count], color=BLUE)
        bars.axvline(0, color=GREY, linewidth=0.8)
        bars.set(xlabel="mpg per standard deviation", xlim=(-widest, widest))
        bars.set_title(f"Weights with k = {count}")
        bars.invert_yaxis()

    explore(draw, count=Slider("components, k", errors, 1))


def test_cars(actual: np.ndarray, predicted: Mapping[str, np.ndarray]) -> None:
    """Plot each model's predictions for the test cars against their true mpg."""
    everything = np.concatenate([actual, *predicted.values()])
    ends = (everything.min() - 1, everything.max() + 1)
    for axes, (name, values) in zip(panels(len(predicted), width=4.4), predicted.items()):
        axes.plot(ends, ends, "--", color=GREY, label="a perfect prediction")
        axes.vlines(actual, actual, values, color=BLUE, linewidth=0.8)
        axes.scatter(actual, values, color=BLUE)
        axes.set(xlabel="true mpg", ylabel="predicted mpg")
        axes.set_title(f"{name}: test error {np.mean((actual - values) ** 2):.1f}")
        axes.legend(loc="upper left")
    plt.show()


def bias_and_variance(parts: pd.DataFrame, noise: float) -> None:
    """Stack noise, variance and squared bias, so that each bar's height is the test error."""
    (axes,) = panels(width=7.5)
    axes.bar(parts.index, noise, color="lightgrey", label="noise, σ²")
    axes.bar(parts.index, parts["variance"], bottom=noise, color=ORANGE, label="variance")
    below = noise + parts["variance"]
    tops = axes.bar(parts.index, parts["squared bias"], bottom=below, color=BLUE)
    tops.set_label("squared bias")
    axes.bar_label(tops, [f"{total:.1f}" for total in below + parts["squared bias"]])
    axes.set(xlabel="components, k", ylabel="expected test error", xticks=parts.index)
    axes.set_title("The three parts of PCR's test error")
    axes.set_ylim(0, 1.1 * (below + parts["squared bias"]).max())
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), reverse=True)
    plt.show()


def factors(kept: pd.DataFrame) -> None:
    """Plot the share of each component's slope that each method keeps."""
    (axes,) = panels()
    counts = range(1, len(kept) + 1)
    for (name, values), style in zip(kept.items(), ("s--", "o-")):
        axes.plot(counts, values, style, label=name)
    axes.set(xlabel="component l, largest variance first", ylabel="share of the slope kept")
    axes.set(xticks=counts, title="PCR cuts, ridge shrinks")
    axes.legend()
    plt.show()


def sheep(weighings: np.ndarray, feed: np.ndarray, errors: Mapping[str, float]) -> None:
    """Shade the two weighings by the response, and compare some fits' errors."""
    shaded, compared = panels(2, width=4.8)
    points = shaded.scatter(*weighings.T, c=feed, cmap="cividis", s=22)
    plt.colorbar(points, ax=shaded, label="feed eaten (kg)")
    shaded.set(xlabel="spring weight (kg)", ylabel="autumn weight (kg)", title="Simulated sheep")
    drawn = compared.bar(list(errors), list(errors.values()), color=ORANGE)
    compared.margins(y=0.1)
    compared.bar_label(drawn, fmt="%.0f")
    compared.set(ylabel="mean squared error", title="Predicting the feed")
    plt.show()


def credit(
    errors: Mapping[int, float], weights: dict[int, pd.Series], named: Sequence[str]
) -> None:
    """Plot the weights by number of components, picking out the named ones, and the error."""
    paths, curve = panels(2, width=4.8)
    table = pd.DataFrame(weights).T
    others = paths.plot(table.drop(columns=list(named)), "-", color=GREY, linewidth=0.7)
    for name, style, colour in zip(named, ("o-", "s--"), (BLUE, RED)):
        paths.plot(table[name], style, color=colour, fillstyle="none", label=name)
    others[0].set_label("the others")
    paths.set(xlabel="components, k", ylabel="dollars per standard deviation")
    paths.set(xticks=table.index, title="Weights")
    paths.legend(loc="upper left")
    _draw_errors(curve, errors)
    curve.set_ylim(bottom=0)
    plt.show()


def spiral(points: np.ndarray, turned: np.ndarray, direction: np.ndarray) -> None:
    """Draw the first direction through a spiral, and the scores against the angle turned."""
    table = pd.DataFrame(points)
    scaled = ((table - table.mean()) / table.std()).to_numpy()
    cloud, scores = panels(2, width=4.4)
    cloud.scatter(*scaled.T, c=turned, cmap="cividis", s=14)
    cloud.plot(*np.outer(direction, [-2.5, 2.5]), "--", color=BLACK)
    cloud.set(xlabel="first column, standardized", ylabel="second column, standardized")
    cloud.set(aspect="equal", title="A spiral and its first direction")
    scores.scatter(turned, scaled @ direction, c=turned, cmap="cividis", s=14)
    scores.set(xlabel="angle turned (radians)", ylabel="first score")
    scores.set_title("One score, several places")
    plt.show()

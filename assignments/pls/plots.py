"""The plots of the lesson on partial least squares."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from plot_style import BLACK, BLUE, GREY, ORANGE, RED, panels
from sliders import Slider, explore

MARKERS = "os^D"


def drag_direction(pair: pd.DataFrame, mpg: np.ndarray, chosen: ArrayLike) -> None:
    """Plot what each method maximizes by angle, and the scores at an angle that can be dragged."""
    degrees = np.arange(-90, 181)
    angles = np.radians(degrees)
    scores = pd.DataFrame(pair.to_numpy() @ [np.cos(angles), np.sin(angles)], columns=degrees)
    variances, covariances = scores.var(), scores.apply(pd.Series(mpg).cov)
    across, up = np.ravel(chosen)

    def draw(angle: int) -> None:
        aims, fit = panels(2, width=4.6, height=3.6)
        aims.plot(variances / variances.max(), "--", color=ORANGE, label="variance (PCR)")
        aims.plot(covariances / covariances.max(), color=BLUE, label="covariance (PLS)")
        aims.axvline(np.degrees(np.arctan2(up, across)), color=BLACK, linestyle=":")
        aims.axvline(angle, color=RED, linewidth=1, label="the slider")
        aims.set_xlabel("angle (0° is {}, 90° is {})".format(*pair.columns))
        aims.set(ylabel="share of its largest value", xticks=degrees[::45], title="Two aims")
        aims.legend(loc="lower center")
        fit.scatter(scores[angle], mpg, color=RED, s=18)
        fit.set(xlabel="score", ylabel="mpg", xlim=(-3.2, 3.2))
        fit.set_title(f"At {angle}°, the correlation is {scores[angle].corr(pd.Series(mpg)):.2f}")

    explore(draw, angle=Slider("angle, in degrees", range(-90, 181, 5), 135))


def deflation(
    names: Iterable[str], remainder: np.ndarray, first: np.ndarray, second: np.ndarray
) -> None:
    """Show the variance left in each column, and the first two scores."""
    left, scores = panels(2, width=4.8)
    left.barh(list(names), pd.DataFrame(remainder).var(), color=BLUE)
    left.invert_yaxis()
    left.set(xlabel="variance left, out of 1", xlim=(0, 1), title="After one deflation")
    scores.axhline(0, color=GREY, linewidth=0.8)
    scores.scatter(first, second, color=BLUE, s=20)
    scores.set(xlabel="first score", ylabel="second score")
    scores.set_title(f"The cars' scores: correlation {abs(np.corrcoef(first, second)[0, 1]):.3f}")
    plt.show()


def weight_paths(weights: pd.DataFrame, least_squares: pd.Series, named: Sequence[str]) -> None:
    """Plot each column against the number of components, ending at the least squares weights."""
    (axes,) = panels(width=7.5)
    others = axes.plot(weights.drop(columns=list(named)), "-", color=GREY, linewidth=0.7)
    others[0].set_label("the others")
    for name, marker in zip(named, cycle(MARKERS)):
        axes.plot(weights[name], marker=marker, fillstyle="none", label=name)
    last = np.full(len(least_squares), weights.index[-1])
    axes.scatter(last, least_squares, marker="x", color=BLACK, zorder=3, label="least squares")
    axes.set(xlabel="components, k", ylabel="mpg per standard deviation")
    axes.set(xticks=weights.index, title="PLS's weights on the cars")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()


def spectra(wavelengths: np.ndarray, absorbance: np.ndarray, octane: np.ndarray) -> None:
    """Draw each sample's spectrum, and its difference from the mean, shaded by octane."""
    measured, differences = panels(2, width=5)
    shades = plt.cm.ScalarMappable(plt.Normalize(octane.min(), octane.max()), "cividis")
    for axes, curves in ((measured, absorbance), (differences, absorbance - absorbance.mean(0))):
        for curve, colour in zip(curves, shades.to_rgba(octane)):
            axes.plot(wavelengths, curve, "-", color=colour, linewidth=0.6)
        axes.set(xlabel="wavelength (nm)", ylabel="absorbance")
    measured.set_title(f"{len(octane)} spectra")
    differences.set_title("Each minus the mean spectrum")
    plt.colorbar(shades, ax=differences, label="octane number")
    plt.show()


def errors(methods: Mapping[str, pd.DataFrame]) -> None:
    """Plot each method's training and cross-validated error by number of components."""
    scales = {"training": [0.03, 0.1, 0.2, 0.5, 1, 2], "cross-validated": [0.2, 0.3, 0.5, 1, 1.7]}
    for axes, (kind, ticks) in zip(panels(2, width=4.8), scales.items()):
        for (name, table), marker, style in zip(methods.items(), MARKERS, ("-", "--")):
            axes.plot(table[kind], marker=marker, linestyle=style, fillstyle="none", label=name)
            axes.set_xticks(table.index)
        axes.set(xlabel="components, k", ylabel="RMSE (log scale)", yscale="log")
        axes.set_yticks(ticks, labels=map(str, ticks))
        axes.minorticks_off()
        axes.set(ylim=(ticks[0], ticks[-1]), title=f"{kind.capitalize()} error")
        axes.legend()
    plt.show()


def test_samples(actual: np.ndarray, predicted: Mapping[str, np.ndarray]) -> None:
    """Plot by how much each model misses each test sample."""
    widest = 1.1 * max(np.abs(values - actual).max() for values in predicted.values())
    for axes, (name, values) in zip(panels(len(predicted), width=4.6), predicted.items()):
        misses = values - actual
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.vlines(actual, 0, misses, color=BLUE, linewidth=0.8)
        axes.scatter(actual, misses, color=BLUE)
        axes.set(xlabel="true octane number", ylabel="predicted minus true", ylim=(-widest, widest))
        axes.set_title(f"{name}: test RMSE {np.sqrt(np.mean(misses**2)):.2f}")
    plt.show()


def drag_components(weights: pd.DataFrame) -> None:
    """Plot the weights by wavelength, for a number of components that can be dragged."""
    widest = 1.05 * weights.abs().to_numpy().max()
    most = weights.columns[-1]

    def draw(count: int) -> None:
        (axes,) = panels(width=7.5)
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.plot(weights[most], color=GREY, linewidth=0.6, label=f"k = {most}, for comparison")
        axes.plot(weights[count], color=BLUE, linewidth=2, label=f"k = {count}")
        axes.set(xlabel="wavelength (nm)", ylabel="octane per standard deviation")
        axes.set(ylim=(-widest, widest), title="PLS's weights on part of the spectrum")
        axes.legend(loc="upper right", ncols=2)

    explore(draw, count=Slider("components, k", weights.columns, 3))


def bias_and_variance(parts: pd.DataFrame) -> None:
    """Give squared bias and variance a panel each, with a line for each method."""
    for axes, (part, values) in zip(panels(2, width=4.8), parts.items()):
        for name, style in (("PLS", "o-"), ("PCR", "s--")):
            axes.plot(values[name], style, fillstyle="none", label=name)
        axes.set(xlabel="components, k", ylabel=f"{part} (mpg²)", title=str(part).capitalize())
        axes.set(xticks=values["PLS"].index, ylim=(0, 1.05 * parts.to_numpy().max()))
        axes.legend()
    plt.show()


def noise_scores(seen: np.ndarray, fresh: np.ndarray, octane: np.ndarray) -> None:
    """Plot octane against the scores of the noise that chose the direction, and of fresh noise."""
    titles = ("The noise that chose the direction", "Fresh noise, same direction")
    for axes, scores, title in zip(panels(2, width=4.8), (seen, fresh), titles):
        axes.scatter(scores, octane, color=BLUE, s=20)
        correlation = pd.Series(scores).corr(pd.Series(octane))
        axes.set(xlabel="score", ylabel="octane number")
        axes.set_title(f"{title}\ncorrelation {correlation:.2f}")
    plt.show()

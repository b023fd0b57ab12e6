"""The plots of the lesson on partial least squares."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from plot_style import BLACK, BLUE, GREY, RED, panels

MARKERS = "os^D"


def aims(pair: pd.DataFrame, response: np.ndarray, chosen: ArrayLike) -> None:
    """Plot the scores' variance and covariance in every direction, and mark the chosen one."""
    degrees = np.arange(-180, 181)
    angles = np.radians(degrees)
    scores = pd.DataFrame(pair.to_numpy() @ [np.cos(angles), np.sin(angles)])
    variance, covariance = panels(2, width=4.8)
    variance.plot(degrees, scores.var())
    variance.set(ylabel="variance of the scores", title="What PCR maximizes")
    covariance.plot(degrees, scores.apply(pd.Series(response).cov))
    covariance.set(ylabel="covariance of the scores with mpg", title="What PLS maximizes")
    across, up = np.ravel(chosen)
    covariance.axvline(
        np.degrees(np.arctan2(up, across)), color=RED, linestyle="--", label="your direction"
    )
    covariance.legend(loc="upper left")
    for axes in (variance, covariance):
        axes.set_xlabel("angle (0° is {}, 90° is {})".format(*pair.columns))
        axes.set_xticks(range(-180, 181, 45))
    plt.show()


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
    scores.set(xlabel="first score", ylabel="second score", title="Each point is a car")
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
    axes.set(xlabel="components", ylabel="mpg per standard deviation")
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
        axes.set(xlabel="wavelength (nm)", ylabel="absorbance, log(1/R)")
    measured.set_title(f"{len(octane)} spectra")
    differences.set_title("Each minus the mean spectrum")
    plt.colorbar(shades, ax=differences, label="octane number")
    plt.show()


def errors(methods: Mapping[str, pd.DataFrame]) -> None:
    """Plot each method's training and cross-validated error by number of components."""
    ticks = [0.05, 0.1, 0.2, 0.5, 1, 2]
    for axes, kind in zip(panels(2, width=4.8), ("training", "cross-validated")):
        for (name, table), marker, style in zip(methods.items(), MARKERS, ("-", "--")):
            axes.plot(table[kind], marker=marker, linestyle=style, fillstyle="none", label=name)
            axes.set_xticks(table.index)
        axes.set(xlabel="components", ylabel="root mean squared error (log scale)", yscale="log")
        axes.set_yticks(ticks, labels=map(str, ticks))
        axes.set(ylim=(0.045, 2), title=f"{kind.capitalize()} error")
        axes.legend()
    plt.show()


def weight_spectra(wavelengths: np.ndarray, weights: Mapping[int, ArrayLike]) -> None:
    """Plot the weights by wavelength, a panel for each number of components."""
    for axes, (count, values) in zip(panels(len(weights), width=5), weights.items()):
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.plot(wavelengths, values, linewidth=1)
        axes.set(xlabel="wavelength (nm)", ylabel="octane per standard deviation")
        axes.set_title(f"Weights with {count} components")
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

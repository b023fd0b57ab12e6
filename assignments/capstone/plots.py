"""The plots of the capstone."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from plot_style import BLACK, BLUE, GREY, ORANGE, panels


def recorded_protein(protein: pd.Series) -> None:
    """Plot the response by row, in full and close up."""
    whole, close_up = panels(2, width=4.6, height=3.2)
    for axes, title in (whole, "Every row"), (close_up, "Close up"):
        axes.plot(protein, ".", color=BLUE)
        axes.set(xlabel="row", ylabel="protein, as recorded (%)", title=title)
    close_up.set_ylim(8, 16)
    plt.show()


def spectra(table: pd.DataFrame) -> None:
    """Draw each sample's spectrum, coloured by its protein, and the bands' correlations."""
    bands = table.filter(like="nm").rename(columns=lambda name: int(name[2:])).sort_index(axis=1)
    curves, grid = panels(2, width=4.8, height=3.7)
    shades = plt.cm.ScalarMappable(plt.Normalize(*table["protein"].agg(["min", "max"])))
    for row, shade in zip(bands.to_numpy(), shades.to_rgba(table["protein"].to_numpy())):
        curves.plot(bands.columns, row, "-", color=shade, linewidth=0.7)
    curves.set(xlabel="wavelength (nm)", ylabel="absorbance", title="The training spectra")
    plt.colorbar(shades, ax=curves, label="protein (%)")
    cells = grid.pcolormesh(bands.columns, bands.columns, bands.corr(), cmap="RdBu_r")
    cells.set_clim(-1, 1)
    grid.set(xlabel="wavelength (nm)", ylabel="wavelength (nm)", title="Neighbours are near copies")
    plt.colorbar(cells, label="correlation")
    plt.show()


def errors(by_model: Mapping[str, float], title: str) -> None:
    """Draw a bar for each model's mean squared error."""
    (axes,) = panels(height=1.1 + 0.35 * len(by_model))
    colours = [ORANGE if name == "your model" else BLUE for name in by_model]
    bars = axes.barh(list(by_model), list(by_model.values()), color=colours)
    axes.bar_label(bars, fmt="%.3f", padding=3)
    axes.set(xlabel="mean squared error", title=title)
    axes.margins(x=0.12)
    axes.invert_yaxis()
    plt.show()


def resampled_weights(by_title: Mapping[str, ArrayLike]) -> None:
    """Draw a histogram of each set of weights, with its 95% percentile interval."""
    row = panels(len(by_title), width=3.4, height=3.2)
    edges = np.histogram_bin_edges([np.ravel(each) for each in by_title.values()], 60).tolist()
    for axes, (title, weights) in zip(row, by_title.items()):
        low, high = np.percentile(np.ravel(weights), [2.5, 97.5])
        axes.hist(np.ravel(weights), edges, color=BLUE)
        axes.axvspan(low, high, color=GREY, alpha=0.2, zorder=0)
        axes.axvline(0, color=BLACK, linestyle="--", linewidth=0.8)
        axes.set(xlabel="standardized weight", title=f"{title}\n{low:.2f} to {high:.2f}")
    row[0].set_ylabel("resamples")
    plt.show()

"""Reads what a function draws with matplotlib, as plain data."""

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np

from .libraries import ignore


def drawn_by(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> list[Any]:
    """One dict for each axes that has data, whether or not it is shown, closed or returned."""
    from matplotlib import pyplot
    from matplotlib.figure import Figure

    figures, make = list[Figure](), Figure.__init__
    plots: dict[Any, dict[str, Any]] = {}  # by axes

    def look(*_: Any, **__: Any) -> None:
        """An axes may be cleared once it has been shown."""
        every = (axes for figure in figures for axes in figure.axes if axes.has_data())
        plots.update((axes, _read(axes)) for axes in every if axes.get_label() != "<colorbar>")

    def remember(figure: Figure, *options: Any, **more: Any) -> None:
        make(figure, *options, **more)
        figures.append(figure)

    with contextlib.ExitStack() as stack:
        stack.callback(lambda: list(map(pyplot.close, figures)))
        patches = [(pyplot, "show", look), (pyplot, "close", ignore), (pyplot, "clf", ignore)]
        for owner, name, value in [(Figure, "__init__", remember), *patches]:
            stack.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)  # unittest.mock takes longer to import than this to draw
        pyplot.figure()  # so that `plt.plot` adds to no earlier one
        function(*arguments, **keywords)
        look()
        return list(plots.values())


def _read(axes: Any) -> dict[str, Any]:
    from matplotlib.collections import LineCollection, PathCollection
    from matplotlib.patches import Rectangle

    lines: list[Any] = []
    points: list[Any] = []
    for line in axes.lines:
        if line.get_linestyle() != "None":
            lines.append(_in_data_units(line))
        if line.get_marker() not in ("None", "none", "", " ", None):
            points.append(_in_data_units(line))
    for collection in axes.collections:
        if isinstance(collection, PathCollection):
            points.append(collection.get_offsets())
        elif isinstance(collection, LineCollection):
            lines += collection.get_segments()
    bars = [
        (bar.get_x() + bar.get_width() / 2, bar.get_height())
        for bar in axes.patches
        if isinstance(bar, Rectangle)
    ]
    figure = axes.figure
    titles = [*map(axes.get_title, ("center", "left", "right")), figure.get_suptitle()]
    legends = filter(None, [axes.get_legend(), *figure.legends])
    return {
        "title": next(filter(None, titles), ""),
        "xlabel": axes.get_xlabel() or figure.get_supxlabel(),
        "ylabel": axes.get_ylabel() or figure.get_supylabel(),
        "xscale": axes.get_xscale(),
        "yscale": axes.get_yscale(),
        "legend": [text.get_text() for legend in legends for text in legend.get_texts()],
        "lines": list(map(_pairs, lines)),
        "points": _pairs([pair for each in points for pair in _pairs(each)]),
        "bars": _pairs(bars),
    }


def _in_data_units(line: Any) -> np.ndarray:
    """`axline`, `axhline` and the like keep their ends in units of their own."""
    line.axes.get_xlim()  # brings the limits up to date
    return (line.get_transform() - line.axes.transData).transform(line.get_xydata())


def _pairs(values: Any) -> np.ndarray:
    return np.asarray(values, float).reshape(-1, 2)

"""Reads what a function draws with matplotlib, as plain data."""

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np

from .libraries import ignore


def drawn_by(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> list[Any]:
    """One dict for each axes that has data, whether or not it is shown, closed or returned."""
    from unittest.mock import patch

    from matplotlib import pyplot
    from matplotlib.figure import Figure

    figures, make = [], Figure.__init__

    def remember(figure: Figure, *options: Any, **more: Any) -> None:
        make(figure, *options, **more)
        figures.append(figure)

    with contextlib.ExitStack() as stack:
        stack.callback(lambda: list(map(pyplot.close, figures)))
        stack.enter_context(patch.object(Figure, "__init__", remember))
        stack.enter_context(patch.multiple(pyplot, show=ignore, close=ignore, clf=ignore))
        pyplot.figure()  # so that `plt.plot` adds to no earlier one
        function(*arguments, **keywords)
        return [_read(axes) for figure in figures for axes in figure.axes if axes.has_data()]


def _read(axes: Any) -> dict[str, Any]:
    from matplotlib.collections import LineCollection, PathCollection
    from matplotlib.patches import Rectangle

    lines, points = [], []
    for line in axes.lines:
        if line.get_linestyle() != "None":
            lines.append(line.get_xydata())
        if line.get_marker() not in ("None", "none", "", " ", None):
            points.append(line.get_xydata())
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


def _pairs(values: Any) -> np.ndarray:
    return np.asarray(values, float).reshape(-1, 2)

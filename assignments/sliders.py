"""Pictures that are drawn again as you drag a slider."""

import base64
import io
import sys
from collections.abc import Callable, Iterable
from functools import lru_cache
from importlib.util import find_spec
from numbers import Real
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.transforms import Bbox

Layouts = dict[tuple[object, ...], list[Bbox]]  # where the panels lie, by their axis limits


class Slider:
    """A choice among `values`, which begins at `start`, or at the number nearest to it."""

    def __init__(self, label: str, values: Iterable[Any], start: Any) -> None:
        self.label = label
        self.values = list(values)
        if start in self.values:
            self.position = self.values.index(start)
        else:
            self.position = int(np.abs(np.subtract(self.values, start)).argmin())


def explore(draw: Callable[..., object], **sliders: Slider) -> None:
    """Show the figure that `draw` makes, under a slider for each of its arguments.

    `draw(name=value, ...)` starts one pyplot figure and does not show it. Outside a notebook, or
    without ipywidgets, you get the still picture at the starting values.
    """

    def draw_at(positions: Iterable[int]) -> None:
        draw(**{name: each.values[at] for (name, each), at in zip(sliders.items(), positions)})

    if "ipykernel" not in sys.modules or find_spec("ipywidgets") is None:
        draw_at(each.position for each in sliders.values())
        plt.show()
        print("This is a still picture. In a notebook with ipywidgets installed, you can drag it.")
        return

    import ipywidgets
    from IPython.display import display

    layouts: Layouts = {}

    @lru_cache(maxsize=256)
    def frame(*positions: int) -> bytes:
        draw_at(positions)
        return _take_png(layouts)

    controls = [
        ipywidgets.SelectionSlider(
            description=each.label,
            options=[(_readout(value), at) for at, value in enumerate(each.values)],
            value=each.position,
            style={"description_width": "initial"},
            layout={"width": "36em", "max_width": "95%"},
        )
        for each in sliders.values()
    ]
    still = frame(*(control.value for control in controls))
    picture = ipywidgets.Image(value=still, format="png", layout={"max_width": "100%"})

    def redraw(_change: object) -> None:
        picture.value = frame(*(control.value for control in controls))

    for control in controls:
        control.observe(redraw, "value")
    box = ipywidgets.VBox([*controls, picture], layout={"align_items": "flex-start"})
    # One output in several forms, so that a viewer without widgets shows the still picture.
    view = {"model_id": box.model_id, "version_major": 2, "version_minor": 0}
    forms = {
        "application/vnd.jupyter.widget-view+json": view,
        "image/png": base64.b64encode(still).decode(),
        "text/plain": f"<Figure with sliders: {', '.join(s.label for s in sliders.values())}>",
    }
    display(forms, raw=True)


def _take_png(layouts: Layouts) -> bytes:
    """Close the current figure, so that the notebook does not show it too, and give its PNG."""
    figure, png = plt.gcf(), io.BytesIO()
    plt.close(figure)
    # Laying out is slow, and panels with the same limits need the same room for their labels.
    limits = tuple((axes.get_xlim(), axes.get_ylim()) for axes in figure.axes)
    if limits in layouts:
        figure.set_layout_engine("none")
        for axes, position in zip(figure.axes, layouts[limits]):
            axes.set_position(position)
    FigureCanvasAgg(figure).print_png(png)  # savefig would draw the figure twice
    layouts[limits] = [axes.get_position(original=True) for axes in figure.axes]
    return png.getvalue()


def _readout(value: Any) -> str:
    if not isinstance(value, Real):
        return str(value)
    number = float(value)
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"

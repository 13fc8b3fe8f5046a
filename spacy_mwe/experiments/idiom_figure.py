"""Figure 1 of Fothergill and Baldwin (2012), with a row for each corpus."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

_COLOURS = ("#999999", "#0072b2", "#e69f00", "#009e73")


class Panel(NamedTuple):
    title: str
    legend: str
    categories: list[str]
    # A percentage for each category.
    series: dict[str, list[float]]


def draw(rows: Sequence[Sequence[Panel]]) -> Figure:
    figure = Figure(figsize=(14, 4 * len(rows)), layout="constrained")
    widths = [len(panel.categories) for panel in rows[0]]
    grid = figure.subplots(len(rows), len(widths), squeeze=False, width_ratios=widths)
    for places, panels in zip(grid, rows, strict=True):
        values = [value for panel in panels for some in panel.series.values() for value in some]
        floor = max(np.nan_to_num(values).min() // 10 * 10 - 10, 0)
        for axes, panel in zip(places, panels, strict=True):
            _bars(axes, panel, floor)
    return figure


def _bars(axes: Axes, panel: Panel, floor: float) -> None:
    places, width = np.arange(len(panel.categories)), 0.8 / len(panel.series)
    for n, (label, values) in enumerate(panel.series.items()):
        axes.bar(places - 0.4 + (n + 0.5) * width, values, width, label=label, color=_COLOURS[n])
    axes.set_xticks(places, [name.replace(", ", ",\n") for name in panel.categories])
    axes.set(title=panel.title, ylabel="%", ylim=(floor, 100))
    axes.legend(title=panel.legend, loc="lower center", ncols=2, fontsize=9, framealpha=1)
    axes.grid(axis="y", alpha=0.3)

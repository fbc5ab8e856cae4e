"""Figures of the risk, of convergence and of series."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

if TYPE_CHECKING:
    from proxdsl.runtime.results import Curve, Result

BLUE, ORANGE, GREY = "#1f5fa8", "#d1600f", "#8a9099"
_PANELS_IN_ROW = 3
_MOST_MARKS = 200  # beyond this, a series is drawn without a mark for each entry


def _panels(count: int, width: float = 5.2, height: float = 3.5) -> tuple[Figure, list[Axes]]:
    columns = min(count, _PANELS_IN_ROW)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(width * columns, height * rows), layout="constrained")
    panels = [figure.add_subplot(rows, columns, k + 1) for k in range(count)]
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(color="0.93")
        panel.set_axisbelow(True)
    return figure, panels


def _logarithmic(panel: Axes, low: float, high: float) -> None:
    panel.set_xscale("log")
    panel.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
    panel.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    panel.xaxis.set_minor_formatter(NullFormatter())


def _in_order(curve: Curve) -> np.ndarray:
    return np.array(curve, float)[:, np.argsort(curve[0])]


def risk_figure(
    chosen: Result, curves: Mapping[str, Curve], true_curves: Mapping[str, Curve] | None = None
) -> Figure:
    """One panel for each name, with its value in the `chosen` result marked."""
    figure, panels = _panels(len(curves))
    for panel, (name, curve) in zip(panels, curves.items(), strict=True):
        (values, risks), value = _in_order(curve), chosen.params[name]
        panel.plot(values, risks, "o-", color=BLUE, markersize=4, label=chosen.risk_name)
        if true_curves:
            panel.plot(*_in_order(true_curves[name]), "--", color="0.2", label="true risk")
        panel.axvline(value, color=ORANGE, linewidth=1.2, label=f"chosen: {value:.4g}")
        if isinstance(value, int):
            panel.set_xticks(values)
        elif values[0] > 0 and values[-1] >= 8 * values[0]:
            _logarithmic(panel, values[0], values[-1])
        panel.set_xlabel(name, parse_math=False)
        panel.set_ylabel("sum of squared errors")
        panel.legend(framealpha=0.9, edgecolor="none")
    return figure


def convergence_figure(history: Sequence[tuple[int, float]]) -> Figure | None:
    """None if the run ended before there was a course to show."""
    points = [(count, distance) for count, distance in history if 0 < distance < math.inf]
    if len(points) < 2:
        return None
    figure, (panel,) = _panels(1)
    panel.semilogy(*zip(*points, strict=True), "o-", color=BLUE, markersize=4)
    panel.set(xlabel="iteration", ylabel="distance to go, over the signal's range")
    return figure


def series_figure(fitted: Mapping[str, np.ndarray], measured: Mapping[str, np.ndarray]) -> Figure:
    """Measurements as points, and results as lines, or as stems if they are mostly zero."""
    figure, (panel,) = _panels(1, 10.4, 3 if fitted else 2.2)
    for label, values in measured.items():
        size = 4 if values.size <= _MOST_MARKS else 2
        panel.plot(values, ".", color=GREY, markersize=size, label=label)
    for label, values in fitted.items():
        if not measured and 2 * np.count_nonzero(values) < values.size:
            panel.vlines(np.arange(values.size), 0, values, color=BLUE, linewidth=1)
            panel.plot(values, ".", color=BLUE, label=label)
        else:
            panel.plot(values, color=BLUE, linewidth=1.3, label=label)
    panel.set_xlabel("index")
    for text in panel.legend(loc="upper left", framealpha=0.9, edgecolor="none", ncols=2).get_texts():
        text.set_parse_math(False)
    return figure

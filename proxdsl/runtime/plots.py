"""Figures of the risk, of convergence and of series."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

if TYPE_CHECKING:
    from proxdsl.runtime.results import Curve, Result

BLUE, ORANGE, GREY = "#1f5fa8", "#d1600f", "#8a9099"
_PANELS_IN_ROW = 3
_FEW_ENTRIES = 200
_SEPARATE_ENTRIES = 40  # so few are coefficients rather than a curve


def _styled(panel: Axes) -> Axes:
    panel.spines[["top", "right"]].set_visible(False)
    panel.grid(color="0.93")
    panel.set_axisbelow(True)
    return panel


def _panels(count: int) -> tuple[Figure, list[Axes]]:
    columns = min(count, _PANELS_IN_ROW)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(5.2 * columns, 3.6 * rows), layout="constrained")
    return figure, [_styled(figure.add_subplot(rows, columns, k + 1)) for k in range(count)]


def _logarithmic_if_wide(panel: Axes, direction: str, values: np.ndarray) -> None:
    low, high = values.min(), values.max()
    if 0 < 6 * low <= high:
        panel.set(**{f"{direction}scale": "log"})
        axis = getattr(panel, f"{direction}axis")
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axis.set_minor_formatter(NullFormatter())


def _legend(panel: Axes) -> None:
    """Above the panel, where it hides nothing."""
    legend = panel.legend(
        loc="lower right",
        bbox_to_anchor=(1, 1),
        borderaxespad=0,
        frameon=False,
        ncols=3,
        columnspacing=1,
        fontsize=9,
    )
    for text in legend.get_texts():
        text.set_parse_math(False)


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
        else:
            _logarithmic_if_wide(panel, "x", values)
        _logarithmic_if_wide(panel, "y", risks)
        panel.set_xlabel(name, parse_math=False)
        panel.set_ylabel("sum of squared errors")
        _legend(panel)
    return figure


def convergence_figure(result: Result) -> Figure | None:
    """None if the run ended before there was a course to show."""
    points = [(count, distance) for count, distance in result.history if 0 < distance < math.inf]
    if len(points) < 2:
        return None
    counts, distances = np.array(points).T
    before = (
        result.iterations - result.history[-1][0]
    )  # the history covers only the last part of a tuning run
    figure, (panel,) = _panels(1)
    panel.semilogy(before + counts, distances, "o-", color=BLUE, markersize=4)
    panel.set(xlabel="iteration", ylabel="distance to go, over the signal's range")
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure


def series_figure(
    fitted: Mapping[str, np.ndarray], measured: Mapping[str, np.ndarray], first: int = 0
) -> Figure:
    """Measurements as points, and results as lines, or as stems if they are few or mostly zero."""
    figure = Figure(figsize=(11.6, 3 if fitted else 2.1))
    panel = _styled(figure.add_axes((0.07, 0.16 if fitted else 0.22, 0.92, 0.73 if fitted else 0.64)))
    for label, values in measured.items():
        size = 6 if values.size <= _FEW_ENTRIES else 2.5
        panel.plot(first + np.arange(values.size), values, ".", color=GREY, markersize=size, label=label)
    for label, values in fitted.items():
        index = first + np.arange(values.size)
        if not measured and (values.size <= _SEPARATE_ENTRIES or 2 * np.count_nonzero(values) < values.size):
            panel.vlines(index, 0, values, color=BLUE, linewidth=1)
            panel.plot(index, values, ".", color=BLUE, label=label)
        else:
            panel.plot(index, values, color=BLUE, linewidth=1.3, label=label)
    panel.set_xlabel("index")
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    _legend(panel)
    return figure

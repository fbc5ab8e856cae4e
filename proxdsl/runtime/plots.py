"""Figures of the risk."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure

if TYPE_CHECKING:
    from proxdsl.runtime.results import Sweep


def sweep_figure(sweep: Sweep) -> Figure:
    """One panel for each swept name, with the others at their best."""
    figure = Figure(figsize=(4.8 * len(sweep.axes), 3.6), layout="constrained")
    for k, (name, values) in enumerate(sweep.axes.items()):
        panel, order = figure.add_subplot(1, len(sweep.axes), k + 1), np.argsort(values)
        others, ticks = tuple(axis for axis in range(len(sweep.axes)) if axis != k), np.asarray(values)[order]
        label = "hold-out error" if sweep.best.risk_kind == "holdout" else "GSURE"
        panel.plot(ticks, sweep.risk.min(others)[order], "o-", markersize=4, label=label)
        if sweep.true_risk is not None:
            panel.plot(ticks, sweep.true_risk.min(others)[order], "--", label="true risk")
        chosen = sweep.best.params[name]
        panel.axvline(chosen, color="0.5", linewidth=1, label=f"chosen: {chosen:.3g}")
        panel.set(
            xscale="log" if ticks[0] > 0 and ticks[-1] > 10 * ticks[0] else "linear",
            ylabel="sum of squared errors",
        )
        panel.set_xlabel(name, parse_math=False)
        panel.legend(frameon=False)
    return figure

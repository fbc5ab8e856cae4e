"""Results as self-contained HTML, for notebooks and reports. All text is escaped."""

from __future__ import annotations

import base64
import io
import math
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from PIL import Image

from proxdsl.runtime.calls.arrays import to_host
from proxdsl.runtime.plots import risk_figure, series_figure

if TYPE_CHECKING:
    from proxdsl.runtime.results import Result, Sweep

LONGEST_SIDE = 1024
_OUTLIERS = 0.1  # the percentage at each end that does not set a picture's contrast
_NOT_OBSERVED = (238, 222, 160)


def table(rows: Iterable[tuple[str, str]]) -> str:
    cell = 'style="text-align:left"'
    lines = (
        f"<tr><th {cell}>{escape(label)}</th><td {cell}>{escape(text)}</td></tr>" for label, text in rows
    )
    return f"<table>{''.join(lines)}</table>"


def image_html(file: io.BytesIO, about: str, style: str, kind: str = "png") -> str:
    source = base64.b64encode(file.getvalue()).decode()
    return f'<img alt="{escape(about)}" style="{style}" src="data:image/{kind};base64,{source}">'


def figure_html(figure: Figure, about: str) -> str:
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=160)
    return image_html(png, about, f"width:{96 * figure.get_figwidth():.0f}px;max-width:100%")


def real_values(array: np.ndarray) -> np.ndarray:
    """On the host, with complex entries by their modulus."""
    values = to_host(array)
    return np.abs(values) if values.dtype.kind == "c" else values


@dataclass(frozen=True)
class Window:
    """The values that a picture's two ends stand for. A signed one runs from blue through white to red."""

    low: float
    high: float
    signed: bool = False

    @staticmethod
    def over(*arrays: np.ndarray, signed: bool = False) -> Window:
        ends = [np.percentile(a[np.isfinite(a)], (_OUTLIERS, 100 - _OUTLIERS)) for a in arrays]
        if np.ptp(ends) == 0:
            ends = [np.nanpercentile(array, (0, 100)) for array in arrays]
        low, high = float(np.min(ends)), float(np.max(ends))
        return Window(-max(-low, high), max(-low, high), True) if signed else Window(low, high)

    def picture(self, plane: np.ndarray, about: str, style: str = "") -> str:
        """A large plane is thinned rather than averaged, which would hide its noise."""
        step = math.ceil(max(plane.shape) / LONGEST_SIDE)
        plane = plane[::step, ::step]
        levels = (plane - self.low) / (self.high - self.low) if self.high > self.low else 0 * plane + 0.5
        levels = np.nan_to_num(levels).clip(0, 1)
        if plane.ndim == 2:
            levels = colormaps["RdBu_r" if self.signed else "gray"](levels)[..., :3]
        pixels, png = np.rint(255 * levels).astype(np.uint8), io.BytesIO()
        pixels[np.isnan(np.atleast_3d(plane)).all(-1)] = _NOT_OBSERVED
        Image.fromarray(pixels).save(png, "png", compress_level=3)
        sharp = ";image-rendering:pixelated" if max(plane.shape) <= 256 else ""
        return image_html(png, about, style + sharp)


def is_colour(array: np.ndarray) -> bool:
    return array.ndim >= 3 and array.shape[-1] == 3


def middle_plane(array: np.ndarray) -> np.ndarray:
    """The last two axes, and colour, at the middle of all others."""
    return array[tuple(size // 2 for size in array.shape[: array.ndim - 2 - is_colour(array)])]


def _summary(result: Result, pictures: Iterable[str]) -> str:
    facts = table([*result.facts(), *(("note", note) for note in result.notes)])
    parts = "".join(f"<div>{part}</div>" for part in (*pictures, facts))
    return f'<div style="display:flex;flex-wrap:wrap;gap:1em;align-items:flex-start">{parts}</div>'


def result_html(result: Result) -> str:
    name, values, pictures = next(iter(result.outputs)), real_values(result.x), []
    if values.ndim == 1:
        pictures.append(figure_html(series_figure({name: values}, {}), name))
    elif values.ndim:
        plane = middle_plane(values)
        pictures.append(Window.over(plane).picture(plane, name, "width:320px;max-height:480px"))
    if curves := {name: curve for name, curve in result.curves.items() if len(curve[0]) > 2}:
        pictures.append(figure_html(risk_figure(result, curves), "the risk"))
    return _summary(result, pictures)


def sweep_html(sweep: Sweep) -> str:
    return _summary(sweep.best, [figure_html(sweep.plot(), "the risk")])

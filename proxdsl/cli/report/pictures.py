"""Before, after and the residual, in the form that suits a series, an image or a volume."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

import numpy as np

from proxdsl.runtime.calls.arrays import as_complex, to_host
from proxdsl.runtime.display import Window, figure_html, is_colour, middle_plane, real_values
from proxdsl.runtime.instance import Instance
from proxdsl.runtime.plots import series_figure
from proxdsl.runtime.results import Result

_DETAIL = 128  # the side of the part of a large image or series that is also shown enlarged
_SAME_PLACE = {"conv", "crop", "decimate", "identity", "mask", "wavelet.T"}


@dataclass(frozen=True)
class _Panel:
    title: str
    values: np.ndarray
    window: Window

    def html(self, plane: np.ndarray, where: str, with_window: bool) -> str:
        low, high = self.window.low, self.window.high
        scale = "blue to red" if self.window.signed and plane.ndim == 2 else "dark to bright"
        about = escape(where) + f"<br>{scale}: {low:.4g} to {high:.4g}" * with_window
        caption = f"<figcaption><b>{escape(self.title)}</b> {about}</figcaption>"
        return f"<figure>{self.window.picture(plane, self.title)}{caption}</figure>"


class Scene:
    def __init__(self, instance: Instance, result: Result) -> None:
        self._y_name, self._x_name = instance.generated.y_name, next(iter(result.outputs))
        measured = to_host(instance.measure(result.outputs))
        prediction = as_complex(measured, instance.is_complex).reshape(instance.shape)
        y = to_host(instance.y)
        y = y if instance.observed is None else np.where(instance.observed, y, np.nan)
        self._y, self._prediction = real_values(y), real_values(prediction)
        self._x, self._residual = real_values(result.x), real_values(y - prediction)
        self._is_complex = instance.is_complex
        self.residual_rms = float(np.sqrt(np.nanmean(np.square(self._residual, dtype=float))))
        operators = {name.partition("(")[0] for name in instance.model["observe"]["operators"]}
        self._alike = self._x.ndim == self._y.ndim and operators <= _SAME_PLACE | set(result.outputs)

    def html(self) -> str:
        y, x, residual = self._y, self._x, self._residual
        titles = f"Before: {self._y_name}", f"After: {self._x_name}", f"Residual of {self._y_name}"
        if self._alike and y.ndim == 1 and y.shape == x.shape:
            html = _series({titles[1]: x}, {titles[0]: y}) + _series({}, {titles[2]: residual})
            if y.size >= 4 * _DETAIL:
                centre = slice((y.size - _DETAIL) // 2, (y.size + _DETAIL) // 2)
                html += _series({titles[1]: x[centre]}, {f"{titles[0]}, enlarged": y[centre]}, centre.start)
            return html
        # One scale for both, unless an offset or a gain puts them in different units.
        together = (y, x) if self._alike and abs(np.nanmean(y) - x.mean()) <= np.nanstd(y) / 2 else ()
        panels = [
            _Panel(titles[0], y, Window.over(*together or [y])),
            _Panel(titles[1], x, Window.over(*together or [x])),
            _Panel(titles[2], residual, Window.over(residual, signed=not self._is_complex)),
        ]
        if self._is_complex and y.ndim > 1:  # as in k-space, where a few entries outweigh all others
            for k in (0, 2):
                values = np.log10(panels[k].values + 1e-6 * np.nanmax(y) + np.finfo(y.dtype).tiny)
                panels[k] = _Panel(f"{titles[k]} (log₁₀ of the modulus)", values, Window.over(values))
        html = _pictures([panel for panel in panels if panel.values.ndim > 1], self._alike)
        if x.ndim < 2:
            html += _series({titles[1]: x.ravel()}, {})
        if y.ndim < 2:  # rows of a matrix, whose own order means little
            order = np.argsort(self._prediction, axis=None)
            fitted, y, residual = (values.ravel()[order] for values in (self._prediction, y, residual))
            html += _series({"Fitted, in rising order": fitted}, {titles[0]: y}) + _series(
                {}, {titles[2]: residual}
            )
        return html


def _series(fitted: dict[str, np.ndarray], measured: dict[str, np.ndarray], first: int = 0) -> str:
    return figure_html(series_figure(fitted, measured, first), " and ".join(measured | fitted))


def _pictures(panels: list[_Panel], alike: bool) -> str:
    """Rows of views that correspond, or of each panel's first view if they do not."""
    views = [list(_views(panel.values, panels[0].values.shape)) for panel in panels]
    rows = []
    for k, row in enumerate(zip(*views, strict=False)):
        if alike or k == 0:
            figures = (
                panel.html(plane, where, k == 0) for panel, (plane, where) in zip(panels, row, strict=True)
            )
            rows.append(f'<div class="pictures">{"".join(figures)}</div>')
    if any(np.isnan(panel.values).any() for panel in panels):
        rows.append("<p>Entries that were not observed are yellow.</p>")
    return "".join(rows)


def _views(values: np.ndarray, like: tuple[int, ...]) -> Iterator[tuple[np.ndarray, str]]:
    """A volume's three middle sections, or an image and the same part of it as is enlarged in one of shape `like`."""
    rank = values.ndim - is_colour(values)
    if rank > 2:
        for axis in range(rank - 3, rank):
            middle = values.shape[axis] // 2
            yield middle_plane(values.take(middle, axis)), f"section {middle} of axis {axis}"
        return
    yield values, "×".join(map(str, values.shape))
    if min(like[:2]) >= 2 * _DETAIL:
        sides = [round(_DETAIL * size / other) for size, other in zip(values.shape[:2], like, strict=False)]
        centre = tuple(
            slice((n - side) // 2, (n + side) // 2) for n, side in zip(values.shape, sides, strict=False)
        )
        yield values[centre], "the centre, enlarged"

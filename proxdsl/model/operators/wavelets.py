"""Orthogonal and undecimated wavelet transforms, as taps, shifts and strides."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from proxdsl.errors import ModelError, suggestion
from proxdsl.ir import movement
from proxdsl.ir import pointwise as pw
from proxdsl.ir.nodes import Node
from proxdsl.ir.sizes import Quotient
from proxdsl.model.linear import Linear, atom
from proxdsl.model.operators.base import Arguments, Operator, axes_over, axis_names, piecewise
from proxdsl.model.spaces import Band, Field, Piece, Space

Filters = Sequence[Sequence[float]]
_MOST_TAPS = 40


def _filters(name: str) -> Filters:
    import pywt

    known = pywt.wavelist(kind="discrete")
    if name not in known:
        raise ModelError(
            f"there is no wavelet called {name!r}", suggestion(name, known) or 'Try "db4" or "haar".'
        )
    wavelet = pywt.Wavelet(name)
    low = np.array(wavelet.dec_lo)
    overlaps = np.correlate(low, low, "full")[len(low) - 1 :: 2]
    if abs(overlaps[0] - 1) + np.abs(overlaps[1:]).sum() > 1e-9 or not np.allclose(low, wavelet.rec_lo[::-1]):
        raise ModelError(
            f"the wavelet {name!r} is not orthogonal", "Use one of the haar, db, sym or coif families."
        )
    if len(low) > _MOST_TAPS:
        raise ModelError(f"the wavelet {name!r} has {len(low)} taps, and the limit is {_MOST_TAPS}")
    return wavelet.dec_lo, wavelet.dec_hi


def _decimated_step(node: Node, axis: int, filters: Filters) -> list[Node]:
    size = node.shape[axis]
    half = Quotient(size, 2)
    even, odd, last = movement.windows(axis, (0, 2), (1, 2), (2 * half, 1))
    phases = [movement.take(node, window, half) for window in (even, odd)]
    offsets = [len(filters[0]) // 2 - k for k in range(len(filters[0]))]  # as PyWavelets aligns them
    shifted = [movement.roll(phases[offset % 2], axis, offset // 2) for offset in offsets]
    low, high = (pw.total(map(pw.mul, taps, shifted)) for taps in filters)
    carried = movement.take(node, last, size - 2 * half)
    coarse = movement.join([low, carried], movement.windows(axis, (0, 1), (half, 1)), Quotient(size + 1, 2))
    return [coarse, high]


def _undecimated_step(node: Node, axis: int, filters: Filters, level: int) -> list[Node]:
    count, gap = len(filters[0]), 2 ** (level - 1)
    shifted = [movement.roll(node, axis, gap * (count // 2 - k)) for k in range(count)]
    return [
        pw.total(pw.mul(tap / math.sqrt(2), x) for tap, x in zip(taps, shifted, strict=True))
        for taps in filters
    ]


def wavelet(arguments: Arguments) -> Operator:
    filters = _filters(arguments.word("name", None))
    levels, undecimated, over = (
        arguments.whole("levels", most=12),
        arguments.flag("undecimated"),
        arguments.over(),
    )

    def change(piece: Piece, node: Node) -> list[tuple[Piece, Node]]:
        if piece.band:
            raise ModelError("wavelet is applied to what are already wavelet bands")
        axes = axes_over(piece, over, "wavelet")
        positions = [piece.position(axis) for axis in axes]

        def band(level: int, name: str, node: Node, coarse: Node) -> tuple[Piece, Node]:
            starts = {a: coarse.shape[p] for a, p, c in zip(axes, positions, name, strict=True) if c == "d"}
            corner = None if undecimated else tuple(starts.get(axis, 0) for axis in piece.axes)
            sized = piece.resized(axes, [node.shape[position] for position in positions])
            return replace(sized, band=Band(level, f"{name}{level or levels}", corner)), node

        details: list[tuple[Piece, Node]] = []
        smooth = "a" * len(axes)
        for level in range(1, levels + 1):
            bands = {"": node}
            for axis in positions:
                halves = {
                    name: _undecimated_step(x, axis, filters, level)
                    if undecimated
                    else _decimated_step(x, axis, filters)
                    for name, x in bands.items()
                }
                bands = {
                    name + c: x for name, pair in halves.items() for c, x in zip("ad", pair, strict=True)
                }
            node = bands.pop(smooth)
            details[:0] = [band(level, name, x, node) for name, x in bands.items()]
        return [band(0, smooth, node, node), *details]

    def build(space: Space) -> Linear:
        circulant = axis_names(space, over, "wavelet") if undecimated else None
        return atom(
            "wavelet", space, piecewise(change), isometry=True, tight=not undecimated, circulant=circulant
        )

    return Operator(arguments.text, build)


def detail(arguments: Arguments) -> Operator:
    level = arguments.whole("j", 0)

    def forward(value: Field) -> Field:
        if not value.space.pieces[0].band:
            raise ModelError(
                f"detail picks wavelet bands, but is applied to {value.space}",
                "Apply it after wavelet(...), or to an unknown declared `like` a wavelet's output.",
            )
        items = [
            (p, node) for p, node in value.items if p.band and p.band.level and level in (0, p.band.level)
        ]
        if not items:
            raise ModelError(f"there are no detail bands of level {level}", "Level 1 is the finest.")
        return Field.from_items(value.space, items)

    facts = {"tight": True, "entrywise": True, "circulant": frozenset()}
    return Operator(arguments.text, lambda space: atom("detail", space, forward, **facts))

"""Shifts, strides, pads and sums for generated array code. Axes count from the end."""

from __future__ import annotations

from proxdsl.runtime.calls.arrays import Array, Axes, namespace


def _along(axis: int, start: int, count: int, stride: int = 1) -> tuple[object, ...]:
    return (..., slice(start, start + count * stride, stride), *[slice(None)] * (-axis - 1))


def _resized(shape: tuple[int, ...], axis: int, size: int) -> tuple[int, ...]:
    return (*shape[:axis], size, *shape[len(shape) + axis + 1 :])


def crop(x: Array, axis: int, start: int, size: int, stride: int = 1) -> Array:
    return x[_along(axis, start, size, stride)]


def roll(x: Array, axis: int, ahead: int) -> Array:
    return namespace(x).roll(x, -ahead, axis)


def join(axis: int, size: int, *pieces: tuple[Array, int, int]) -> Array:
    """Zeros, with each (piece, start, stride) written into them."""
    xp, widest = namespace(pieces[0][0]), max((piece for piece, _, _ in pieces), key=lambda piece: piece.ndim)
    whole = xp.zeros(_resized(widest.shape, axis, size), xp.result_type(*(piece for piece, _, _ in pieces)))
    for piece, start, stride in pieces:
        whole[_along(axis, start, piece.shape[axis], stride)] = piece
    return whole


def pad(x: Array, axis: int, start: int, size: int) -> Array:
    return join(axis, size, (x, start, 1))


def spread(x: Array, shape: tuple[int, ...], axes: Axes) -> Array:
    """Lays the last axes of x along `axes` of `shape`, and repeats it along the others."""
    xp, lead = namespace(x), x.shape[: x.ndim - len(axes)]
    widened = x.reshape((*lead, *[1] * (len(shape) - len(axes)), *x.shape[len(lead) :]))
    return xp.broadcast_to(xp.moveaxis(widened, tuple(range(-len(axes), 0)), axes), (*lead, *shape))


def total(x: Array, axes: Axes) -> Array:
    return x.sum(axes)


def take(x: Array, axis: int, table: Array) -> Array:
    return namespace(x).take_along_axis(x, table.reshape((1,) * (x.ndim - table.ndim) + table.shape), axis)


def scatter(x: Array, axis: int, table: Array, size: int) -> Array:
    """Adds each entry to the position along `axis` that the table gives."""
    xp = namespace(x)
    rows, groups = (xp.moveaxis(a, axis, -1) for a in (x, xp.broadcast_to(table, x.shape)))
    count = rows.size // rows.shape[-1] if rows.size else 0
    bins = groups.reshape(count, rows.shape[-1]) + size * xp.arange(count)[:, None]
    sums = (
        xp.bincount(bins.ravel(), rows.ravel(), count * size) if count else xp.zeros((*rows.shape[:-1], size))
    )
    return xp.moveaxis(sums.astype(x.dtype).reshape((*rows.shape[:-1], size)), -1, axis)

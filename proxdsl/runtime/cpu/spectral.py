"""Fourier and cosine transforms on a tape, as passes over tiles of lines.

Each function records what its namesake in `calls` computes and returns True, or returns False where SciPy
would be faster.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from proxdsl.runtime.calls.arrays import Axes
from proxdsl.runtime.calls.transforms import cosine_order
from proxdsl.runtime.cpu import long_lines
from proxdsl.runtime.cpu.passes import (
    GAIN,
    MOST_SLOTS,
    SOURCE,
    TARGET,
    Pass,
    offsets,
    paired,
    planned,
    strides_of,
)

if TYPE_CHECKING:
    from proxdsl.runtime.cpu.tape import Tape

Shape = tuple[int, ...]
_NARROW = 8  # fewer values than this side by side are moved as the channels of rows


def suits(shape: Shape, axis: int, length: int, channels: int) -> bool:
    lines = math.prod(shape) // shape[axis] // channels
    return (
        length * channels <= MOST_SLOTS
        and (lines >= 4 or length * channels <= 1024)  # else most lanes would idle for long
    )


def _channels(shape: Shape, axis: int) -> int:
    """How many lines along this axis share a lane; 0 if they go side by side instead."""
    inner = math.prod(shape[axis:][1:])
    return inner if inner < _NARROW else 0


def _move(plan: Pass, which: int, shape: Shape, axis: int, slots: np.ndarray, group: int | None) -> None:
    """Load or store all lines along an axis of a contiguous array: real in groups, or interleaved if None."""
    interleaved = group is None
    inner = math.prod(shape[axis:][1:]) * (1 + interleaved)
    starts = np.arange(math.prod(shape[:axis])) * shape[axis] * inner
    if not _channels(shape, axis):
        plan.columns(which, starts, inner, slots, np.arange(shape[axis]) * inner, interleaved)
    elif group is None:
        plan.rows(which, starts, 2 * plan.slots(slots)[..., None] + np.arange(2))
    else:
        for part, lines in enumerate(paired(starts, group)):
            plan.rows(which, lines, 2 * plan.slots(slots) + part)


@planned
def _fourier_pass(dtype: np.dtype, shape: Shape, axis: int, centered: bool, inverse: bool) -> Pass:
    plan = Pass(dtype, shape[axis], _channels(shape, axis) or 1)
    before, after = (plan.samples(centered), plan.frequencies(centered))[:: -1 if inverse else 1]
    _move(plan, SOURCE, shape, axis, before, None)
    plan.transform(inverse)
    _move(plan, TARGET, shape, axis, after, None)
    return plan


@planned
def _cosine_pass(
    dtype: np.dtype, shape: Shape, first: int, axis: int, inverse: bool, gain: Shape | None = None
) -> Pass:
    """The DCT or its inverse; with the shape of a gain, the one, the gain and then the other.

    `first` is the first axis of the whole transform.
    """
    group = math.prod(shape[first:axis])
    plan = Pass(dtype, shape[axis], _channels(shape, axis) or 1)
    _move(plan, SOURCE, shape, axis, plan.position if inverse else cosine_order(plan.n), group)
    if not inverse:
        plan.transform(inverse=False)
        plan.cosines(inverse=False)
    if gain:
        for part, lines in enumerate(paired(offsets(shape[:axis], strides_of(gain)[:axis]), group)):
            for slots in plan.by_gains(plan.slots(plan.position), math.prod(gain[axis:][1:])):
                plan.rows(GAIN, lines, 2 * slots + part, "scale")
    if inverse or gain:
        plan.cosines(inverse=True)
        plan.transform(inverse=True)
    _move(plan, TARGET, shape, axis, cosine_order(plan.n) if inverse or gain else plan.position, group)
    return plan


def _axis_by_axis(shape: Shape, axes: Axes) -> bool:
    return bool(axes) and all(suits(shape, axis, shape[axis], _channels(shape, axis) or 1) for axis in axes)


def fourier(tape: Tape, out: np.ndarray, x: np.ndarray, axes: Axes, centered: bool, *, inverse: bool) -> bool:
    shape = (*x.shape[:-1], x.shape[-1] // 2)
    if out.shape != x.shape:
        return False
    if long_lines.suits(shape, axes, shape[-1], bool(centered)):
        long_lines.fourier(tape, out, x, bool(centered), inverse)
        return True
    if not _axis_by_axis(shape, axes):
        return False
    for index, axis in enumerate(sorted(axes, reverse=True)):
        _fourier_pass(x.dtype, shape, axis, bool(centered), inverse).record(tape, out if index else x, out)
    return True


def cosine(tape: Tape, out: np.ndarray, x: np.ndarray, axes: Axes, *, inverse: bool) -> bool:
    if out.shape != x.shape or not _axis_by_axis(x.shape, axes):
        return False
    for index, axis in enumerate(sorted(axes, reverse=True)):
        _cosine_pass(x.dtype, x.shape, min(axes), axis, inverse).record(tape, out if index else x, out)
    return True


def cosine_filter(
    tape: Tape, out: np.ndarray, x: np.ndarray, link: np.ndarray, gain: Shape, axes: Axes
) -> bool:
    """Multiply by the gains whose address `link` holds. The last axis goes there and back within one tile."""
    if not _channels(x.shape, axes[-1]) or not _axis_by_axis(x.shape, axes):
        return False
    if len(axes) > 1:
        cosine(tape, out, x, axes[:-1], inverse=False)
    plan = _cosine_pass(x.dtype, x.shape, axes[0], axes[-1], False, gain)
    plan.record(tape, out if len(axes) > 1 else x, out, link)
    if len(axes) > 1:
        cosine(tape, out, out, axes[:-1], inverse=True)
    return True

"""Fourier and cosine transforms and filters on a tape, as passes over tiles of lines.

Each function records what its namesake in `calls` computes and returns True, or returns False where SciPy
would be faster. Filters transform the last of their axes there and back within one tile.
"""

from __future__ import annotations

import math
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from proxdsl.runtime.calls.arrays import Axes
from proxdsl.runtime.cpu.passes import GAIN, SOURCE, TARGET, Pass, offsets, radices
from proxdsl.runtime.cpu.staging import lanes

if TYPE_CHECKING:
    from proxdsl.runtime.cpu.tape import Tape

Shape = tuple[int, ...]
Pair = tuple[np.ndarray, np.ndarray]
_LARGEST_PRIME = 400  # a prime factor costs its square
_MOST_SLOTS = 1 << 15
_NARROW = 8  # fewer values than this side by side are moved as the channels of rows
_planned = lru_cache(64)


class Extension(NamedTuple):
    """How an axis sits in a circulant of `length`: its samples come first, and zeros or mirror images follow.

    `mirrored` counts the images before the samples (which wrap around to the end) and after them.
    """

    inputs: int
    outputs: int
    length: int
    mirrored: tuple[int, int] = (0, 0)
    adjoint: bool = False  # the images are not made from the input, but folded into the output

    def extend(self, plan: Pass) -> None:
        plan.clear(np.arange(self.inputs, self.length))
        if not self.adjoint:
            plan.accumulate(*self._images(self.inputs))

    def fold(self, plan: Pass) -> None:
        if self.adjoint:
            plan.accumulate(*self._images(self.outputs)[::-1])

    def _images(self, n: int) -> Pair:
        before, after = self.mirrored
        outside = np.r_[-before:0, n : n + after]
        return outside % self.length, np.pad(np.arange(n), self.mirrored, mode="symmetric")[outside + before]


def _suits(shape: Shape, axis: int, length: int, channels: int) -> bool:
    lines = math.prod(shape) // shape[axis] // channels
    return (
        length * channels <= _MOST_SLOTS
        and max((1, *radices(length))) <= _LARGEST_PRIME
        and (lines >= 4 or length * channels <= 1024)  # else most lanes would idle for long
    )


def _channels(shape: Shape, axis: int) -> int:
    """How many lines along this axis share a lane; 0 if they go side by side instead."""
    inner = math.prod(shape[axis:][1:])
    return inner if inner < _NARROW else 0


def _paired(starts: np.ndarray, group: int) -> Pair:
    """Real lines in pairs within each group of this many; an odd one out goes with itself.

    Partners share their rounding errors, so separate images, whose scales may differ, are never paired.
    """
    grouped, first = starts.reshape(-1, group), np.arange(0, group, 2)
    return grouped[:, first].ravel(), grouped[:, np.minimum(first + 1, group - 1)].ravel()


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
        for part, lines in enumerate(_paired(starts, group)):
            plan.rows(which, lines, 2 * plan.slots(slots) + part)


def _shifted(n: int, centered: bool) -> np.ndarray:
    """The sample or frequency that each entry of a line holds."""
    return (np.arange(n) - centered * (n // 2)) % n


@_planned
def _fourier_pass(dtype: np.dtype, shape: Shape, axis: int, centered: bool, inverse: bool) -> Pass:
    n = shape[axis]
    plan = Pass(dtype, n, _channels(shape, axis) or 1)
    samples = _shifted(n, centered)
    before, after = (samples, plan.position[samples])[:: -1 if inverse else 1]
    _move(plan, SOURCE, shape, axis, before, None)
    plan.transform(inverse)
    _move(plan, TARGET, shape, axis, after, None)
    return plan


@_planned
def _cosine_pass(
    dtype: np.dtype, shape: Shape, first: int, axis: int, inverse: bool, gain: Shape | None = None
) -> Pass:
    """The DCT or its inverse; with the shape of a gain, the one, the gain and then the other.

    `first` is the first axis of the whole transform.
    """
    group = math.prod(shape[first:axis])
    plan = Pass(dtype, shape[axis], _channels(shape, axis) or 1)
    _move(plan, SOURCE, shape, axis, plan.position if inverse else plan.cosine_order(), group)
    if not inverse:
        plan.transform(inverse=False)
        plan.cosines(inverse=False)
    if gain:
        for part, lines in enumerate(_paired(offsets(shape[:axis], _strides(gain)[:axis]), group)):
            for slots in _gain_slots(plan, math.prod(gain[axis:][1:])):
                plan.rows(GAIN, lines, 2 * slots + part, "scale")
    if inverse or gain:
        plan.cosines(inverse=True)
        plan.transform(inverse=True)
    _move(plan, TARGET, shape, axis, plan.cosine_order() if inverse or gain else plan.position, group)
    return plan


def _gain_slots(plan: Pass, channels: int) -> list[np.ndarray]:
    """The slots by frequency and channel, in as many parts as must each be multiplied by a line of gains."""
    return np.hsplit(plan.slots(plan.position), plan.channels // channels)


def _strides(shape: Shape) -> list[int]:
    """Those of a contiguous array, with zeros where it broadcasts."""
    return [math.prod(shape[i + 1 :]) * (n > 1) for i, n in enumerate(shape)]


def _axis_by_axis(shape: Shape, axes: Axes) -> bool:
    return bool(axes) and all(_suits(shape, axis, shape[axis], _channels(shape, axis) or 1) for axis in axes)


def fourier(tape: Tape, out: np.ndarray, x: np.ndarray, axes: Axes, centered: bool, *, inverse: bool) -> bool:
    shape = (*x.shape[:-1], x.shape[-1] // 2)
    if out.shape != x.shape or not _axis_by_axis(shape, axes):
        return False
    for index, axis in enumerate(sorted(axes, reverse=True)):
        _fourier_pass(x.dtype, shape, axis, bool(centered), inverse).record(tape, out if index else x, out)
    return True


def fourier_filtered(
    tape: Tape, out: np.ndarray, x: np.ndarray, gain: np.ndarray, axes: Axes, centered: bool
) -> bool:
    shape, rank = (*x.shape[:-1], x.shape[-1] // 2), len(axes)
    is_whole = out.shape == x.shape and rank <= gain.ndim <= x.ndim and gain.shape[-rank:] == shape[-rank:]
    if not (is_whole and rank > 1 and tuple(axes) == tuple(range(-rank, 0)) and _axis_by_axis(shape, axes)):
        return False
    spread = (1,) * (x.ndim - gain.ndim) + gain.shape
    _record(
        tape, out, x, _link(tape, gain), *_complex_filter_passes(x.dtype, shape, spread, rank, bool(centered))
    )
    return True


@_planned
def _complex_filter_passes(
    dtype: np.dtype, shape: Shape, gain: Shape, rank: int, centered: bool
) -> tuple[list[Pass], int]:
    """The passes, and the size of the spectrum that lies between them.

    Rows are transformed first and last. In between they are cut in vectors, each followed by its imaginary
    parts, and the same vector of all the rows of an image makes a block.
    """
    first, width, n = len(shape) - rank, lanes(dtype), shape[-1]
    layout = (*shape[:first], -(-n // width), *shape[first:-1], 2 * width)
    strides = _strides(layout)

    def along_rows(inverse: bool) -> Pass:
        plan = Pass(dtype, n)
        slots = np.pad(plan.position[_shifted(n, centered)], (0, -n % width), constant_values=plan.spare)
        near, far = (TARGET, SOURCE) if inverse else (SOURCE, TARGET)
        starts = offsets(shape[:-1], [*strides[:first], *strides[first + 1 : -1]])
        moves = (
            partial(_move, plan, near, shape, -1, np.arange(n), None),
            partial(plan.transform, inverse),
            partial(
                plan.rows, far, starts, 2 * slots.reshape(-1, 1, width) + [[0], [1]], block=strides[first]
            ),
        )
        for move in moves[:: -1 if inverse else 1]:
            move()
        return plan

    def along_columns(axis: int, inverses: tuple[bool, ...]) -> Pass:
        plan, others = Pass(dtype, shape[axis]), [*layout[: axis + 1], 1, *layout[axis + 2 : -1]]
        samples, frequencies = np.arange(plan.n), plan.position[_shifted(plan.n, centered)]
        move = partial(
            plan.columns,
            starts=offsets(others, strides[:-1]),
            width=2 * width,
            places=samples * strides[axis + 1],
        )
        move(SOURCE, slots=frequencies if inverses[0] else samples)
        plan.transform(inverses[0])
        if len(inverses) > 1:
            steps = _strides(gain)
            starts = np.add.outer(
                offsets(shape[:axis], steps[:axis]), offsets(shape[axis + 1 : -1], steps[axis + 1 : -1])
            )
            plan.column_gains(starts, n, frequencies, samples * steps[axis])
            plan.transform(inverses[1])
        move(TARGET, slots=samples if inverses[-1] else frequencies)
        return plan

    there, back = (
        [along_rows(inverse), *(along_columns(axis, (inverse,)) for axis in range(first + 1, len(shape) - 1))]
        for inverse in (False, True)
    )
    return [*there, along_columns(first, (False, True)), *back[::-1]], math.prod(layout)


def _link(tape: Tape, gain: np.ndarray) -> np.ndarray:
    tape.keep(gain)
    return np.array([gain.ctypes.data], np.int64)


def _record(
    tape: Tape, out: np.ndarray, x: np.ndarray, link: np.ndarray, plans: list[Pass], size: int
) -> None:
    """Passes with a spectrum of this size between them."""
    spectrum = tape.temporary("spectrum", (size,), x.dtype)
    for plan in plans:
        plan.record(tape, x if plan is plans[0] else spectrum, out if plan is plans[-1] else spectrum, link)


def cosine(tape: Tape, out: np.ndarray, x: np.ndarray, axes: Axes, *, inverse: bool) -> bool:
    if out.shape != x.shape or not _axis_by_axis(x.shape, axes):
        return False
    for index, axis in enumerate(sorted(axes, reverse=True)):
        _cosine_pass(x.dtype, x.shape, min(axes), axis, inverse).record(tape, out if index else x, out)
    return True


def filtered(tape: Tape, out: np.ndarray, x: np.ndarray, gain: np.ndarray, axes: Axes, basis: str) -> bool:
    last = axes[-1]
    if out.shape != x.shape or np.ndim(gain) > x.ndim:
        return False
    spread = (1,) * (x.ndim - np.ndim(gain)) + np.shape(gain)
    length = x.shape[last] if basis == "dct" else x.shape[last] // 2 + 1
    if spread[last] != length or math.prod(spread[last:][1:]) not in (1, math.prod(x.shape[last:][1:])):
        return False  # the gain must run along the last axis, and along all or none of those after it
    if basis != "dct":
        extensions = tuple(Extension(*[x.shape[axis]] * 3) for axis in axes)  # type: ignore[arg-type]
        return circulant(tape, out, x, _link(tape, gain), spread, tuple(axes), extensions, "real")
    if not _channels(x.shape, last) or not _axis_by_axis(x.shape, axes):
        return False
    if len(axes) > 1:
        cosine(tape, out, x, axes[:-1], inverse=False)
    _cosine_pass(x.dtype, x.shape, axes[0], last, False, spread).record(
        tape, out if len(axes) > 1 else x, out, _link(tape, gain)
    )
    if len(axes) > 1:
        cosine(tape, out, out, axes[:-1], inverse=True)
    return True


def can_filter(shape: Shape, axes: Axes, lengths: Shape) -> bool:
    """Whether `circulant` would take an array of this shape."""
    channels = [*[1] * (len(axes) - 1), math.prod(shape[axes[-1] :][1:])]
    return all(map(partial(_suits, shape), axes, lengths, channels))


def circulant(
    tape: Tape, out: np.ndarray, x: np.ndarray, link: np.ndarray, gain: Shape, axes: Axes,
    extensions: tuple[Extension, ...], use: str,
) -> bool:  # fmt: skip
    """Multiply by the half spectrum whose address `link` holds, of shape `gain` with all of x's axes.

    `use` is "real", "complex" or "conjugate".
    """
    if not can_filter(x.shape, axes, tuple(extension.length for extension in extensions)):
        return False
    _record(tape, out, x, link, *_circulant_passes(x.dtype, x.shape, out.shape, gain, axes, extensions, use))
    return True


@_planned
def _circulant_passes(
    dtype: np.dtype, source: Shape, target: Shape, gain: Shape, axes: Axes, extensions: tuple[Extension, ...],
    use: str,
) -> tuple[list[Pass], int]:  # fmt: skip
    """The passes, and the size of the spectrum that lies between them."""
    last = len(source) + axes[-1]
    channels, gain_channels = math.prod(source[last + 1 :]), math.prod(gain[last + 1 :])
    product = partial(_product_pass, dtype, channels, gain_channels, extensions[-1])
    gain_strides = [stride * (1 if use == "real" else 2) for stride in _strides(gain)[:last]]
    if len(axes) == 1:
        count = np.arange(math.prod(source[:last]))
        lines = [_paired(count * shape[last] * channels, 1) for shape in (source, target)]
        gains = offsets(source[:last], gain_strides)
        return [product(lines, 0, (gains, gains), use)], 0

    leading = {len(source) + axis: extension for axis, extension in zip(axes[:-1], extensions, strict=False)}
    spectrum = _Spectrum(dtype, source[:last], leading, max(source[last], target[last]) * channels)
    index = np.indices(spectrum.shape).reshape(last, -1)
    opposite = index.copy()
    for axis, extension in leading.items():
        opposite[axis] = -index[axis] % extension.length
    starts = offsets(spectrum.shape, spectrum.strides)
    lines = [(starts, starts + 2 * lanes(dtype))] * 2
    both = (gain_strides @ index, gain_strides @ opposite)
    middle = product(lines, spectrum.block, both, use)
    return [*spectrum.sweep(source, False), middle, *spectrum.sweep(target, True)[::-1]], spectrum.size


class _Spectrum:
    """An array once it is transformed along the `leading` axes, which are all but the filter's last.

    The first of them is the one that is halved: its lines lie side by side, so only the pass along the last
    axis has to transpose. Rows are cut in pieces of two vectors, each followed by its imaginary parts, and
    the same piece of every row makes a block. So all passes move long runs of memory.
    """

    def __init__(self, dtype: np.dtype, rows: Shape, leading: dict[int, Extension], width: int) -> None:
        self._dtype, self._leading, self._piece = dtype, leading, 2 * lanes(dtype)
        self.shape = [leading[axis].length if axis in leading else n for axis, n in enumerate(rows)]
        self.shape[min(leading)] = self.shape[min(leading)] // 2 + 1
        self.strides = [2 * self._piece * math.prod(self.shape[axis + 1 :]) for axis in range(len(rows))]
        self.block = 2 * self._piece * (math.prod(self.shape) | 1)  # odd, to spread over the cache's sets
        self.size = self.block * -(-width // self._piece)

    def sweep(self, outer: Shape, inverse: bool) -> list[Pass]:
        """The passes from an array of shape `outer` to the spectrum, or the inverse of each."""
        last, plans = len(self.shape), []
        filled, width = list(outer[:last]), math.prod(outer[last:])
        blocks = np.arange(-(-width // self._piece)) * self.block
        near, far = (TARGET, SOURCE) if inverse else (SOURCE, TARGET)
        for axis, extension in self._leading.items():
            plan, samples, stride = (
                Pass(self._dtype, extension.length),
                np.arange(outer[axis]),
                self.strides[axis],
            )
            others = [*filled[:axis], 1, *filled[axis + 1 :]]
            starts = offsets(others, self.strides)
            if axis == min(self._leading):
                steps = _strides(outer)[:last]
                signal = partial(
                    plan.columns, near, offsets(others, steps), width, samples, samples * steps[axis]
                )
                frequencies = partial(plan.half_spectra, far, starts, width, self.block, stride)
            else:
                starts = (starts[:, None, None] + blocks[:, None] + (0, plan.lanes)).ravel()
                signal = partial(plan.planes, near, starts, samples, samples * stride)
                frequencies = partial(plan.planes, far, starts, plan.position, np.arange(plan.n) * stride)
            if inverse:
                frequencies()
                plan.transform(inverse=True)
                extension.fold(plan)
                signal()
            else:
                signal()
                extension.extend(plan)
                plan.transform(inverse=False)
                frequencies()
            filled[axis] = self.shape[axis]
            plans.append(plan)
        return plans


def _product_pass(
    dtype: np.dtype, channels: int, gain_channels: int, extension: Extension, lines: list[Pair], block: int,
    gains: Pair, use: str,
) -> Pass:  # fmt: skip
    """Transform rows, multiply, and transform back.

    `lines` are where the real and imaginary rows start, in the source and in the target. `gains` are where
    each row's gains start, and those of the opposite row, whose conjugates serve the negative frequencies.
    """
    n = extension.length
    plan = Pass(dtype, n, channels)
    for part, starts in enumerate(lines[SOURCE]):
        plan.rows(SOURCE, starts, 2 * plan.slots(np.arange(extension.inputs)) + part, block=block)
    extension.extend(plan)
    plan.transform(inverse=False)
    entry = 1 if use == "real" else 2
    conjugated = {"real": "real", "complex": "conjugate", "conjugate": "complex"}[use]
    for slots in _gain_slots(plan, gain_channels):
        plan.rows(GAIN, gains[0], np.repeat(2 * slots[: n // 2 + 1], entry), use)
        plan.rows(
            GAIN, gains[1] + entry * gain_channels, np.repeat(2 * slots[: n // 2 : -1], entry), conjugated
        )
    plan.transform(inverse=True)
    extension.fold(plan)
    for part, starts in enumerate(lines[TARGET]):
        plan.rows(TARGET, starts, 2 * plan.slots(np.arange(extension.outputs)) + part, block=block)
    return plan

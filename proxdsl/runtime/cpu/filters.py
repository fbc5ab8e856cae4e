"""Filters on a tape: transforms there and back, with the gains applied in the middle of the central pass.

As in `spectral`, a function that records a call returns False where SciPy would be faster.
"""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from proxdsl.runtime.calls.arrays import Axes
from proxdsl.runtime.cpu import long_lines, passes, spectral, stencils
from proxdsl.runtime.cpu.passes import GAIN, SOURCE, TARGET, Pass, offsets, paired, planned, strides_of
from proxdsl.runtime.cpu.staging import lanes

if TYPE_CHECKING:
    from proxdsl.runtime.cpu.tape import Tape

Shape = tuple[int, ...]


class Extension(NamedTuple):
    """How an axis sits in a circulant of `length`: its samples come first, and zeros or mirror images follow.

    `mirrored` counts the images before the samples (which wrap around to the end) and after them.
    """

    inputs: int
    outputs: int
    length: int
    mirrored: tuple[int, int] = (0, 0)
    adjoint: bool = False  # the images are not made from the input, but folded into the output

    def samples(self, inverse: bool) -> np.ndarray:
        return np.arange(self.outputs if inverse else self.inputs)

    def transform(self, plan: Pass, inverse: bool, whole: bool = True) -> None:
        """From the samples to the frequencies, or back."""
        if inverse:
            plan.transform(inverse, whole)
            if self.adjoint:
                plan.accumulate(*self.images(self.outputs)[::-1])
        else:
            plan.clear(np.arange(self.inputs, self.length))
            if not self.adjoint:
                plan.accumulate(*self.images(self.inputs))
            plan.transform(inverse, whole)

    def images(self, n: int) -> tuple[np.ndarray, np.ndarray]:
        """Where they lie, and which samples they show."""
        before, after = self.mirrored
        outside = np.r_[-before:0, n : n + after]
        return outside % self.length, np.pad(np.arange(n), self.mirrored, mode="symmetric")[outside + before]


class Gains(NamedTuple):
    """They are a half spectrum, unless the array that is filtered is complex."""

    shape: Shape  # with all of that array's axes
    use: str = "real"  # or "complex" or "conjugate"
    of_complex: bool = False
    centered: bool = False


def filtered(tape: Tape, out: np.ndarray, x: np.ndarray, gain: np.ndarray, axes: Axes, basis: str) -> bool:
    last = axes[-1]
    if out.shape != x.shape or np.ndim(gain) > x.ndim:
        return False
    spread = (1,) * (x.ndim - np.ndim(gain)) + np.shape(gain)
    length = x.shape[last] if basis == "dct" else x.shape[last] // 2 + 1
    if spread[last] != length or math.prod(spread[last:][1:]) not in (1, math.prod(x.shape[last:][1:])):
        return False  # the gain must run along the last axis, and along all or none of those after it
    if basis == "dct":
        return spectral.cosine_filter(tape, out, x, tape.address_of(gain), spread, axes)
    return circulant(
        tape, out, x, tape.address_of(gain), Gains(spread), tuple(axes), _periodic(x.shape, axes)
    )


def fourier_filtered(
    tape: Tape, out: np.ndarray, x: np.ndarray, gain: np.ndarray, axes: Axes, centered: bool
) -> bool:
    shape, rank = (*x.shape[:-1], x.shape[-1] // 2), len(axes)
    is_whole = out.shape == x.shape and gain.ndim <= x.ndim and gain.shape[-rank:] == shape[-rank:]
    if not (is_whole and rank > 1 and tuple(axes) == tuple(range(-rank, 0))):
        return False
    gains = Gains((1,) * (x.ndim - gain.ndim) + gain.shape, "real", True, bool(centered))
    return circulant(tape, out, x, tape.address_of(gain), gains, tuple(axes), _periodic(shape, axes))


def _periodic(shape: Shape, axes: Axes) -> tuple[Extension, ...]:
    return tuple(Extension(shape[axis], shape[axis], shape[axis]) for axis in axes)


def _by_tiles(shape: Shape, axes: Axes, lengths: Shape) -> bool:
    channels = [*[1] * (len(axes) - 1), math.prod(shape[axes[-1] :][1:])]
    return all(map(partial(spectral.suits, shape), axes, lengths, channels))


def _is_long(shape: Shape, axes: Axes, lengths: Shape) -> bool:
    return lengths[0] % 2 == 0 and long_lines.suits(shape, axes, lengths[0] // 2)


def cost(shape: Shape, axes: Axes, lengths: Shape) -> float:
    """In the units of `passes.cost`; infinite where `circulant` would not take an array of this shape."""
    factor = 2 if _is_long(shape, axes, lengths) else 1 if _by_tiles(shape, axes, lengths) else math.inf
    return factor * sum(map(passes.cost, lengths))


def _filter_long_lines(
    tape: Tape, out: np.ndarray, x: np.ndarray, link: np.ndarray, use: str, extension: Extension
) -> None:
    if extension.inputs == extension.outputs == extension.length:
        return long_lines.circulant(tape, out, x, link, use)
    whole, none = tape.temporary("stage 1", (*x.shape[:-1], extension.length), x.dtype), np.zeros((2, 0), int)
    stencils.resize(tape, whole, x, *(none if extension.adjoint else extension.images(extension.inputs)))
    long_lines.circulant(tape, whole, whole, link, use)
    stencils.resize(
        tape, out, whole, *(extension.images(extension.outputs)[::-1] if extension.adjoint else none)
    )


def circulant(
    tape: Tape, out: np.ndarray, x: np.ndarray, link: np.ndarray, gains: Gains, axes: Axes,
    extensions: tuple[Extension, ...],
) -> bool:  # fmt: skip
    """Multiply by the gains whose address `link` holds."""
    lengths = tuple(extension.length for extension in extensions)
    if _is_long(x.shape, axes, lengths) and math.prod(gains.shape[:-1]) == 1:
        _filter_long_lines(tape, out, x, link, gains.use, *extensions)
        return True
    if not _by_tiles(x.shape, axes, lengths):
        return False
    plans, size = _passes(x.dtype, x.shape, out.shape, gains, axes, extensions)
    spectrum = tape.temporary("stage 0", (size,), x.dtype)  # which stencils use too
    for plan in plans:
        plan.record(tape, x if plan is plans[0] else spectrum, out if plan is plans[-1] else spectrum, link)
    return True


@planned
def _passes(
    dtype: np.dtype, source: Shape, target: Shape, gains: Gains, axes: Axes, extensions: tuple[Extension, ...]
) -> tuple[list[Pass], int]:
    """The passes, and the size of the spectrum that lies between them."""
    if len(axes) == 1:
        return [_along_one_axis(dtype, source, target, gains, axes[0], extensions[0])], 0
    along = {len(source) + axis: extension for axis, extension in zip(axes, extensions, strict=True)}
    spectrum = _Spectrum(dtype, source, gains, along)
    there, back = spectrum.sweep(source, False), spectrum.sweep(target, True)
    return [*there, spectrum.product(), *back[::-1]], spectrum.size


def _along_one_axis(
    dtype: np.dtype, source: Shape, target: Shape, gains: Gains, axis: int, extension: Extension
) -> Pass:
    """Every line is an image of its own, and so is paired with itself."""
    n, entry = extension.length, 1 if gains.use == "real" else 2
    plan, gain_channels = Pass(dtype, n, math.prod(source[axis:][1:])), math.prod(gains.shape[axis:][1:])

    def move(which: int, shape: Shape) -> None:
        starts, samples = offsets(shape[:axis], strides_of(shape)[:axis]), extension.samples(which == TARGET)
        for part in (0, 1):
            plan.rows(which, starts, 2 * plan.slots(samples) + part)

    move(SOURCE, source)
    extension.transform(plan, inverse=False)
    starts = entry * offsets(source[:axis], strides_of(gains.shape)[:axis])
    opposite = {"real": "real", "complex": "conjugate", "conjugate": "complex"}[gains.use]
    for slots in plan.by_gains(plan.slots(plan.position), gain_channels):
        plan.rows(GAIN, starts, np.repeat(2 * slots[: n // 2 + 1], entry), gains.use)
        plan.rows(GAIN, starts + entry * gain_channels, np.repeat(2 * slots[: n // 2 : -1], entry), opposite)
    extension.transform(plan, inverse=True)
    move(TARGET, target)
    return plan


class _Spectrum:
    """An array between the passes of a filter along several axes.

    Rows are transformed first and last, each by the thread whose kernels have it, so that the data pass between
    cores only twice. In between they are cut in vectors, each followed by its imaginary parts, and the same
    vector of all the rows of an image makes a block. So all passes move long runs of memory.
    """

    def __init__(self, dtype: np.dtype, shape: Shape, gains: Gains, along: dict[int, Extension]) -> None:
        self._dtype, self._gains, self._along, self._lanes = dtype, gains, along, lanes(dtype)
        self._first, *self._inner, self._last = first, *_, last = list(along)
        self._channels, self._gain_channels = (math.prod(each[last + 1 :]) for each in (shape, gains.shape))
        n = along[last].length
        width = (n if gains.of_complex else n // 2 + 1) * self._gain_channels
        # For each block, where its gains start in their row, and how many are left from there.
        self._columns = np.tile(np.arange(0, width, self._lanes), self._channels // self._gain_channels)
        self._left = width - self._columns
        self._rows = [along[axis].length if axis in along else shape[axis] for axis in range(last)]
        # A block that holds a whole line is a tile's slots as it lies, and so need not be moved.
        self._is_in_place = last == first + 1 and not passes.needs_spare_slots(along[first].length)
        held = along[first].length if self._is_in_place else max(along[first].inputs, along[first].outputs)
        self._rows[first] = held | 1  # to spread over the cache's sets
        layout = (*self._rows[:first], len(self._columns), *self._rows[first:], 2 * self._lanes)
        self._strides, self.size = strides_of(layout)[:-1], math.prod(layout)
        self._block = self._strides.pop(first)

    def sweep(self, outer: Shape, inverse: bool) -> list[Pass]:
        """The passes from an array of shape `outer` along all axes but the first, or the inverse of each."""
        plans, filled = [self._along_rows(outer, inverse)], list(outer[: self._last])
        for axis in self._inner:
            plan, extension = Pass(self._dtype, self._along[axis].length), self._along[axis]
            ends = extension.samples(inverse), plan.frequencies(self._gains.centered)
            self._move(plan, SOURCE, filled, axis, ends[inverse])
            extension.transform(plan, inverse)
            self._move(plan, TARGET, filled, axis, ends[not inverse])
            filled[axis] = extension.length
            plans.append(plan)
        return plans

    def product(self) -> Pass:
        """Along the first axis there and back."""
        axis, gains, extension = self._first, self._gains, self._along[self._first]
        plan, entry = Pass(self._dtype, extension.length), 1 if gains.use == "real" else 2
        steps = [entry * stride for stride in strides_of(gains.shape)[: self._last]]
        starts = self._tiles(self._rows, axis, steps, entry * self._columns)
        left = self._tiles(self._rows, axis, [0] * len(steps), entry * self._left)
        if not self._is_in_place:
            self._move(plan, SOURCE, self._rows, axis, extension.samples(False))
        extension.transform(plan, inverse=False, whole=False)
        plan.column_gains(starts, left, plan.frequencies(gains.centered), steps[axis], gains.use)
        extension.transform(plan, inverse=True, whole=False)
        if self._is_in_place:
            return plan.in_place(self._blocks(self._rows, axis))
        self._move(plan, TARGET, self._rows, axis, extension.samples(True))
        return plan

    def _along_rows(self, outer: Shape, inverse: bool) -> Pass:
        extension, (near, far) = self._along[self._last], (TARGET, SOURCE) if inverse else (SOURCE, TARGET)
        plan, outer_rows = Pass(self._dtype, extension.length, self._channels), outer[: self._last]
        lines, rows = (
            offsets(outer_rows, steps[: self._last]) for steps in (strides_of(outer), self._strides)
        )
        samples = 2 * plan.slots(extension.samples(inverse))
        steps = [partial(extension.transform, plan, inverse)]
        numbers = np.arange(len(lines)).reshape(outer_rows)
        if self._gains.of_complex:
            parts = [
                (
                    numbers.ravel(),
                    samples[..., None] + (0, 1),
                    plan.slots(plan.frequencies(self._gains.centered)),
                )
            ]
        else:
            partners = list(self._along)[-2]
            pairs = paired(np.moveaxis(numbers, partners, -1), outer[partners])
            parts = list(zip(pairs, (samples, samples + 1), plan.half_spectra(), strict=True))
            steps.append(partial(plan.separate, inverse))
        # In bands across all images, as kernels share out their rows.
        order = np.argsort(parts[0][0] % outer_rows[-1] // (2 * self._lanes), kind="stable")
        for chosen, vectors, frequencies in parts:
            steps.insert(0, partial(plan.rows, near, lines[chosen[order]], vectors))
            steps.append(
                partial(
                    plan.rows, far, rows[chosen[order]], self._vectors(plan, frequencies), block=self._block
                )
            )
        for step in steps[:: -1 if inverse else 1]:
            step()
        return plan

    def _vectors(self, plan: Pass, slots: np.ndarray) -> np.ndarray:
        """The vector of the scratch for each entry of a row, given the slots by frequency and channel."""
        parts = np.array([part.ravel() for part in plan.by_gains(slots, self._gain_channels)])
        padded = np.pad(parts, ((0, 0), (0, -parts.shape[1] % self._lanes)), constant_values=plan.spare)
        return 2 * padded.reshape(-1, 1, self._lanes) + [[0], [1]]

    def _move(self, plan: Pass, which: int, rows: list[int], axis: int, slots: np.ndarray) -> None:
        places = np.arange(len(slots)) * self._strides[axis]
        plan.columns(which, self._blocks(rows, axis), 2 * self._lanes, slots, places)

    def _blocks(self, rows: list[int], axis: int) -> np.ndarray:
        return self._tiles(rows, axis, self._strides, np.arange(len(self._columns)) * self._block)

    def _tiles(self, rows: list[int], axis: int, strides: list[int], blocks: np.ndarray) -> np.ndarray:
        """An offset for each line along this axis, from these strides and each block's own offset."""
        others, first = [*rows[:axis], 1, *rows[axis + 1 :]], self._first
        images, lines = (offsets(others[part], strides[part]) for part in (slice(first), slice(first, None)))
        return (images[:, None, None] + blocks[:, None] + lines).ravel()

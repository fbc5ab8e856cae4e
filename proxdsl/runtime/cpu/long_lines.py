"""Transforms of a few long lines, which would leave most lanes idle. Each is folded into a table.

Its columns are transformed, then turned by twiddles, and then its rows: Bailey's four steps.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Hashable
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

import numpy as np

from proxdsl.runtime.calls.arrays import Axes
from proxdsl.runtime.cpu.butterflies import Complex
from proxdsl.runtime.cpu.passes import GAIN, MOST_SLOTS, SOURCE, TARGET, Pass, full_parts, planned
from proxdsl.runtime.cpu.staging import Function, Pointer, Routine, Value

if TYPE_CHECKING:
    from proxdsl.runtime.cpu.tape import Tape

_FEWEST_ROWS = 16  # the most lanes that a vector has
_MOST_LINES = 6
_in_use: WeakValueDictionary[Hashable, np.ndarray] = WeakValueDictionary()  # they are as long as the lines


@functools.cache
def _table(n: int, centered: bool) -> tuple[int, int]:
    """The squarest table of n entries, or one row if none is of use. Shifting it by half takes even sides."""
    for rows in range(math.isqrt(n), _FEWEST_ROWS - 1, -1):
        columns, rest = divmod(n, rows)
        if not (rest or columns > MOST_SLOTS or (centered and (rows % 2 or columns % 2))):
            return rows, columns
    return 1, n


def _roots(dtype: np.dtype, rows: range, columns: int, period: int) -> np.ndarray:
    """exp(-2πi jk / period), interleaved."""
    if (roots := _in_use.get(key := (dtype, rows, columns, period))) is None:
        angles = -2 * np.pi / period * np.outer(rows, np.arange(columns))
        roots = _in_use[key] = np.exp(1j * angles).view(float).astype(dtype)
    return roots


@planned
def _passes(dtype: np.dtype, lines: int, n: int, centered: bool, inverse: bool) -> tuple[Pass, Pass]:
    """Along the columns, and along the rows. The second lays each of its rows down as a column."""
    rows, columns = _table(n, centered)
    down, across, starts = Pass(dtype, rows), Pass(dtype, columns), 2 * n * np.arange(lines)
    near, far = (TARGET, SOURCE) if inverse else (SOURCE, TARGET)
    firsts = full_parts(rows, across.lanes)
    tops = 2 * columns * np.add.outer(firsts, range(across.lanes)).ravel()
    lefts = np.add.outer(starts, 2 * firsts).ravel()
    entries, steps = 2 * np.arange(columns)[:, None] + (0, 1), 2 * columns * np.arange(rows)
    program = [
        lambda: down.columns(near, starts, 2 * columns, down.samples(centered), steps, True),
        lambda: down.transform(inverse),
        lambda: down.columns(far, starts, 2 * columns, down.position, steps, True),
        lambda: across.rows(near, np.add.outer(starts, tops).ravel(), entries),
        lambda: across.rows(GAIN, np.tile(tops, lines), entries, "conjugate" if inverse else "complex"),
        lambda: across.transform(inverse),
        lambda: across.columns(
            far, lefts, 2 * across.lanes, across.frequencies(centered), 2 * rows * np.arange(columns), True
        ),
    ]
    for step in program[:: -1 if inverse else 1]:
        step()
    return (across, down) if inverse else (down, across)


def fourier(tape: Tape, out: np.ndarray, x: np.ndarray, centered: bool, inverse: bool) -> None:
    """Along the last axis of interleaved arrays, which may be one and the same."""
    n = x.shape[-1] // 2
    first, second = _passes(x.dtype, x.size // (2 * n), n, centered, inverse)
    rows, columns = _table(n, centered)
    between = tape.temporary("stage 0", x.shape, x.dtype)
    link = tape.address_of(_roots(x.dtype, range(rows), columns, n))
    first.record(tape, x, between, link)
    second.record(tape, between, out, link)


def _apply_gains(
    f: Function, n: Value, lines: Value, z: Pointer, roots: Pointer, link: Pointer, *, use: str
) -> None:
    """z holds spectra of n pairs of real samples. Frequencies k and n - k of it make k and n + k of the samples."""
    gains = link[0].pointer(z.dtype)

    def gained(x: Complex, k: Value, conjugate: bool) -> Complex:
        if use == "real":
            return x.scaled(gains[k])
        return x.times(gains[2 * k], -gains[2 * k + 1] if conjugate else gains[2 * k + 1])

    for line in f.range(0, lines):
        for k in f.range(f.first, f.last):
            own, opposite = (z + 2 * (line * n + at) for at in (k, k.equals(0).choose(k, n - k)))
            a, b = Complex(own[0], own[1]), Complex(opposite[0], -opposite[1])
            even, odd = a.plus(b), a.minus(b).turned(-1).times(roots[2 * k], roots[2 * k + 1])
            low = gained(even.plus(odd), k, use == "conjugate").scaled(0.25)
            high = gained(even.minus(odd), n - k, use != "conjugate").scaled(0.25)
            even, odd = low.plus(high), low.minus(high).times(roots[2 * k], -roots[2 * k + 1])
            own[0], own[1] = even.plus(odd.turned(1))
            opposite[0], opposite[1] = even.re + odd.im, odd.re - even.im


def suits(shape: tuple[int, ...], axes: Axes, length: int, centered: bool = False) -> bool:
    """Whether to fold the complex lines of this length that an array has."""
    are_few = math.prod(shape[:-1]) <= _MOST_LINES or length > MOST_SLOTS // 2
    return tuple(axes) == (-1,) and are_few and _table(length, centered)[0] > 1


def circulant(tape: Tape, out: np.ndarray, x: np.ndarray, link: np.ndarray, use: str) -> None:
    """Multiply real lines by a half spectrum. Their samples are taken in pairs, as complex numbers."""
    n = x.shape[-1] // 2
    fourier(tape, out, x, False, inverse=False)
    arrays = out, _roots(x.dtype, range(1, 2), n // 2 + 1, 2 * n), link
    tape.launch(Routine(_apply_gains, use=use), n // 2 + 1, 4 * x.size, (n, x.size // (2 * n)), arrays)
    fourier(tape, out, out, False, inverse=True)

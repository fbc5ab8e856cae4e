"""Planning one pass of a transform: what happens to a tile of lines along one axis, as steps and tables."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from proxdsl.runtime.alignment import address_of
from proxdsl.runtime.cpu import butterflies, machine, tiles
from proxdsl.runtime.cpu.staging import Routine, lanes

if TYPE_CHECKING:
    from proxdsl.runtime.cpu.tape import Tape

SOURCE, TARGET, GAIN = range(3)
MOST_SLOTS = 1 << 15
_LARGEST_UNROLLED = 8
_CHIRPED_FROM = 110  # a smaller prime is transformed by direct sums, which cost its square
planned = functools.lru_cache(64)
_RUN = 16  # lines that pair with the next so many, so that those moved together are neighbours
_NO_GAIN = np.zeros(1, np.int64)
_EACH_TILE = Routine(tiles.each_tile)


@functools.cache
def radices(n: int) -> tuple[int, ...]:
    """The factors of n, one for each stage."""
    twos = (n & -n).bit_length() - 1
    stages = -(-twos // 3)
    factors, rest, prime = [1 << (twos + i) // stages for i in range(stages)], n >> twos, 3
    while rest > 1:
        prime = prime if prime * prime <= rest else rest
        if rest % prime:
            prime += 2
        else:
            factors.append(prime)
            rest //= prime
    return tuple(factors)


def needs_spare_slots(n: int) -> bool:
    return max((1, *radices(n))) > _LARGEST_UNROLLED


@functools.cache
def cost(n: int) -> float:
    """Roughly the cycles that one slot takes in a transform of this length, with its load and store."""
    return 6 + sum(map(_stage_cost, radices(n)))


def _stage_cost(radix: int) -> float:
    if radix >= _CHIRPED_FROM:
        return 2 * _padded(radix) / radix * cost(_padded(radix))
    return 3 + radix / 8 if radix <= _LARGEST_UNROLLED else 6 + radix / 2


def _padded(prime: int) -> int:
    """A quick length for Bluestein's convolution. The two ends of its even chirp may overlap."""
    lengths = (odd << ((2 * prime - 3) // odd).bit_length() for odd in (1, 3, 5, 7, 9, 15))
    return min(lengths, key=lambda n: n * cost(n))


def offsets(shape: Sequence[int], strides: Sequence[int]) -> np.ndarray:
    """Where each entry of a strided array lies, in C order."""
    places = np.zeros(1, np.int64)
    for n, stride in zip(shape, strides, strict=True):
        places = np.add.outer(places, np.arange(n) * stride).ravel()
    return places


def full_parts(length: int, size: int) -> np.ndarray:
    """Where parts of this size start. The last one reaches back, so as to be full."""
    return np.arange(0, length, size).clip(max=length - size)


def strides_of(shape: Sequence[int]) -> list[int]:
    """Those of a contiguous array, with zeros where it broadcasts."""
    return [math.prod(shape[i + 1 :]) * (n > 1) for i, n in enumerate(shape)]


def paired(starts: np.ndarray, group: int) -> tuple[np.ndarray, np.ndarray]:
    """Real lines in pairs within each group of this many; an odd one out goes with itself.

    Partners share their rounding errors, so separate images, whose scales may differ, are never paired.
    """
    runs = np.split(starts.reshape(-1, group), range(2 * _RUN, group, 2 * _RUN), axis=1)
    firsts: list[np.ndarray] = []
    seconds: list[np.ndarray] = []
    for run in runs:
        half = run.shape[1] // 2
        firsts += run[:, :half], run[:, 2 * half :]
        seconds.append(run[:, half:])
    return np.hstack(firsts).ravel(), np.hstack(seconds).ravel()


class Pass:
    """A program for tiles of lines of length n, with `channels` such lines interleaved in each lane.

    Slot c * n + i holds entry i of channel c, and after a transform frequency k is at `position[k]`. The
    slots from `spare` on are free.
    """

    def __init__(self, dtype: np.dtype, n: int, channels: int = 1) -> None:
        self.dtype, self.n, self.channels, self.lanes = dtype, n, channels, lanes(dtype)
        self.spare = n * channels
        self.position, frequency, stride = np.zeros(n, np.int64), np.arange(n), n
        for radix in radices(n):
            stride //= radix
            self.position += frequency % radix * stride
            frequency //= radix
        self._steps: list[tuple[Routine, Sequence[int], list[np.ndarray]]] = []
        self._inner: list[Pass] = []  # whose programs are among those steps' tables
        self._longest_chirp = 0
        self._tiles, innermost = 0, (1, *radices(n))[-1]
        self._centre = innermost if innermost <= _LARGEST_UNROLLED else 1

    def transform(self, inverse: bool, whole: bool = True) -> None:
        """Unless it is `whole`, it leaves its innermost stage to `column_gains`."""
        first, stride = len(self._steps), self.n
        for radix in radices(self.n)[: None if whole or self._centre == 1 else -1]:
            stride //= radix
            twiddles = np.exp(-2j * np.pi / (stride * radix) * np.outer(range(stride), range(radix)))
            scale = 1 / math.sqrt(self.n) if stride == 1 else 1
            if radix >= _CHIRPED_FROM:
                self._chirp(scale * twiddles, inverse)
            elif radix > _LARGEST_UNROLLED:
                half = np.arange(1, radix // 2 + 1)
                roots = np.exp(2j * np.pi / radix * (np.outer(half, half) % radix))
                integers = (self.spare, stride, radix, self.spare)
                self._add(butterflies.prime_stage, integers, scale * twiddles, roots, inverse=inverse)
            elif stride == 1:
                self._add(butterflies.innermost_stage, (self.spare,), [scale], radix=radix, inverse=inverse)
            else:
                self._add(butterflies.stage, (self.spare, stride), twiddles, radix=radix, inverse=inverse)
        if inverse:
            self._steps[first:] = self._steps[first:][::-1]

    def _chirp(self, twiddles: np.ndarray, inverse: bool) -> None:
        """As jk = (j² + k² - (j - k)²) / 2, a transform is a convolution between two products with a chirp."""
        stride, radix = twiddles.shape
        inner, k = Pass(self.dtype, _padded(radix)), np.arange(radix)
        chirp, kernel = np.exp(-1j * np.pi / radix * (k * k % (2 * radix))), np.zeros(inner.n, complex)
        kernel[k] = kernel[-k] = chirp.conj()
        factors = [
            np.tile(chirp, (stride, 1)),
            np.fft.fft(kernel)[np.argsort(inner.position)] / inner.n,
            twiddles * chirp,
        ]
        before, gains, after = [each.conj() for each in factors[::-1]] if inverse else factors
        inner.transform(inverse=False, whole=False)
        inner._add(butterflies.central_stage, (inner.n,), gains, radix=inner._centre)
        inner.transform(inverse=True, whole=False)
        self._inner.append(inner)
        self._longest_chirp = max(self._longest_chirp, inner.n)
        integers = (self.spare, stride, radix, self.spare, inner.n)
        self._add(butterflies.chirp_stage, integers, inner._program, before, after)

    def in_place(self, starts: np.ndarray) -> Pass:
        """This program, on tiles that lie in the source as slots already. It must need no spare ones."""
        outer = Pass(self.dtype, self.n)
        outer._inner, outer._tiles = [self], len(starts)
        outer._add(tiles.in_place, (SOURCE,), starts, self._program, dtype=self.dtype.char)
        return outer

    def columns(
        self, which: int, starts: np.ndarray, width: int, slots: np.ndarray, places: np.ndarray,
        interleaved: bool = False,
    ) -> None:  # fmt: skip
        """Load the source or store the target, `width` adjacent values from each of `starts` + `places`.

        Unless they are `interleaved` complex numbers, the imaginary parts are simply more columns.
        """
        firsts = np.arange(0, width, 2 * self.lanes)
        table = np.stack(np.broadcast_arrays(np.add.outer(starts, firsts), width - firsts), axis=-1)
        self._tiles = table.size // 2
        options = {"dtype": self.dtype.char, "interleaved": interleaved, "store": which == TARGET}
        self._add(tiles.columns, (which, len(slots)), table, np.stack([slots, places], axis=-1), **options)

    def column_gains(
        self, starts: np.ndarray, left: np.ndarray, slots: np.ndarray, stride: int, use: str
    ) -> None:
        """Multiply by gains that lie side by side, between the innermost stages there and back.

        For each tile, `starts` has where its gains start, and `left` how many values follow.
        """
        tables = (
            np.stack([starts, left], axis=-1),
            np.argsort(slots) * stride,
            [1 / self.n if self._centre > 1 else 1.0],
        )
        self._add(tiles.column_gains, (GAIN, self.n), *tables, radix=self._centre, use=use)

    def half_spectra(self) -> tuple[np.ndarray, np.ndarray]:
        """By frequency and channel, the slots in which `separate` leaves the half spectra of a and of b."""
        k = np.arange(self.n // 2 + 1)
        own, opposite = self.slots(self.position[k]), self.slots(self.position[-k])
        alone = own == opposite
        opposite[alone] = self.spare + 1 + np.arange(alone.sum())
        return own, opposite

    def separate(self, inverse: bool) -> None:
        """Turn the spectrum of a + ib into the half spectra of the real lines a and b, or back."""
        opposite = self.slots(self.position[-np.arange(self.n // 2 + 1)])
        table = np.stack([*self.half_spectra(), opposite], axis=-1)
        self._add(tiles.separate, (opposite.size,), table, dtype=self.dtype.char, inverse=inverse)

    def rows(
        self, which: int, starts: np.ndarray, vectors: np.ndarray, use: str = "", block: int = 0
    ) -> None:
        """Move the lines at `starts`, whose entries go with these vectors; contiguous if `block` is 0."""
        self._tiles = -(-len(starts) // self.lanes)
        # Lanes beyond the last line repeat it, and so store what it stores.
        starts = np.pad(starts, (0, -len(starts) % self.lanes), mode="edge")
        places = np.pad(vectors.ravel(), (0, -vectors.size % self.lanes), constant_values=2 * self.spare)
        use = use or ("store" if which == TARGET else "load")
        integers = (which, vectors.size, block or 2 * self.lanes)
        self._add(tiles.rows, integers, starts, places, dtype=self.dtype.char, use=use)

    def slots(self, entries: np.ndarray) -> np.ndarray:
        """The slots of these entries, with a last axis for the channels."""
        return entries[..., None] + self.n * np.arange(self.channels)

    def by_gains(self, slots: np.ndarray, channels: int) -> list[np.ndarray]:
        """Slots by frequency and channel, in the parts that each take a line of gains with so many channels."""
        return np.hsplit(slots, self.channels // channels)

    def samples(self, centered: bool) -> np.ndarray:
        """The slot of each entry of a line."""
        return (np.arange(self.n) - centered * (self.n // 2)) % self.n

    def frequencies(self, centered: bool) -> np.ndarray:
        """The slot of each entry of its spectrum."""
        return self.position[self.samples(centered)]

    def clear(self, entries: np.ndarray) -> None:
        if slots := self.slots(entries).ravel().tolist():
            self._add(tiles.clear, (len(slots),), slots, dtype=self.dtype.char)

    def accumulate(self, targets: np.ndarray, sources: np.ndarray) -> None:
        pairs = np.stack([self.slots(targets), self.slots(sources)], axis=-1)
        if pairs.size:
            self._add(tiles.accumulate, (pairs.size // 2,), pairs, dtype=self.dtype.char)

    def cosines(self, inverse: bool) -> None:
        """Turn the spectrum of a + ib, loaded in `cosine_order`, into the DCT-II of a and of b, or back."""
        k = np.arange(self.n // 2 + 1)
        alone = k == -k % self.n  # frequencies that are their own opposite
        c, s = np.cos(np.pi * k / (2 * self.n)), np.sin(np.pi * k / (2 * self.n))
        separation = np.array([[1, 0, 1, 0], [0, 1, 0, 1], [0, 1, 0, -1], [-1, 0, 1, 0]]) / math.sqrt(2)
        matrices = np.kron(np.array([[c, s], [s, -c]]).transpose(2, 0, 1), np.eye(2)) @ separation
        matrices[alone] = np.eye(4)
        pairs = np.stack([self.slots(self.position[k]), self.slots(self.position[-k])], axis=-1)
        matrices = np.repeat(matrices.swapaxes(1, 2) if inverse else matrices, self.channels, axis=0)
        self._add(tiles.mix, (pairs.size // 2,), pairs, matrices)

    def record(self, tape: Tape, source: np.ndarray, target: np.ndarray, link: np.ndarray = _NO_GAIN) -> None:
        """`link` holds the address of the gains."""
        vectors = 2 * (self.spare + max((1 + 2 * self.channels, *radices(self.n), self._longest_chirp)))
        tape.keep(self)
        tape.launch(
            _EACH_TILE,
            self._tiles,
            4 * self._tiles * self.spare * self.lanes,
            (),
            (self._program, source, target, link),
            scratch_bytes=vectors * self.lanes * self.dtype.itemsize,
        )

    def _add(
        self, body: Callable[..., None], integers: Sequence[int], *tables: Any, **constants: Any
    ) -> None:
        self._steps.append((Routine(body, **constants), integers, [self._table(table) for table in tables]))

    def _table(self, values: Any) -> np.ndarray:
        table = np.ascontiguousarray(values)
        return table.astype(np.int64) if table.dtype.kind == "i" else table.view(float).astype(self.dtype)

    @functools.cached_property
    def _program(self) -> np.ndarray:
        code = machine.addresses((step[0], machine.kinds(step[1], step[2])) for step in self._steps)
        words: list[int] = []
        for address, (_, integers, tables) in zip(code, self._steps, strict=True):
            words += (address, 2 + len(integers) + len(tables), *integers, *(address_of(t) for t in tables))
        return np.array([len(words), *words], np.int64)

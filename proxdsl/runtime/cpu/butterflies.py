"""The stages of a unitary FFT of as many lines at once as a vector has lanes.

The scratch memory is an array of slots, each a vector of real parts and one of imaginary parts. The forward
stages work in place and leave the frequencies in digit-reversed order; the inverse ones start from it.
"""

from __future__ import annotations

import cmath
import math
from typing import NamedTuple

from proxdsl.runtime.cpu.staging import Function, Pointer, Value, lanes

_FREQUENCIES = 3  # of a large prime at a time, to share their loads and hide the latency of their sums


class Complex(NamedTuple):
    """A vector of complex numbers."""

    re: Value
    im: Value

    def plus(self, other: Complex) -> Complex:
        return Complex(self.re + other.re, self.im + other.im)

    def minus(self, other: Complex) -> Complex:
        return Complex(self.re - other.re, self.im - other.im)

    def scaled(self, factor: Value | float) -> Complex:
        return Complex(self.re * factor, self.im * factor)

    def times(self, re: Value | float, im: Value | float) -> Complex:
        return Complex(self.re * re - self.im * im, self.re * im + self.im * re)

    def turned(self, sign: int) -> Complex:
        """Times i or -i."""
        return Complex(-self.im, self.re) if sign > 0 else Complex(self.im, -self.re)


class Slots:
    """The scratch memory, as complex vectors."""

    def __init__(self, f: Function, like: Pointer) -> None:
        self._start, self._lanes = f.scratch.pointer(like.dtype), lanes(like.dtype)

    def vector(self, index: Value) -> Pointer:
        """Where a single vector is: 2 * slot for real parts, and the next for imaginary ones."""
        return self._start + index * self._lanes

    def __getitem__(self, slot: Value) -> Complex:
        place = self.vector(2 * slot)
        return Complex(place.load(), (place + self._lanes).load())

    def __setitem__(self, slot: Value, value: Complex) -> None:
        place = self.vector(2 * slot)
        place.store(value.re)
        (place + self._lanes).store(value.im)


def dft(x: list[Complex], sign: int) -> list[Complex]:
    """The unrolled transform with kernel exp(sign 2πi jk / n)."""
    n = len(x)
    if n == 1:
        return x
    if n % 2 == 0:
        even, odd = dft(x[::2], sign), dft(x[1::2], sign)
        for k in range(1, n // 2):
            root = cmath.exp(sign * 2j * math.pi * k / n)
            odd[k] = odd[k].turned(sign) if 4 * k == n else odd[k].times(root.real, root.imag)
        return [*map(Complex.plus, even, odd), *map(Complex.minus, even, odd)]
    half = range(1, n // 2 + 1)
    sums, differences = [x[j].plus(x[-j]) for j in half], [x[j].minus(x[-j]) for j in half]
    result = [x[0]] * n
    for k in half:
        result[0] = result[0].plus(sums[k - 1])
        cosines, sines = x[0], differences[0].scaled(math.sin(2 * math.pi * k / n))
        for j in half:
            angle = 2 * math.pi * j * k / n
            cosines = cosines.plus(sums[j - 1].scaled(math.cos(angle)))
            if j > 1:
                sines = sines.plus(differences[j - 1].scaled(math.sin(angle)))
        result[k], result[-k] = cosines.plus(sines.turned(sign)), cosines.minus(sines.turned(sign))
    return result


def _twiddled(x: Complex, twiddle: Pointer, inverse: bool) -> Complex:
    return x.times(twiddle[0], -twiddle[1] if inverse else twiddle[1])


def stage(f: Function, slots: Value, stride: Value, twiddles: Pointer, *, radix: int, inverse: bool) -> None:
    """Transforms of `radix` slots that lie `stride` apart. `twiddles` is (stride, radix) complex."""
    memory = Slots(f, twiddles)
    for block in f.range(0, slots, stride * radix):
        for j in f.range(0, stride):
            places = [block + j + q * stride for q in range(radix)]
            x = [memory[place] for place in places]
            x = x if inverse else dft(x, -1)
            x[1:] = [_twiddled(x[q], twiddles + j * 2 * radix + 2 * q, inverse) for q in range(1, radix)]
            for place, value in zip(places, dft(x, 1) if inverse else x, strict=True):
                memory[place] = value


def innermost_stage(f: Function, slots: Value, scale: Pointer, *, radix: int, inverse: bool) -> None:
    """Transforms of adjacent slots. They need no twiddles, so this stage carries the scale."""
    memory, factor = Slots(f, scale), scale[0]
    for block in f.range(0, slots, radix):
        for q, value in enumerate(dft([memory[block + q] for q in range(radix)], 1 if inverse else -1)):
            memory[block + q] = value.scaled(factor)


def prime_stage(
    f: Function, slots: Value, stride: Value, radix: Value, spare: Value, twiddles: Pointer, roots: Pointer,
    *, inverse: bool,
) -> None:  # fmt: skip
    """`stage` for an odd radix too large to unroll, through `radix` spare slots.

    `roots` is (radix // 2, radix // 2) complex: exp(2πi jk / radix) for j and k from 1.
    """
    memory, half, sign = Slots(f, twiddles), radix // 2, 1 if inverse else -1

    def read(start: Value, j: Value, q: Value) -> Complex:
        x = memory[start + q * stride]
        return _twiddled(x, twiddles + 2 * (j * radix + q), True) if inverse else x

    def write(start: Value, j: Value, q: Value, x: Complex) -> None:
        memory[start + q * stride] = x if inverse else _twiddled(x, twiddles + 2 * (j * radix + q), False)

    for block in f.range(0, slots, stride * radix):
        for j in f.range(0, stride):
            start = block + j
            memory[spare] = centre = read(start, j, f.value(0))
            for q in f.range(1, half + 1):
                a, b = read(start, j, q), read(start, j, radix - q)
                memory[spare + 2 * q - 1], memory[spare + 2 * q] = a.plus(b), a.minus(b)
                memory[spare] = memory[spare].plus(a.plus(b))
            write(start, j, f.value(0), memory[spare])
            for first in f.range(0, half, _FREQUENCIES):
                frequencies = [(first + k).at_most(half - 1) for k in range(_FREQUENCIES)]
                zeros = f.zeros(twiddles.dtype)
                sums = [[f.variable(v) for v in (*centre, zeros, zeros)] for _ in frequencies]
                for q in f.range(0, half):
                    terms = (*memory[spare + 2 * q + 1], *memory[spare + 2 * q + 2])
                    for k, parts in zip(frequencies, sums, strict=True):
                        for index, (part, term) in enumerate(zip(parts, terms, strict=True)):
                            part.add(term * roots[2 * (k * half + q) + index // 2])
                for k, parts in zip(frequencies, sums, strict=True):
                    cosines, sines = (Complex(parts[i].get(), parts[i + 1].get()) for i in (0, 2))
                    write(start, j, k + 1, cosines.plus(sines.turned(sign)))
                    write(start, j, radix - 1 - k, cosines.minus(sines.turned(sign)))


def chirp_stage(
    f: Function, slots: Value, stride: Value, radix: Value, spare: Value, padded: Value,
    program: Pointer, before: Pointer, after: Pointer,
) -> None:  # fmt: skip
    """`stage` for a large prime, as Bluestein's convolution, which a `program` does in `padded` spare slots.

    `before` and `after` are (stride, radix) complex: the chirp, in one of them with the twiddles.
    """
    memory, zeros = Slots(f, before), f.zeros(before.dtype)
    for block in f.range(0, slots, stride * radix):
        for j in f.range(0, stride):
            for q in f.range(0, radix):
                memory[spare + q] = _twiddled(
                    memory[block + j + q * stride], before + 2 * (j * radix + q), False
                )
            for q in f.range(radix, padded):
                memory[spare + q] = Complex(zeros, zeros)
            run_steps(f, program, f.first, f.last, memory.vector(2 * spare).address)
            for q in f.range(0, radix):
                memory[block + j + q * stride] = _twiddled(
                    memory[spare + q], after + 2 * (j * radix + q), False
                )


def central_stage(f: Function, slots: Value, gains: Pointer, *, radix: int) -> None:
    """Transforms adjacent slots, multiplies each by a complex number, and transforms them back."""
    memory = Slots(f, gains)
    for block in f.range(0, slots, radix):
        x = dft([memory[block + q] for q in range(radix)], -1)
        for q, value in enumerate(
            dft([_twiddled(x[q], gains + 2 * (block + q), False) for q in range(radix)], 1)
        ):
            memory[block + q] = value


def run_steps(f: Function, program: Pointer, *arguments: Value) -> None:
    """A program is its length, and then steps of (code, length, arguments...)."""
    for step in f.records(program + 1, program[0]):
        f.invoke(step[0], (step + 2).address, *arguments)

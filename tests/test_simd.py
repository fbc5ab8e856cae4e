"""Loops lowered to explicit vectors, against the same functions run by Python."""

import numpy as np
import pytest

from proxdsl.runtime.cpu import Tape, kernel, machine
from proxdsl.runtime.cpu.scalars import absolute, exp, has_final, read, real, simd, tanh, where, wrap


@kernel
def padded(first, last, n, x, out, total):
    for i in range(first, last):
        below = i < last - 1
        for j in simd(0, n):
            left = j - 3 >= 0
            right = j + 1 < n
            value = read(x, i * n + j - 3, left) + read(x, i * n + n + j + 1, right & below)
            out[i * n + j] = where(right, value, real(7))
            total[i] += value + real(1)


@kernel
def wrapped(first, last, n, x, out, total):
    for i in range(first, last):
        for j in simd(0, n):
            far = wrap(j, -37, n)
            twice = wrap(wrap(j, 2, n), 1, n)
            inside = j - 1 >= 0
            value = x[i * n + far] - x[i * n + twice] + read(x, i * n + wrap(j - 1, 5, n), inside)
            out[i * n + j] += where(((value < real(0)) | (value > real(1))) == 0, exp(value), absolute(value))


@kernel
def strided(first, last, n, x, out, total):
    half = n // 2
    third = n // 3
    for i in range(first, last):
        row = i * n
        for j in simd(0, half):
            moved = wrap(j, -1, half)
            out[row + 2 * j + 1] = x[row + 2 * moved] + x[row + 2 * moved + 1] + x[row + j]
            out[row + 2 * j] = x[row + 2 * j + 1]
        for k in simd(0, third):
            out[row + 3 * k + 2] = read(x, row + 3 * k - 1, 3 * k - 1 >= 0)


@kernel
def filters(first, last, n, x, out, total):
    half = n // 2
    for i in range(first, last):
        row = i * n
        for j in simd(0, n):
            near = x[row + wrap(j, -2, n)] - real(2) * x[row + wrap(j, -1, n)] + real(3) * x[row + j]
            far = x[row + wrap(j, 2, n)] - x[row + wrap(j, 7, n)] / real(2) + x[row + wrap(j, 9, n)] / real(4)
            out[row + j] = (near + real(4) * x[row + wrap(j, 1, n)] + far) / real(8)
        for k in simd(0, half):
            before = x[row + 2 * wrap(k, -2, half) + 1] - real(2) * x[row + 2 * wrap(k, -1, half)]
            middle = (
                real(3) * x[row + 2 * wrap(k, -1, half) + 1] + x[row + 2 * k] / real(2) - x[row + 2 * k + 1]
            )
            after = x[row + 2 * wrap(k, 1, half)] / real(4) - x[row + 2 * wrap(k, 1, half) + 1] / real(3)
            last_tap = x[row + 2 * wrap(k, 2, half)] + x[row + wrap(2 * k, 3, n)] / real(5)
            out[row + k] += (before + middle + after + last_tap) / real(8)


@kernel
def left_to_numba(first, last, n, x, out, total):
    for i in range(first, last):
        for j in simd(0, n):
            value = tanh(x[wrap(j, -2, n) * last + i]) + read(x, j - 1, j - 1 >= 0)
            out[i * n + j] = value
            total[i] += value


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "loop", [padded, wrapped, strided, filters, left_to_numba], ids=lambda k: k.function.__name__
)
def test_vectors_give_what_python_gives(loop, dtype):
    rows = 3
    for n in [*range(1, 20), 31, 32, 33, 48, 67, 150, 203]:
        x = np.full(rows * n + 128, np.nan, dtype)[64:-64]
        x[...] = np.random.default_rng(n).standard_normal(x.size)
        found, wanted = (np.ones(x.size + 128, dtype) for _ in range(2))
        totals, tape = np.zeros((2, rows)), Tape()
        tape.launch(loop, rows, 1, (n,), (x, found[64:]), (totals[0],))
        tape.run()
        loop.function(0, rows, n, x, wanted[64:], totals[1])
        np.testing.assert_allclose(found, wanted, atol=20 * np.finfo(dtype).eps)
        np.testing.assert_allclose(*totals, atol=10 * n * np.finfo(dtype).eps)


@kernel
def products(first, last, n, x, y, out, total):
    for j in simd(first, last):
        alone = x[j] * y[j]
        shared = x[j] * x[j]
        out[j] = x[j] - alone
        out[n + j] = -(y[j] * y[j]) + x[j] * real(3)
        out[2 * n + j] = shared - min(shared, y[j])
        total[0] += x[j] * y[j]


def test_only_a_product_with_one_use_is_fused_and_in_both_copies():
    lines = products.llvm("#fff+d", "entry")[0].splitlines()
    assert sum("call" in line and "llvm.fmuladd" in line for line in lines) == 2 * 3
    assert not any("fmul contract" in line and " x float>" in line for line in lines)
    x, y = np.random.default_rng(0).standard_normal((2, 203)).astype(np.float32)
    (found, wanted), totals, tape = np.empty((2, 3 * 203), np.float32), np.zeros((2, 1)), Tape()
    tape.launch(products, 203, 1, (203,), (x, y, found), (totals[0],))
    tape.run()
    products.function(0, 203, 203, x, y, wanted, totals[1])
    np.testing.assert_allclose(found, wanted, atol=20 * np.finfo(np.float32).eps)
    np.testing.assert_allclose(*totals, atol=203 * np.finfo(np.float32).eps)
    np.testing.assert_array_equal(found[2 * 203 :], wanted[2 * 203 :])  # a threshold gives exact zeros


@kernel
def directed(first, last, D, first_direction, last_direction, n, x, dx):
    for d in range(first_direction, last_direction):
        final = d == D - 1
        for j in simd(first, last):
            doubled = real(2) * x[j]
            dx[d * n + j] = dx[d * n + j] * doubled
            if has_final:
                x[j] = where(final, doubled, x[j])


def test_only_the_last_direction_stores_the_iterate():
    stores = [
        directed.llvm(f"{count}###ff", "entry")[0].count('call void @"llvm.masked.store') for count in "0#"
    ]
    assert stores[1] == 2 * stores[0] > 0
    x, dx, tape = np.arange(900.0), np.ones((40, 900)), Tape()
    tape.launch(directed, x.size, dx.size, dx.shape, (x, dx), shape=x.shape)
    tape.run()
    np.testing.assert_array_equal([x, *dx], [2 * np.arange(900)] * 41)


@kernel
def grouped(first, last, n, labels, x, out, sums):
    for i in range(first, last):
        row = i * n
        for j in simd(0, n):
            group = labels[j]
            out[row + j] = x[row + group] * x[row + j]
            sums[row + group] += x[row + j] + x[group]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_lookups_give_what_python_gives(dtype):
    assert ("llvm.masked.store" in grouped.llvm("#lfff", "entry")[0]) == ("avx512f" in machine.features())
    for n in [1, 3, 8, 16, 17, 33, 70, 203]:
        rng = np.random.default_rng(n)
        for labels in (
            *(np.arange(n) // size for size in (1, 2, 5, 40)),
            np.arange(n)[::-1] // 3,
            2 * (np.arange(n) // 2),
            rng.integers(n, size=n),
        ):
            x, (found, wanted) = rng.standard_normal(3 * n).astype(dtype), np.ones((2, 2, 3 * n), dtype)
            tape = Tape()
            tape.launch(grouped, 3, 1, (n,), (labels.astype(np.int64), x, *found))
            tape.run()
            grouped.function(0, 3, n, labels, x, *wanted)
            np.testing.assert_allclose(found, wanted, atol=50 * np.finfo(dtype).eps)


@pytest.mark.parametrize("loop", [padded, wrapped, strided, filters], ids=lambda k: k.function.__name__)
def test_borders_and_strides_are_masked_vectors(loop):
    assert "llvm.masked.store" in loop.llvm("#ff+d", "entry")[0]

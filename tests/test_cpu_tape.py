"""The native tape: kernels against NumPy, and every native call against the array code."""

import math
import multiprocessing
import os
import subprocess
import sys
import threading

import numpy as np
import pytest
import scipy.fft
import scipy.sparse
import scipy.special

from proxdsl.errors import DataError
from proxdsl.runtime import cache, calls
from proxdsl.runtime.cpu import Tape, aligned_empty, convolutions, driver, kernel, machine, scalars
from proxdsl.runtime.cpu.scalars import inf, isfinite, power, real, sqrt, where

both_precisions = pytest.mark.parametrize("dtype", [np.float32, np.float64])


def noise(shape, dtype=np.float64, seed=0):
    return np.random.default_rng(seed).standard_normal(shape).astype(dtype)


@kernel
def relax(first, last, D, n, tau, x, p, total):
    tau_0 = tau[0]
    for i0 in range(first, last):
        row = i0 * n
        for d in range(D):
            part = real(0)
            for i1 in range(1, n - 1):
                v = x[row + i1] - tau_0 * (p[row + i1] - p[row + i1 - 1]) * real(0.5)
                x[row + i1] = where(v > real(0), v, real(0))
                part += v * v
            total[d] += part


def relaxed(n=256, dtype=np.float64, rounds=5):
    x, p, total = noise((n, n), dtype), noise((n, n), dtype, 1), np.full(2, np.nan, dtype)
    tape = Tape()
    tape.launch(relax, n, n * n, (2, n), (np.array(0.1, dtype), x, p), (total,))
    tape.run(rounds)
    return x, total


@both_precisions
@pytest.mark.parametrize("n", [3, 37, 256])
def test_a_kernel_and_its_totals_match_numpy(n, dtype):
    x, p, sums = noise((n, n), dtype).astype(float), noise((n, n), dtype, 1), []
    for _ in range(10):
        v = x[:, 1:-1] - 0.05 * (p[:, 1:-1] - p[:, :-2])
        x[:, 1:-1] = np.maximum(v, 0)
        sums.append((v * v).sum())
    found, total = relaxed(n, dtype)
    np.testing.assert_allclose(found, x, atol=100 * np.finfo(dtype).eps)
    np.testing.assert_allclose(total, sums[-2:], rtol=100 * np.finfo(dtype).eps)


@both_precisions
@pytest.mark.parametrize("loop", ["range", "simd"])
def test_scalar_functions_match_numpy(loop, dtype):
    names = sorted(
        set(scalars.__all__) - {"has_final", "inf", "power", "read", "real", "simd", "where", "wrap"}
    )
    lines = [f"        out[{row} * last + i] = {name}(x[i])" for row, name in enumerate(names)]
    scope = {}
    exec("\n".join(["def each(first, last, x, out):", f"    for i in {loop}(first, last):", *lines]), scope)
    x = np.linspace(0.1, 1.4, 40).astype(dtype)
    out, tape = np.empty((len(names), x.size), dtype), Tape()
    tape.launch(kernel(scope["each"]), x.size, 1, (), (x, out))
    tape.run()
    expected = [getattr(np, name, scipy.special.erf)(x) for name in names]
    np.testing.assert_allclose(out, expected, rtol=8 * np.finfo(dtype).eps)


@kernel
def corners(first, last, n, x, index, out):
    for i in range(first, last):
        j = index[where(i > 0, min(i, n - 1), max(abs(i - 1) // 2, 0))] % n
        out[i] = where(isfinite(x[j]) & (x[j] < inf), real(1) / sqrt(x[j]), real(-1))
        out[n + i] = power(x[i], 2) + x[i] ** 2 + real(i)


def test_zero_infinity_and_nan_behave_as_in_numpy():
    x = np.tile(np.array([0, 4, np.inf, np.nan], np.float32), 16)
    out, tape = np.empty((2, 64), np.float32), Tape()
    tape.launch(corners, 64, 1, (64,), (x, np.arange(64), out))
    tape.run()
    np.testing.assert_array_equal(out, [np.tile([np.inf, 0.5, -1, -1], 16), 2 * x * x + np.arange(64)])


def test_inner_loops_vectorise_in_single_precision():
    code = str(machine.optimised(relax.llvm("##fff+f", "entry"), "entry", False))
    assert any("fmul" in line and " x float>" in line for line in code.splitlines())
    assert not any("fmul" in line and "double" in line for line in code.splitlines())


def test_no_work_is_skipped_without_compiling_and_totals_zero():
    total, tape = np.ones(()), Tape()
    tape.launch(kernel(lambda first, last, total: open), 5, 0, (), (), (total,))
    tape.run()
    assert total == 0


def test_steps_run_in_order_and_keep_their_arrays():
    a, b, top, tape = np.ones(50_000), np.empty(50_000), np.empty(()), Tape()
    tape.call(np.add, b, a, np.arange(50_000.0))
    tape.copy(a, b)
    tape.zero(b)
    tape.call(calls.largest, top, a, rank=1)
    tape.run(3)
    np.testing.assert_array_equal(a, 1 + 3 * np.arange(50_000))
    assert top == a[-1] and not b.any()


def test_results_do_not_depend_on_the_number_of_threads(monkeypatch):
    results = []
    for threads in ("1", "2", "7"):
        monkeypatch.setenv("PROXDSL_THREADS", threads)
        results.append(b"".join(array.tobytes() for array in relaxed(dtype=np.float32, rounds=200)))
    assert len(set(results)) == 1


@both_precisions
@pytest.mark.parametrize("rows", [5, 23, 37, 45, 63])
@pytest.mark.parametrize("axes", [(-2, -1), (-3, -2, -1)])
def test_no_line_of_an_odd_stack_is_transformed_twice(rows, axes, dtype):
    """Later passes of a DCT work in place, so a line that lay in two tiles would be read already transformed."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(7, rows, 29)).astype(dtype)
    gain = rng.random(x.shape[axes[0] :]).astype(dtype)
    tape, spectrum, filtered = Tape(), np.empty_like(x), np.empty_like(x)
    tape.call(calls.dct, spectrum, x, axes)
    tape.call(calls.filtered, filtered, x, gain, axes, "dct")
    tape.run()
    expected = scipy.fft.dctn(x, axes=axes, norm="ortho")
    np.testing.assert_allclose(spectrum, expected, atol=1e-5)
    np.testing.assert_allclose(filtered, scipy.fft.idctn(gain * expected, axes=axes, norm="ortho"), atol=1e-5)


def test_a_bad_thread_count_is_refused(monkeypatch):
    monkeypatch.setenv("PROXDSL_THREADS", "many")
    with pytest.raises(DataError, match="PROXDSL_THREADS"):
        Tape()


def test_several_python_threads_run_tapes_at_once():
    expected, found = relaxed(rounds=100)[1].tolist(), []
    threads = [
        threading.Thread(target=lambda: found.append(relaxed(rounds=100)[1].tolist())) for _ in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert found == [expected] * 4


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_runs_tapes():
    expected = relaxed()[1]
    with multiprocessing.get_context("fork").Pool(1) as pool:
        np.testing.assert_array_equal(pool.apply_async(relaxed).get(60)[1], expected)


def test_denormals_survive_outside_a_tape():
    relaxed()
    assert (np.array([1e-300]) * 1e-15)[0] > 0


def test_a_warm_start_needs_no_numba_and_a_damaged_cache_only_recompiles(tmp_path):
    script = (
        "import sys, numpy\nfrom proxdsl.runtime.cpu import Tape, kernel\n"
        "@kernel\ndef {0}(first, last, {0}_total):\n    {0}_total[0] += last - first\n"
        "total, tape = numpy.zeros(()), Tape()\ntape.launch({0}, 99, 10**6, (), (), (total,))\ntape.run()\n"
        "print(total, 'numba' in sys.modules)"
    )

    def run(name):
        command, environment = [sys.executable, "-c", script.format(name)], {"PROXDSL_CACHE": str(tmp_path)}
        return subprocess.check_output(command, env=os.environ | environment, text=True).split()

    assert run("one") == ["99.0", "True"]
    assert run("renamed") == ["99.0", "False"]
    for entry in tmp_path.iterdir():
        entry.write_bytes(entry.read_bytes()[:-9])
    assert run("one") == ["99.0", "True"]


def test_the_cache_returns_what_was_written_and_survives_having_no_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PROXDSL_CACHE", str(tmp_path / "new"))
    assert cache.read("entry") is None
    cache.write("entry", b"data")
    assert cache.read("entry") == b"data"
    monkeypatch.setenv("PROXDSL_CACHE", str(tmp_path / "new" / "entry" / "below a file"))
    cache.write("entry", b"data")
    assert cache.read("entry") is None


def test_aligned_arrays_start_on_different_cache_lines_of_their_pages():
    arrays = [aligned_empty((64, 64), np.float32) for _ in range(16)]
    assert all(a.ctypes.data % 64 == 0 and a.shape == (64, 64) and a.flags.writeable for a in arrays)
    assert len({a.ctypes.data % 4096 for a in arrays}) == 16
    assert aligned_empty((), float).shape == () and aligned_empty((0, 3), float).size == 0


def check_call(function, x, *arguments, native=True, slack=1):
    """The tape gives what the function gives, twice over and in place, and writes nothing else."""
    expected, before = function(x, *arguments), x.copy()
    padded = np.full(expected.size + 128, 7, x.dtype)
    out, tape = padded[64:-64].reshape(expected.shape), Tape()
    tape.temporary("stage 0", (1 << 18,), x.dtype).fill(np.nan)  # as an earlier call may leave it
    tape.call(function, out, x, *arguments)
    tape.run(2)
    assert all(isinstance(segment, driver.Table) for segment in tape._segments) == native
    assert abs(out - expected).max() <= 40 * slack * np.finfo(x.dtype).eps * abs(expected).max()
    assert (padded[:64] == 7).all() and (padded[-64:] == 7).all() and (x == before).all()
    if native and out.shape == x.shape:
        tape = Tape()
        tape.call(function, before, before, *arguments)
        tape.run()
        assert all(isinstance(segment, driver.Table) for segment in tape._segments)
        np.testing.assert_array_equal(before, out)


GRIDS = [
    ((1,), (-1,)),
    ((50,), (-1,)),
    ((5, 7), (-2, -1)),
    ((1, 2), (-2, -1)),
    ((3, 33, 36), (-2, -1)),
    ((2, 128, 256), (-2, -1)),
    ((170, 231), (-2, -1)),
    ((37, 107), (-1,)),
    ((6, 1009), (-1,)),
    ((257, 2 * 3 * 151), (-2, -1)),
    ((5, 163, 3), (-3, -2)),
    ((2, 20, 18, 3), (-3, -2)),
    ((2, 6, 9, 40), (-3, -2, -1)),
    ((6, 5, 10), (-3, -1)),
]


@both_precisions
@pytest.mark.parametrize(("shape", "axes"), [*GRIDS, ((12, 50), (-2,))])
def test_native_transforms(shape, axes, dtype):
    for transform in (calls.dct, calls.idct):
        check_call(transform, noise(shape, dtype), axes)
    for transform in (calls.fft, calls.ifft):
        for centered in (False, True):
            check_call(transform, noise((*shape[:-1], 2 * shape[-1]), dtype), axes, centered)


@both_precisions
@pytest.mark.parametrize("basis", ["fourier", "dct"])
@pytest.mark.parametrize(("shape", "axes"), GRIDS)
def test_native_filters(shape, axes, basis, dtype):
    for along in (axes, range(-len(shape), 0)):
        response = noise([shape[axis] if axis in along else 1 for axis in range(min(along), 0)], dtype, 1)
        check_call(calls.filtered, noise(shape, dtype), calls.gains(response, axes, basis), axes, basis)


@both_precisions
@pytest.mark.parametrize("centered", [False, True])
@pytest.mark.parametrize(("shape", "axes"), [(s, axes) for s, axes in GRIDS if 1 < len(axes) == -axes[0]])
def test_native_complex_filters(shape, axes, centered, dtype):
    x = noise((*shape[:-1], 2 * shape[-1]), dtype)
    for gain in (noise(shape, dtype, 1), noise(shape[axes[0] :], dtype, 2)):
        check_call(calls.fft_filtered, x, gain, axes, centered)
        spectrum = calls.fft(x, axes, centered) * np.repeat(gain, 2, axis=-1)
        found = calls.fft_filtered(x, gain, axes, centered)
        np.testing.assert_allclose(
            found, calls.ifft(spectrum, axes, centered), atol=100 * np.finfo(dtype).eps
        )


@both_precisions
@pytest.mark.parametrize("shape", [(2048,), (3, 1500), (2, 4 * 9 * 151), (5, 40_000), (44_100,)])
def test_native_transforms_of_long_lines(shape, dtype):
    x, gain = noise(shape, dtype), noise(shape[-1] // 2 + 1, dtype, 1)
    check_call(calls.filtered, x, gain, (-1,), "fourier")
    for transform in (calls.fft, calls.ifft):
        for centered in (False, True):
            check_call(transform, noise((*shape[:-1], 2 * shape[-1]), dtype), (-1,), centered)


@pytest.mark.parametrize("basis", ["fourier", "dct"])
@pytest.mark.parametrize("axes", [(-1,), (-2, -1)])
def test_a_large_image_leaves_no_rounding_in_a_small_one(axes, basis):
    x, out, tape = noise((2, 5, 6), np.float32), np.empty((2, 5, 6), np.float32), Tape()
    x[0] *= 1e12
    identity = calls.gains(calls.impulse(x.shape[axes[0] :], axes, basis, x), axes, basis)
    tape.call(calls.filtered, out, x, identity, axes, basis)
    tape.run()
    np.testing.assert_allclose(out[1], x[1], atol=1e-5)


def test_a_filter_reads_its_gain_on_every_run():
    x, gain, out, tape = noise((8, 8)), np.ones((8, 5)), np.empty((8, 8)), Tape()
    tape.call(calls.filtered, out, x, gain, (-2, -1), "fourier")
    for level in (1, 3):
        gain[...] = level
        tape.run()
        np.testing.assert_allclose(out, level * x, atol=1e-14)


def test_calls_that_do_not_suit_native_code_still_run():
    check_call(calls.dct, noise(5000), (-1,), native=False)
    check_call(calls.fft, noise(2 * 2003), (-1,), False, native=False)
    check_call(calls.filtered, noise(3003), noise(1502), (-1,), "fourier", native=False)
    check_call(calls.dct, noise((6, 9)).T, (-1,), native=False)
    check_call(calls.filtered, noise((6, 8, 3)), noise((6, 1, 3)), (-3, -2), "dct", native=False)
    check_call(calls.Matrix(noise((4, 6)) * 1j, (4, 6), noise(1), True, "A").forward, noise(12), native=False)


@both_precisions
@pytest.mark.parametrize("route", ["stencil", "spectrum"])
@pytest.mark.parametrize("boundary", ["periodic", "reflect", "zero", "valid"])
def test_native_convolutions(boundary, route, dtype, monkeypatch):
    monkeypatch.setattr(convolutions.passes, "cost", lambda n: math.inf if route == "stencil" else 1e-9)
    monkeypatch.setattr(convolutions, "_fast_length", convolutions._fast_length.__wrapped__)
    cases = [
        ((2, 40), (-1,), noise(5)),
        ((5, 7), (-2, -1), noise((2, 2))),
        ((2, 33, 150), (-1, -2), noise((4, 3))),
        ((20, 18, 3), (-3, -2), noise((3, 6))),
        ((9, 4, 11), (-3, -1), noise((3, 2))),
        ((30, 31), (-2, -1), calls.gaussian(1.5, 2, noise(1))),
        ((2, 9, 12, 20), (-3, -2, -1), np.einsum("i,j,k", noise(4), noise(5), noise(6))),
        ((7, 8, 9), (-3, -2, -1), noise((3, 2, 3))),
        ((3, 7, 600), (-2, -1), noise((5, 4)) * (noise((5, 4)) > -1)),
        ((4, 9), (-2, -1), noise((4, 3))),
        ((2, 20_010), (-1,), noise(30)),
        ((3, 17_000), (-2, -1), noise((2, 3))),
        *([((3, 4), (-2, -1), noise((9, 12)))] if boundary != "valid" else []),
    ]
    for shape, axes, taps in cases:
        operator = calls.Convolution(taps.astype(dtype), [shape[a] for a in axes], axes, boundary, False, "k")
        x = noise(shape, dtype)
        check_call(operator.forward, x)
        check_call(operator.adjoint, np.ascontiguousarray(operator.forward(x)))
        check_call(operator.gram, x)


@both_precisions
@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("shape", [(1, 1), (45, 10), (7, 50), (301, 530)])
def test_native_matrix_products(shape, sparse, dtype):
    A = noise(shape)
    matrix = calls.Matrix(
        scipy.sparse.csr_array(A * (A > 0)) if sparse else A, shape, noise(1, dtype), False, "A"
    )
    for leading in [(), (2,), (5,), (7,), (3, 30)]:
        for method, size in ((matrix.forward, shape[1]), (matrix.adjoint, shape[0]), (matrix.gram, shape[1])):
            check_call(method, noise((*leading, size), dtype))


@both_precisions
@pytest.mark.parametrize("shape", [(8, 8), (300, 49), (70, 131), (140, 96)])
def test_a_stored_gram_skips_only_what_every_vector_leaves_zero(shape, dtype):
    A, x = noise(shape), noise((11, shape[1]), dtype, seed=1)
    x[abs(x) < 1.8] = 0
    matrix, tape, out = calls.Matrix(A, shape, x, False, "A"), Tape(), np.empty_like(x)
    tape.call(matrix.gram, out, x)
    tape.run()
    np.testing.assert_allclose(out, x @ A.T @ A, atol=20 * np.finfo(dtype).eps * abs(out).max())
    x[...] = 0
    tape.run()
    assert not out.any()
    x[3, -1] = np.nan
    tape.run()
    assert np.isnan(out[3]).all() and not np.delete(out, 3, 0).any()


def test_independent_products_share_a_pass_and_dependent_ones_do_not():
    A, x, dx = noise((40, 40)), noise(40, seed=1), noise((3, 40), seed=2)
    matrix, tape = calls.Matrix(A, A.shape, x, False, "A"), Tape()
    once, twice, tangent = np.empty_like(x), np.empty_like(x), np.empty_like(dx)
    for out, operand in ((once, x), (twice, once), (tangent, dx)):
        tape.call(matrix.forward, out, operand)
    tape.run()
    np.testing.assert_allclose(np.vstack([twice, tangent]), np.vstack([A @ x, dx]) @ A.T, atol=1e-11)
    assert sum("_dense" in step.source.identity for step in tape._steps) == 2


@both_precisions
@pytest.mark.parametrize(
    ("size", "bandwidth"),
    [
        (1, 2),
        (30, 0),
        (30, 2),
        (500, 3),
        (70, None),
        (14, 13),
        (90, 16),
        (200, 43),
        (300, 130),
        (77, 76),
        (700, 300),
    ],
)
def test_native_solves(size, bandwidth, dtype):
    root = np.triu(np.tril(noise((size, size))), -(size if bandwidth is None else bandwidth))
    system = calls.System(lambda x: x + x @ root @ root.T, size, bandwidth, noise(1, dtype))
    for leading in [(), (5,), (19,)]:
        check_call(system.solve, noise((*leading, size), dtype), slack=10)


@both_precisions
@pytest.mark.parametrize(("rows", "free"), [(3, 0), (50, 2), (203, 1)])
def test_native_solves_by_a_wide_matrixs_rows(rows, free, dtype):
    B, diagonal = noise((rows, 333)) / 10, np.r_[np.zeros(free), np.linspace(1, 2, 333 - free)]
    options = {"size": 333, "bandwidth": None, "like": noise(1, dtype)}
    gram = calls.Gram(lambda x: x @ B.T @ B, lambda u: u @ B, rows, **options)
    terms = calls.weighted(3, calls.Symmetric(lambda x: diagonal * x, **options), 2, gram)
    for leading in [(), (2,), (19,)]:
        check_call(calls.System(terms, **options).solve, noise((*leading, 333), dtype), slack=10)


def test_native_reshape():
    check_call(calls.reshape, noise((2, 3, 4)), (3, 4), (12,))

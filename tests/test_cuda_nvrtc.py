"""NVIDIA's own compiler takes every kernel. It needs no GPU."""

import ctypes
from functools import cache
from importlib import metadata

import numpy as np
import pytest

import proxdsl
from benchmarks.problems import NAMES
from proxdsl.runtime import sums
from proxdsl.runtime.cuda.folds import FOLD
from proxdsl.runtime.cuda.separable import mapping
from proxdsl.runtime.cuda.totals import traced
from tests.cuda_support import AWKWARD_MODEL, kernels_of


@cache
def nvrtc():
    try:
        files = metadata.files("nvidia-cuda-nvrtc-cu12")
    except metadata.PackageNotFoundError:
        pytest.skip("needs the package nvidia-cuda-nvrtc-cu12")
    return ctypes.CDLL(str(next(file.locate() for file in files if file.name == "libnvrtc.so.12")))


def _output(program, what):
    size = ctypes.c_size_t()
    getattr(nvrtc(), f"nvrtcGet{what}Size")(program, ctypes.byref(size))
    buffer = ctypes.create_string_buffer(size.value)
    getattr(nvrtc(), f"nvrtcGet{what}")(program, buffer)
    return buffer.value.decode()


def ptx(source, *options):
    """The assembly. A warning fails too."""
    program, words = ctypes.c_void_p(), [option.encode() for option in options]
    assert not nvrtc().nvrtcCreateProgram(ctypes.byref(program), source.encode(), b"kernel.cu", 0, None, None)
    try:
        failed = nvrtc().nvrtcCompileProgram(program, len(words), (ctypes.c_char_p * len(words))(*words))
        log = _output(program, "ProgramLog")
        assert not failed and "kernel.cu" not in log, log
        return _output(program, "PTX")
    finally:
        nvrtc().nvrtcDestroyProgram(ctypes.byref(program))


def assert_compiles(kernels, architecture="compute_90"):
    for kernel in kernels:
        assembly = ptx(kernel.source)
        assert f".entry {kernel.name}(" in assembly
        # A stray double would slow most cards by far. Totals are doubles on purpose, and sin and cos use some.
        assert ".f64" not in assembly or any(
            word in kernel.source for word in ("double", "sin(", "cos(", "tan(")
        )
    # Starting NVRTC is most of the cost, so the other specialisation is one program.
    wide = (f"namespace n{k} {{\n{kernel.text(np.float64, np.int64)}}}" for k, kernel in enumerate(kernels))
    ptx("\n".join(wide), f"--gpu-architecture={architecture}")


@pytest.mark.parametrize("name", NAMES)
def test_an_example_s_kernels_compile_as_they_stand(name):
    kernels = kernels_of(proxdsl.load(name, "cupy"))
    assert any(kernel.name.startswith("step_tangent") for kernel in kernels)
    assert_compiles(kernels)


def test_awkward_names_and_every_function_compile(compiled):
    assert_compiles(kernels_of(compiled(AWKWARD_MODEL, backend="cupy")), "sm_90")


def test_the_runtime_s_kernels_compile():
    taps = (0, ""), (2, "Z"), (3, "real")
    mappings = [mapping("Z", "real", "real", taps), mapping("Z", "Z", "Z", taps[:1] * 3)]
    for kernel in (FOLD, traced(sums.movement, "naa"), traced(sums.blend, "ana"), *mappings):
        for types in (np.float32, np.int32), (np.float64, np.int64):
            assert f".entry {kernel.name}(" in ptx(kernel.text(*types), "--gpu-architecture=sm_90")


def test_the_compiler_is_really_asked():
    with pytest.raises(AssertionError, match="INFINITY"):
        ptx('extern "C" __global__ void f(float* x) { x[0] = INFINITY; }')

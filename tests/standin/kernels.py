"""RawKernel: compiles the CUDA text with g++, and runs every thread of every block on the host."""

import ctypes
import math
import re
import subprocess
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np

from tests.standin.arrays import ndarray
from tests.standin.device import CUDARuntimeError, gpu

_MATH = "sqrt exp log log1p expm1 sin cos tan sinh cosh tanh atan erf fabs floor"
_SHIM = """
#include <coroutine>
#define __global__
#define __device__
#define __shared__ static
#define __syncthreads() co_await std::suspend_always()
#define MATH(F) float F(float x) { return __builtin_##F##f(x); } double F(double x) { return __builtin_##F(x); }
namespace cuda {
float pow(float x, float y) { return __builtin_powf(x, y); }
double pow(double x, double y) { return __builtin_pow(x, y); }
bool isfinite(double x) { return __builtin_isfinite(x); }
double __longlong_as_double(long long bits) { return __builtin_bit_cast(double, bits); }
template <class T> void atomicAdd(T* place, T value) { *place += value; }
struct dim3 { unsigned x, y, z; } gridDim, blockDim, blockIdx, threadIdx;

// A kernel with barriers is a coroutine, so that every thread of a block reaches one before any passes it.
struct Thread {
  struct promise_type {
    Thread get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> state;
};
Thread started[1024];

// Blocks and threads go from last to first, which no serial code would expect.
#define ALL(at, end) for (at.z = end.z; at.z--;) for (at.y = end.y; at.y--;) for (at.x = end.x; at.x--;)
int run(const dim3* sizes, void** arguments, void (*kernel)(void**)) {
  gridDim = sizes[0], blockDim = sizes[1];
  ALL(blockIdx, gridDim) ALL(threadIdx, blockDim) kernel(arguments);
  return 0;
}
int run(const dim3* sizes, void** arguments, Thread (*kernel)(void**)) {
  gridDim = sizes[0], blockDim = sizes[1];
  ALL(blockIdx, gridDim) {
    int count = 0, done = 0;
    ALL(threadIdx, blockDim) started[count++] = kernel(arguments);
    while (!done) {
      int k = 0;
      ALL(threadIdx, blockDim) started[k].state.resume(), done += started[k++].state.done();
    }
    for (int k = 0; k < count; ++k) started[k].state.destroy();
    if (done < count) return 1;
  }
  return 0;
}
"""
_TYPES = {"float": np.float32, "double": np.float64, "int": np.int32, "long long": np.int64}
_LARGEST = (2**31 - 1, 65535, 65535, 1024, 1024, 64)

_entries = {}  # by source and name; None until it is compiled


@cache
def _parameters(code, name):
    """Each parameter's C type, and whether it is a pointer."""
    macros = dict(reversed(re.findall(r"#define (real|whole) (.*)", code)))
    listed = re.search(rf'extern "C" __global__ void {name}\(([^)]*)\)', code)[1]
    found = re.findall(r"(?:const )?(long long|\w+)(\*?)(?: __restrict__)? \w+", listed)
    return [(macros.get(type, type), bool(star)) for type, star in found]


def _unit(number, code, name):
    arguments = ", ".join(
        f"({type}*)a[{k}]" if pointer else f"*({type}*)a[{k}]"
        for k, (type, pointer) in enumerate(_parameters(code, name))
    )
    returns = "Thread" if "__syncthreads" in code else "void"
    return "\n".join(
        [
            f"namespace kernel{number} {{",
            code.replace('extern "C" __global__ void', f"static {returns}"),
            *(f"#undef {macro}" for macro in re.findall(r"#define (\w+)", code)),
            f"static {returns} thread_(void** a) {{ return kernel{number}::{name}({arguments}); }}",
            f'extern "C" int launch{number}(const dim3* sizes, void** a) {{ return cuda::run(sizes, a, thread_); }} }}',
        ]
    )


def _compile_waiting():
    """All at once, because starting g++ takes longer than a kernel does."""
    waiting = [key for key, entry in _entries.items() if entry is None]
    text = [_SHIM, *(f"MATH({name})" for name in _MATH.split())]
    text += [*(_unit(number, *key) for number, key in enumerate(waiting)), "}"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"kernels{len(_entries)}.so")
        command = [
            "g++",
            "-std=c++20",
            "-shared",
            "-fPIC",
            "-Wl,-Bsymbolic",
            "-pipe",
            "-xc++",
            "-",
            "-o",
            path,
        ]
        done = subprocess.run(command, input="\n".join(text), capture_output=True, text=True)
        for key in waiting:
            del _entries[key]
        if done.returncode:
            raise RuntimeError(done.stderr[:3000])
        library = ctypes.CDLL(str(path))
    _entries.update({key: library[f"launch{number}"] for number, key in enumerate(waiting)})


def _launch(entry, sizes, pointers, _memory):
    if entry(sizes, pointers):
        raise CUDARuntimeError("Some threads of a block left while others waited at a barrier.")


class RawKernel:
    def __init__(self, code, name):
        self.code, self.name = code, name
        _entries.setdefault((code, name), None)

    def __call__(self, grid, block, args):
        if not all(type(part) is tuple for part in (grid, block, args)):
            raise TypeError("grid, block and args must be tuples")
        sizes = (*(*grid, 1, 1)[:3], *(*block, 1, 1)[:3])
        if math.prod(block) > 1024 or not all(
            1 <= n <= most for n, most in zip(sizes, _LARGEST, strict=True)
        ):
            raise CUDARuntimeError(f"CUDA_ERROR_INVALID_VALUE: grid {grid}, block {block}")
        if _entries[self.code, self.name] is None:
            _compile_waiting()
        hosts = []
        # CuPy passes the bytes whatever the kernel declares, so a mismatch there would be a silent misread.
        for value, (c_type, pointer) in zip(args, _parameters(self.code, self.name), strict=True):
            if not isinstance(value, ndarray if pointer else np.generic) or value.dtype != _TYPES[c_type]:
                raise TypeError(f"{self.name} takes {c_type}{'*' * pointer}, not {value!r}")
            hosts.append(value._host if pointer else np.array(value))
        pointers = (ctypes.c_void_p * len(hosts))(*(host.ctypes.data for host in hosts))
        launch = partial(
            _launch, _entries[self.code, self.name], (ctypes.c_uint * 6)(*sizes), pointers, hosts
        )
        gpu.submit(launch, [value._memory for value in args if isinstance(value, ndarray)])

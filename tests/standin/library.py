"""CuPy's modules, cut down. A function is offered only if CuPy has it, and only with keywords that it has there."""

from functools import partial
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace

import numpy as np
import scipy.fft
import scipy.sparse

from tests.standin import arrays, device
from tests.standin.arrays import allocated, changed, computed, entrywise, ndarray, spoilt, viewed
from tests.standin.device import gpu
from tests.standin.kernels import RawKernel

UFUNCS = """
    abs absolute add arctan bitwise_and bitwise_or ceil conj cos cosh divide equal exp expm1 floor greater greater_equal
    hypot isfinite isinf isnan less less_equal log log1p matmul maximum minimum multiply negative not_equal power
    sign sin sinh sqrt square subtract tan tanh
"""
CREATORS = {"zeros": "dtype", "ones": "dtype", "full": "dtype", "arange": "dtype", "eye": "dtype"}
VIEWS = {
    "ascontiguousarray": "dtype", "broadcast_to": "", "moveaxis": "", "reshape": "", "ravel": "", "diagonal": "",
    "real": "", "imag": "", "swapaxes": "", "expand_dims": "axis", "squeeze": "axis",
}  # fmt: skip
COMPUTING = {
    "where": "", "roll": "axis", "pad": "mode", "repeat": "axis", "concatenate": "axis", "stack": "axis",
    "sort": "axis", "cumsum": "axis dtype", "take_along_axis": "axis", "zeros_like": "dtype", "ones_like": "dtype",
    "clip": "", "copy": "", "count_nonzero": "axis",
    **dict.fromkeys(arrays.REDUCTIONS, "axis keepdims"), "sum": "axis dtype keepdims", "mean": "axis dtype keepdims",
}  # fmt: skip
READING = {"unique": "return_inverse", "flatnonzero": "", "bincount": "weights minlength"}
WITH_CUBLAS = {"dot": "", "vdot": "", "tensordot": "axes", "einsum": "dtype"}
LINALG = {"svd": "full_matrices compute_uv", "eigh": "", "eigvalsh": "", "norm": "axis keepdims", "solve": ""}
SHIFTS = {"fftshift": "axes", "ifftshift": "axes"}
TRANSFORMS = dict.fromkeys(("fftn", "ifftn", "rfftn", "irfftn", "dctn", "idctn"), "s axes norm overwrite_x")


def _offered(source, table, run, before=lambda: None, takes_array=True):
    def offer(name):
        def function(*args, **keywords):
            if unknown := set(keywords) - set(table[name].split()):
                raise TypeError(f"{name}() got an unexpected keyword argument {unknown}")
            first = args[name == "einsum"]
            if takes_array and not isinstance(
                first[0] if name in ("concatenate", "stack") else first, ndarray
            ):
                raise TypeError(f"{name}() needs a cupy.ndarray, not {type(first)}")
            before()
            return run(getattr(source, name), *args, **keywords)

        return function

    return {name: offer(name) for name in table}


def _require_aligned(*arrays):
    if any(a.flags.c_contiguous and a.dtype.kind == "f" and a.data.ptr % (2 * a.itemsize) for a in arrays):
        raise RuntimeError("CUFFT_INVALID_VALUE: real data must be aligned as complex data is")


def _transformed(function, x, overwrite_x=False, **keywords):
    _require_aligned(*[x] * (function is scipy.fft.rfftn))
    gpu.refuse_in_capture("a cuFFT plan that CuPy's cache may drop")
    result = computed(function, x, **keywords)
    if overwrite_x:
        changed(spoilt, x)
    return result


class Plan:
    """As cuFFT's, it does not normalise, sees only addresses, and spoils the operand of a real result."""

    def __init__(self, a, shape=None, axes=None, value_type="C2C"):
        gpu.refuse_in_capture("making a cuFFT plan")
        if len(axes) > 3 or (len(axes) > 1 and value_type != "C2C" and a.flags.f_contiguous):
            raise ValueError("CuPy makes no such plan")
        self.lengths, self.kind, self.size, self.dtype = shape, value_type, a.size, a.dtype

    def _execute(self, a, out, direction):
        name = {"R2C": "rfftn", "C2R": "irfftn"}.get(self.kind, "fftn" if direction < 0 else "ifftn")
        norm = "forward" if name.startswith("i") else "backward"
        out[...] = getattr(scipy.fft, name)(a, self.lengths, norm=norm)
        if self.kind == "C2R":
            spoilt(a)

    def fft(self, a, out, direction):
        assert (
            (a.size, a.dtype) == (self.size, self.dtype) and a.flags.c_contiguous and out.flags.c_contiguous
        )
        _require_aligned(a, out)
        gpu.submit(partial(self._execute, a._host, out._host, direction), [a._memory, out._memory, self])


def _array(value, dtype=None, copy=True, order="K"):
    if isinstance(value, ndarray):
        return value.astype(dtype or value.dtype, order, copy)
    gpu.refuse_in_capture("a copy from the host")
    return allocated(np.array(value, dtype, order=order))


def _empty(shape, dtype=float):
    return allocated(spoilt(np.empty(shape, dtype)))


class csr_matrix:
    __module__ = "cupyx.scipy.sparse"

    def __init__(self, matrix):
        self._matrix = scipy.sparse.csr_matrix(getattr(matrix, "_matrix", matrix))
        if self._matrix.dtype.char not in "?fdFD":
            raise ValueError("Only bool, float32, float64, complex64 and complex128 are supported")
        self.data = allocated(self._matrix.data)
        self.shape, self.dtype, self.nnz = self._matrix.shape, self._matrix.dtype, self._matrix.nnz

    def __matmul__(self, dense):
        gpu.refuse_in_capture("cuSPARSE")
        return computed(self._matrix.__matmul__, dense)

    def tocsr(self, copy=False):
        return self.copy() if copy else self

    def copy(self):
        return csr_matrix(self._matrix.copy())

    def astype(self, dtype):
        return csr_matrix(self._matrix.astype(dtype))

    def conj(self):
        return csr_matrix(self._matrix.conj())

    def get(self):
        gpu.read()
        return self._matrix.copy()

    def toarray(self):
        return allocated(self._matrix.toarray())

    @property
    def T(self):
        return csr_matrix(self._matrix.T)


def _modules(contents):
    modules = {}
    for name, members in contents.items():
        module = modules[name] = ModuleType(name)
        vars(module).update(members, __spec__=ModuleSpec(name, None))
        parent, _, child = name.rpartition(".")
        if parent:
            setattr(modules[parent], child, module)
    return modules


MODULES = _modules(
    {
        "cupy": {
            **{name: partial(entrywise, getattr(np, name)) for name in UFUNCS.split()},
            **_offered(np, CREATORS, computed, takes_array=False),
            **_offered(np, VIEWS, viewed),
            **_offered(np, COMPUTING, computed),
            **_offered(np, READING, computed, gpu.read),
            **_offered(np, WITH_CUBLAS, computed, partial(gpu.refuse_in_capture, "cuBLAS")),
            **{name: getattr(np, name) for name in ("inf", "nan", "float32", "float64", "int64")},
            "ndarray": ndarray,
            "RawKernel": RawKernel,
            "array": _array,
            "asarray": lambda a, dtype=None, order=None: _array(a, dtype, False, order or "K"),
            "asnumpy": lambda a: a.get() if isinstance(a, ndarray) else np.asarray(a),
            "empty": _empty,
            "empty_like": lambda a: _empty(a.shape, a.dtype),
            "copyto": partial(changed, np.copyto),
            "split": lambda a, places, axis=0: [
                ndarray(p, a._memory) for p in np.split(a._host, places, axis)
            ],
            "ndim": lambda a: a.ndim,
            "shape": lambda a: a.shape,
            "size": lambda a: a.size,
            "iscomplexobj": lambda a: a.dtype.kind == "c",
            "result_type": lambda *items: np.result_type(
                *(a.dtype if isinstance(a, ndarray) else a for a in items)
            ),
            "get_default_memory_pool": lambda: SimpleNamespace(
                free_bytes=lambda: 0, free_all_blocks=lambda: None
            ),
        },
        "cupy.linalg": _offered(np.linalg, LINALG, computed, partial(gpu.refuse_in_capture, "cuSOLVER")),
        "cupy.fft": _offered(np.fft, SHIFTS, computed),
        "cupy.cuda": {
            "Stream": device.Stream,
            "get_current_stream": lambda: gpu.streams[-1],
        },
        "cupy.cuda.runtime": {
            "CUDARuntimeError": device.CUDARuntimeError,
            "getDevice": lambda: 0,
            "getDeviceProperties": lambda device: {"name": b"a stand-in on the host"},
            "memGetInfo": lambda: (gpu.capacity - gpu.used, gpu.capacity),
        },
        "cupyx": {},
        "cupyx.scipy": {},
        "cupyx.scipy.fft": _offered(scipy.fft, TRANSFORMS, _transformed) | {"get_fft_plan": Plan},
        "cupyx.scipy.sparse": {"csr_matrix": csr_matrix},
    }
)

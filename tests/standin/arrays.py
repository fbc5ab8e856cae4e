"""The array type. As in CuPy, scalars are 0-d arrays, and host arrays are refused as operands."""

import operator
import sys
from types import SimpleNamespace

import numpy as np

from tests.standin.device import MemoryPointer, gpu

_SCALARS = (bool, int, float, complex, np.number, np.bool_)


def on_host(value, memory):
    """The value with NumPy's views in place of device arrays, whose memory is added to the list."""
    if isinstance(value, ndarray):
        memory.append(value._memory)
        return value._host
    if isinstance(value, np.ndarray):
        raise TypeError(f"Unsupported type {type(value)}")
    if isinstance(value, list | tuple):
        return type(value)(on_host(item, memory) for item in value)
    if isinstance(value, dict):
        return {key: on_host(item, memory) for key, item in value.items()}
    return value


def allocated(host):
    if host.dtype.kind not in "biufc":
        raise ValueError(f"Unsupported dtype {host.dtype}")
    return ndarray(host, MemoryPointer(host.nbytes))


def spoilt(host):
    """Memory that nothing has written yet holds what will be noticed."""
    host[...] = np.nan if host.dtype.kind in "fc" else np.array(-(2**40)).astype(host.dtype)
    return host


def computed(function, *args, **keywords):
    """A result in new memory. During a capture it has no values until the graph is launched."""
    memory = []
    args, keywords = on_host(args, memory), on_host(keywords, memory)
    with np.errstate(all="ignore"):
        result = function(*args, **keywords)
    if isinstance(result, tuple | list):
        gpu.refuse_in_capture("several results")
        return tuple(allocated(np.array(part)) for part in result)
    array = allocated(host := np.array(result))
    if gpu.capturing:
        spoilt(host)
        gpu.submit(lambda: np.copyto(host, function(*args, **keywords)), [*memory, array._memory])
    return array


def viewed(function, array, *args, **keywords):
    """A view where NumPy gives one, and else a copy."""
    if not isinstance(array, ndarray):
        raise TypeError(f"expected cupy.ndarray, got {type(array)}")
    host = function(array._host, *args, **keywords)
    if host is array._host:
        return array
    if not host.size or np.may_share_memory(host, array._host):
        return ndarray(host, array._memory)
    return computed(function, array, *args, **keywords)


def changed(function, *args):
    memory = []
    args = on_host(args, memory)
    with np.errstate(all="ignore"):
        gpu.submit(lambda: function(*args), memory)


def entrywise(ufunc, *operands, out=None, dtype=None):
    for operand in operands:
        if not isinstance(operand, (ndarray, *_SCALARS)):
            raise TypeError(f"Unsupported type {type(operand)}")
    if ufunc is np.matmul:
        gpu.refuse_in_capture("cuBLAS")
    if out is None:
        return computed(ufunc, *operands, dtype=dtype)
    changed(ufunc, *operands, out)
    return out


def _key(key):
    """Indices may come from the host, at the price of a transfer. A mask must be counted by the host."""
    parts = []
    for part in key if isinstance(key, tuple) else (key,):
        if isinstance(part, list | np.ndarray):
            gpu.refuse_in_capture("a copy from the host")
            part = allocated(np.array(part))
        if isinstance(part, ndarray) and part.dtype == bool:
            gpu.read()
        parts.append(part)
    return (*parts, *([] if any(part is ... for part in parts) else [...]))


class ndarray:
    __module__ = "cupy"
    __array_priority__ = 100
    __hash__ = None

    def __init__(self, host, memory):
        self._host, self._memory = host, memory

    @property
    def data(self):
        return SimpleNamespace(ptr=self._host.ctypes.data)

    def __array__(self, dtype=None, copy=None):
        raise TypeError("Implicit conversion to a NumPy array is not allowed. Please use `.get()`.")

    def __array_ufunc__(self, ufunc, method, *operands, out=(None,), **keywords):
        if method != "__call__" or not hasattr(sys.modules["cupy"], ufunc.__name__):
            return NotImplemented
        # NumPy turns its scalar into a 0-d array before it hands a comparison over.
        operands = [x[()] if isinstance(x, np.ndarray) and not x.ndim else x for x in operands]
        return entrywise(ufunc, *operands, out=out[0], **keywords)

    def __array_function__(self, function, types, args, keywords):
        module = sys.modules.get(function.__module__.replace("numpy", "cupy"))
        own = getattr(module, function.__name__, None)
        return NotImplemented if own is None else own(*args, **keywords)

    def __getitem__(self, key):
        key = _key(key)
        if any(isinstance(part, ndarray) for part in key):
            return computed(operator.getitem, self, key)
        return viewed(operator.getitem, self, key)

    def __setitem__(self, key, value):
        if isinstance(value, np.ndarray | list | tuple):
            if np.ndim(value):
                raise ValueError("non-scalar numpy.ndarray cannot be used for fill")
            value = value[()]
        changed(operator.setitem, self, _key(key), value)

    def __len__(self):
        return len(self._host)

    def __iter__(self):
        return (self[k] for k in range(len(self)))

    def __format__(self, format):
        return self.get().__format__(format)

    def __reduce__(self):
        return allocated, (self.get(),)

    def get(self, stream=None, order="C"):
        gpu.read()
        return self._host.copy(order)

    def fill(self, value):
        self[...] = value

    def copy(self, order="C"):
        return computed(np.copy, self, order)

    def astype(self, dtype, order="K", copy=True):
        return viewed(np.ndarray.astype, self, dtype, order, copy=copy)

    def conj(self):
        return entrywise(np.conj, self) if self.dtype.kind == "c" else self

    def dot(self, b):
        gpu.refuse_in_capture("cuBLAS")
        return computed(np.dot, self, b)


def _operator(ufunc, reflected=False, in_place=False):
    def apply(self, *other):
        if other and hasattr(other[0], "tocsr"):
            return NotImplemented
        operands = (*other, self) if reflected else (self, *other)
        return entrywise(ufunc, *operands, out=self if in_place else None)

    return apply


def _reduction(name):
    def apply(self, axis=None, *, keepdims=False, **dtype):
        if set(dtype) - {"dtype"}:
            raise TypeError(f"{name}() got an unexpected keyword argument")
        return computed(getattr(np, name), self, axis, keepdims=keepdims, **dtype)

    return apply


_ARITHMETIC = {
    "add": np.add, "sub": np.subtract, "mul": np.multiply, "truediv": np.divide, "floordiv": np.floor_divide,
    "mod": np.remainder, "pow": np.power, "matmul": np.matmul, "and": np.bitwise_and, "or": np.bitwise_or,
    "xor": np.bitwise_xor,
}  # fmt: skip
_OTHER_OPERATORS = {
    "lt": np.less, "le": np.less_equal, "gt": np.greater, "ge": np.greater_equal, "eq": np.equal,
    "ne": np.not_equal, "neg": np.negative, "abs": np.absolute, "invert": np.invert,
}  # fmt: skip
REDUCTIONS = ("sum", "prod", "mean", "std", "var", "max", "min", "argmax", "argmin", "all", "any")

_members = {
    **{f"__{name}__": _operator(ufunc) for name, ufunc in (_ARITHMETIC | _OTHER_OPERATORS).items()},
    **{f"__r{name}__": _operator(ufunc, reflected=True) for name, ufunc in _ARITHMETIC.items()},
    **{f"__i{name}__": _operator(ufunc, in_place=True) for name, ufunc in _ARITHMETIC.items()},
    **{name: _reduction(name) for name in REDUCTIONS},
    **{
        name: property(operator.attrgetter(f"_host.{name}"))
        for name in ("shape", "ndim", "size", "dtype", "itemsize", "nbytes", "flags", "strides")
    },
    **{
        name: property(lambda self, part=operator.attrgetter(name): viewed(part, self))
        for name in ("T", "real", "imag")
    },
    **{
        name: lambda self, *args, name=name: viewed(getattr(np.ndarray, name), self, *args)
        for name in ("reshape", "ravel", "view", "swapaxes", "transpose", "squeeze", "flatten")
    },
    **{
        name: lambda self, name=name: getattr(self.get(), name)()
        for name in ("__bool__", "__float__", "__int__", "__complex__", "item", "tolist")
    },
}
for _name, _member in _members.items():
    setattr(ndarray, _name, _member)

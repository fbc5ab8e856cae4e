"""LLVM IR to machine code in this process, by way of the disk cache. A warm start needs llvmlite alone.

Every piece of code is one function, `void(int64 *arguments, int64 first, int64 last, void *scratch)`. An
argument is an integer or an address, and its kind is INTEGER or the `dtype.char` of its array.
"""

from __future__ import annotations

import functools
import hashlib
import importlib.util
import os
import sys
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, Protocol

from proxdsl.runtime import cache
from proxdsl.runtime.cpu import vector_math

INTEGER = "#"
# Integers that are compiled in. A count of directions that is KNOWN_ZERO marks a launch whose chunks are of
# directions, none of them the final one.
KNOWN_ZERO, KNOWN_ONE = "0", "1"
TOTAL = "+"  # the kinds after this mark are those of totals, whose arguments are offsets into the scratch
JOINED = "~"  # as the last kind: a table of where each run of rows ends that may be done as one

# Estimated reciprocals give NaN where a division gives infinity or zero.
ATTRIBUTES = (
    '"prefer-vector-width"="512"',
    '"min-legal-vector-width"="512"',
    '"reciprocal-estimates"="none"',
)


class Source(Protocol):
    """Something that can be compiled for given kinds of arguments."""

    identity: str  # equal for sources that give the same code
    vectorised: bool  # written with explicit vectors, so that LLVM need not look for any

    def llvm(self, kinds: str, symbol: str) -> list[str]:
        """The IR modules that together define the function `symbol`."""


_addresses: dict[tuple[str, str], int] = {}
_compiling = threading.Lock()
if hasattr(os, "register_at_fork"):  # a child must not inherit LLVM in the middle of a job
    os.register_at_fork(
        before=_compiling.acquire, after_in_parent=_compiling.release, after_in_child=_compiling.release
    )


def kinds(integers: Sequence[int], arrays: Sequence[Any]) -> str:
    return INTEGER * len(integers) + "".join([array.dtype.char for array in arrays])


def addresses(wanted: Iterable[tuple[Source, str]]) -> list[int]:
    """Where the code of each source starts, for its kinds of arguments."""
    wanted = list(wanted)
    if missing := {(s.identity, kinds): s for s, kinds in wanted if (s.identity, kinds) not in _addresses}:
        with _compiling:
            _load({key: source for key, source in missing.items() if key not in _addresses})
    return [_addresses[source.identity, kinds] for source, kinds in wanted]


@functools.cache
def features() -> frozenset[str]:
    """The instruction sets of this processor, as LLVM names them."""
    return frozenset(name for name, present in _llvm().get_host_cpu_features().items() if present)


def _load(sources: dict[tuple[str, str], Source]) -> None:
    symbols = {
        key: "prox_" + hashlib.sha256(repr((key, _toolchain())).encode()).hexdigest()[:32] for key in sources
    }
    objects: dict[tuple[str, str], bytes | Future[bytes]] = {}
    with ThreadPoolExecutor(1) as backend:  # LLVM releases the GIL, so it overlaps with making the next IR
        for key, source in sources.items():
            symbol = symbols[key]
            objects[key] = cache.read(f"{symbol}.o") or backend.submit(
                _compile, source.llvm(key[1], symbol), symbol, source.vectorised
            )
    for key, code in objects.items():
        _engine().add_object_file(
            _llvm().ObjectFileRef.from_data(code if isinstance(code, bytes) else code.result())
        )
        _addresses[key] = _engine().get_function_address(symbols[key])


def optimised(modules: list[str], symbol: str, vectorised: bool) -> Any:
    """The modules linked into one and optimised for this processor."""
    llvm = _llvm()
    module, *others = map(llvm.parse_assembly, modules)
    module.triple, module.data_layout = _target().triple, str(_target().target_data)
    for other in others:
        other.triple, other.data_layout = module.triple, module.data_layout
        module.link_in(other)
    for definition in [*module.functions, *module.global_variables]:
        if not definition.is_declaration and definition.name != symbol:
            definition.linkage = "internal"
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = not vectorised
    # Unrolled loops leave longer remainders on short rows, and take longer to compile.
    tuning.loop_interleaving = tuning.loop_unrolling = tuning.slp_vectorization = False
    passes = llvm.create_pass_builder(_target(), tuning)
    passes.getModulePassManager().run(module, passes)
    return module


def _compile(modules: list[str], symbol: str, vectorised: bool) -> bytes:
    code = _target().emit_object(optimised(modules, symbol, vectorised))
    cache.write(f"{symbol}.o", code)
    return code


@functools.cache
def _llvm() -> Any:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding


def _new_target() -> Any:
    llvm = _llvm()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(
        cpu=llvm.get_host_cpu_name(),
        features=",".join(
            f"{'+' if name in features() else '-'}{name}" for name in llvm.get_host_cpu_features()
        ),
        reloc="static" if target.name.startswith("x86") else "default",
        jit=True,
    )


_target = functools.cache(_new_target)


@functools.cache
def _engine() -> Any:
    return _llvm().create_mcjit_compiler(_llvm().parse_assembly(""), _new_target())


@functools.cache
def _toolchain() -> str:
    """All that decides the machine code besides its source. Numba's version is read without importing it."""
    import llvmlite

    numba: Any = importlib.util.find_spec("numba")
    files = [Path(numba.origin).with_name("_version.py"), *sorted(Path(__file__).parent.glob("*.py"))]
    processor = (_llvm().get_process_triple(), _llvm().get_host_cpu_name(), sorted(features()))
    text = repr((sys.version, llvmlite.__version__, processor, vector_math.available(features()))).encode()
    return hashlib.sha256(b"".join([text, *(file.read_bytes() for file in files)])).hexdigest()

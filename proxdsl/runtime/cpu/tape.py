"""Recording launches and calls once, and replaying them many times."""

from __future__ import annotations

import collections
import functools
import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from proxdsl.runtime.alignment import CACHE_LINE, address_of, aligned_empty
from proxdsl.runtime.calls.arrays import thread_count
from proxdsl.runtime.cpu import bands, driver, machine, native
from proxdsl.runtime.cpu.housekeeping import COPY, ZERO
from proxdsl.runtime.cpu.launch import Launch
from proxdsl.runtime.cpu.relinking import Draft, Link, MethodCall
from proxdsl.runtime.cpu.sharing import Job
from proxdsl.runtime.cpu.temporaries import Temporary, place

Step = Launch | Callable[[], Any]

_WIDEST_GAP = 64 << 10  # bytes


class _Product(NamedTuple):
    """A call of a matrix's method, and the steps that it was recorded as."""

    function: Callable[..., Any]
    out: np.ndarray
    x: np.ndarray
    start: int
    end: int


class Tape:
    """A sequence of steps on C-contiguous arrays, which it keeps alive. One thread may run it at a time.

    Tapes that never run at the same time may share their `temporaries`.
    """

    def __init__(self, temporaries: dict[Any, np.ndarray] | None = None) -> None:
        self._steps: list[Step] = []
        self._segments: list[Callable[[], Any]] | None = None
        self._sweeps: list[bands.Sweep] = []
        self._arrays: dict[int, tuple[np.ndarray, int]] = {}
        self._temporaries = {} if temporaries is None else temporaries
        self._method_calls: list[MethodCall] = []
        self._tabled: dict[Any, Sequence[Launch]] = {}
        self._latest_product: _Product | None = None
        self._link: Link | None = None
        self._kept: list[object] = []
        self._scratch_bytes = 0
        self._threads = min(thread_count(), driver.MOST_CHUNKS)

    def launch(
        self,
        kernel: machine.Source,
        extent: int,
        work: int,
        integers: Sequence[int],
        arrays: Sequence[np.ndarray | Temporary],
        totals: Sequence[np.ndarray] = (),
        scratch_bytes: int = 0,
        shape: Sequence[int] = (),
        split: int = 0,
    ) -> None:
        """Record a kernel over range(extent), which touches about `work` elements.

        The kernel adds into a zeroed buffer for each total, and the total is then overwritten with the sum.
        A routine without totals may instead ask for scratch memory, of which each thread has its own.
        A generated kernel has loops of this `shape`, of which `split` is the one over the range.
        """
        if work <= 0 or extent <= 0:
            for total in totals:
                self.zero(total)
            return
        job = Job(kernel, extent, work, integers, arrays, totals, shape, split, self._threads, self._address)
        self._scratch_bytes = max(self._scratch_bytes, scratch_bytes)
        for launch in job.launches():
            self._record(launch)

    def call(self, function: Callable[..., Any], out: np.ndarray, *args: Any, **keywords: Any) -> None:
        """Record out[...] = function(*args, **keywords)."""
        start, latest = len(self._steps), self._latest_product
        if not (native.reads_a_matrix(function) and len(args) == 1 and args[0].size and out.size):
            self._call(function, out, *args, **keywords)
        elif (
            latest
            and (latest.function, latest.end) == (function, start)
            and not np.may_share_memory(args[0], latest.out)
        ):
            del self._steps[latest.start :], self._method_calls[-1]
            self._latest_product = None
            self._call_stacked(function, (latest.out, out), (latest.x, args[0]))
        else:
            self._call(function, out, *args)
            self._latest_product = _Product(function, out, args[0], start, len(self._steps))

    def _call_stacked(
        self, function: Callable[..., Any], outs: Sequence[np.ndarray], operands: Sequence[np.ndarray]
    ) -> None:
        """So that an iterate and its tangents share one pass over a matrix."""
        first, second = (x.size // x.shape[-1] for x in operands)
        given, found = (
            self.temporary(role, (first + second, arrays[0].shape[-1]), arrays[0].dtype)
            for role, arrays in (("operands", operands), ("products", outs))
        )
        for part, x in zip((given[:first], given[first:]), operands, strict=True):
            self.copy(part.reshape(x.shape), x)
        self._call(function, found, given)
        for part, out in zip((found[:first], found[first:]), outs, strict=True):
            self.copy(out, part.reshape(out.shape))

    def _call(self, function: Callable[..., Any], out: np.ndarray, *args: Any, **keywords: Any) -> None:
        if not hasattr(function, "__self__") or keywords:
            return self._lower(function, out, *args, **keywords)
        draft = self._draft(function, out, *args)
        self._method_calls.append(MethodCall(id(function.__self__), function.__name__, (out, *args), draft))
        for step in draft.steps:
            self._record(step)

    def _lower(self, function: Callable[..., Any], out: np.ndarray, *args: Any, **keywords: Any) -> None:
        def step() -> None:
            out[...] = function(*args, **keywords)

        if out.size and not native.record(self, function, out, *args, **keywords):
            self._record(step)

    def _draft(self, function: Callable[..., Any], *arguments: Any) -> Draft:
        draft = Tape(self._temporaries)
        draft._lower(function, *arguments)
        self._scratch_bytes = max(self._scratch_bytes, draft._scratch_bytes)
        return Draft(draft._steps, draft._link, draft)

    def detach(self) -> bool:
        """Let go of the operators until `rebind`. False if that cannot be done, which spoils the tape."""
        self._latest_product = None
        return all(call.detach() for call in self._method_calls)

    def rebind(self, operators: Mapping[int, object]) -> bool:
        """Put these operators in place of those with these ids, or else say False as `detach` does.

        Only their own calls are recorded again, and must come to as many launches as before.
        """
        has_changed = False
        for call in self._method_calls:
            operator = operators[call.operator]
            if not call.follows(operator):
                has_changed = True
                if not call.replace(self._draft(getattr(operator, call.method), *call.arguments)):
                    return False
        if has_changed and self._segments:
            self._segments = [
                self._table(self._tabled.pop(segment)) if segment in self._tabled else segment
                for segment in self._segments
            ]
        return True

    def python(self, function: Callable[..., Any], *args: Any) -> None:
        """Record a Python call for its effect."""
        self._record(functools.partial(function, *args))

    def temporary(self, role: str, shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
        """An array for use within one call. Calls share it, so that it stays in the cache."""
        size, spare = math.prod(shape), self._temporaries.get((role, dtype))
        if spare is None or spare.size < size:
            # With room for other padding: a recording that uses it keeps it alive, even once it is outgrown.
            spare = self._temporaries[role, dtype] = aligned_empty(size + size // 64, dtype)
        return spare[:size].reshape(shape)

    def rows(self, shape: tuple[int, ...], dtype: np.dtype) -> Temporary:
        """An array for row-by-row kernels alone, of which only a few rows may exist at a time."""
        return Temporary(shape, dtype)

    def link(self, operator: object, find: Callable[[Any], np.ndarray | None]) -> np.ndarray:
        """The address of the one table that a call reads of its operator.

        `rebind` need not record the call again for another operator, if that has such a table too.
        """
        self._link = Link(np.zeros(1, np.int64), find)
        self._link.follow(operator)
        return self._link.word

    def address_of(self, table: np.ndarray) -> np.ndarray:
        """As `link`, for a table that stays."""
        self.keep(table)
        return np.array([address_of(table)], np.int64)

    def keep(self, owner: object) -> None:
        """Hold on to something whose memory a launch reaches through addresses in its tables."""
        self._kept.append(owner)

    def zero(self, array: np.ndarray) -> None:
        self.launch(ZERO, array.size, array.size // 4 + 1, (), (array,))

    def copy(self, out: np.ndarray, source: np.ndarray) -> None:
        alike = out.dtype == source.dtype or out.dtype.kind == source.dtype.kind == "f"
        if alike and out.shape == source.shape and source.flags.c_contiguous:
            self.launch(COPY, out.size, out.size // 4 + 1, (), (out, source))
        else:
            self.python(np.copyto, out, source)

    def run(self, count: int = 1) -> None:
        """Replay everything `count` times. The first run compiles what the cache lacks."""
        if count <= 0:
            return
        if self._segments is None:
            self._segments = self._assemble()
        table = self._segments[0] if len(self._segments) == 1 else None
        if not isinstance(table, driver.Table):
            with np.errstate(all="ignore"):  # as in kernels; divergence is found by its results
                for _ in range(count):
                    for segment in self._segments:
                        segment()
        elif not self._sweeps or self._sweeps[0].most_rounds == 1:
            table(count)
        else:
            times = -(-count // self._sweeps[0].most_rounds)
            rounds, longer = divmod(count, times)  # sweeps of about equal depth
            for depth, number in ((rounds + 1, longer), (rounds, times - longer)):
                if number:
                    self._sweeps[0].set_rounds(depth)
                    table(number)

    def _record(self, step: Step) -> None:
        self._steps.append(step)
        self._segments = None

    def _address(self, array: np.ndarray) -> int:
        if id(array) not in self._arrays:
            if not (isinstance(array, np.ndarray) and array.flags.c_contiguous and array.dtype.isnative):
                raise ValueError("A tape takes only C-contiguous arrays in native byte order.")
            self._arrays[id(array)] = (array, address_of(array))
        return self._arrays[id(array)][1]

    def _assemble(self) -> list[Callable[[], Any]]:
        """Each run of launches as one table, with the Python steps between them."""
        launches = [step for step in self._steps if isinstance(step, Launch)]
        bands.choose_axis(launches)
        launches += [collection for launch in launches for collection in launch.collections]
        machine.addresses((launch.source, launch.kinds) for launch in launches)  # compiled in one batch
        runs: list[tuple[bool, list[Any]]] = []
        for are_native, group in itertools.groupby(self._steps, lambda step: isinstance(step, Launch)):
            steps: list[Any] = list(group)
            runs.append((are_native, bands.sweeps(steps, self._threads) if are_native else steps))
        self._sweeps = [sweep for are_native, parts in runs if are_native for sweep in parts]
        if len(runs) == len(self._sweeps) == 1:
            self._sweeps[0].repeat()
        for sweep in self._sweeps:
            sweep.cut_into_blocks()
        self._place_temporaries()
        segments: list[Callable[[], Any]] = []
        for are_native, parts in runs:
            segments += (
                [self._table([s for sweep in parts for s in sweep.launches()])] if are_native else parts
            )
        return segments

    def _place_temporaries(self) -> None:
        stages = [(sweep, stage) for sweep in self._sweeps for stage in sweep.stages()]
        counts = collections.Counter(temporary for _, stage in stages for temporary in stage)
        for sweep, stage in stages:
            for temporary in stage:
                sweep.lay_out(temporary, is_private=counts[temporary] == 1)
        place(
            [stage for _, stage in stages],
            lambda number, size: self._address(self.temporary(f"rows {number}", (size,), np.dtype(np.uint8))),
        )

    def _table(self, launches: Sequence[Launch]) -> driver.Table:
        # Processors prefetch far beyond the end of a strided loop, and would take lines from the next thread.
        gap = min(2 * self._scratch_bytes, _WIDEST_GAP) + CACHE_LINE
        per_thread = ((self._scratch_bytes + gap) // CACHE_LINE + 1) * CACHE_LINE
        scratch, size = self._temporaries.get("scratch"), self._threads * per_thread - gap
        if scratch is None or scratch.size < size:
            scratch = self._temporaries["scratch"] = aligned_empty(size, np.uint8)
            scratch.fill(0)
        words: list[int] = []
        for launch, code in zip(
            launches, machine.addresses((s.source, s.kinds) for s in launches), strict=True
        ):
            memory = (
                (self._address(scratch), 0, per_thread)
                if launch.partials is None
                else (self._address(launch.partials), launch.partials.strides[0], 0)
            )
            words += driver.row(code, launch.extent, launch.chunks, launch.words(), memory)
        table = driver.Table(words, min(self._threads, max(launch.chunks for launch in launches)))
        self._tabled[table] = launches
        return table

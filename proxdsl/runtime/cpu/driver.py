"""The native loop that walks a table of launches, and the threads that help it.

The calling thread leads. It posts each launch on a board under a new ticket, and every thread claims chunks
by compare-and-swap, its own first and then any that are left. So the leader can always finish alone, and
never waits for a helper that has not started a chunk. A helper reads a launch only while it holds one of
its chunks, so a table may be freed as soon as the leader returns.
"""

from __future__ import annotations

import contextlib
import ctypes
import functools
import os
import threading
from array import array
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from llvmlite import ir

from proxdsl.runtime.alignment import address_of
from proxdsl.runtime.cpu import machine
from proxdsl.runtime.cpu.staging import Function, Pointer, Routine, Value, Variable

MOST_CHUNKS = 64

# A row of the table; the launch's arguments follow. Each chunk is handed
# _SCRATCH + chunk * _PER_CHUNK + thread * _PER_THREAD.
_CODE, _LENGTH, _EXTENT, _CHUNKS, _SCRATCH, _PER_CHUNK, _PER_THREAD, _HEADER = range(8)

# The board, in words. What different threads write lies two cache lines apart.
_APART = 16
_TICKET, _ROW, _BUSY, _DONE, _CLAIMS = 0, 1, _APART, 2 * _APART, 3 * _APART
_FIELD = 256  # a ticket is (serial number, threads, chunks) in this base

_SPINS = 512  # of some 30 ns each, before a waiting thread starts to offer its core to others
_LINGER = _SPINS + 500  # before an idle helper goes to sleep


def _read(f: Function, place: Pointer) -> Value:
    return Value(f, f.builder.load_atomic(place.ir, "acquire", 8))


def _write(f: Function, place: Pointer, value: Value | int) -> None:
    f.builder.store_atomic(f.value(value).ir, place.ir, "release", 8)


def _wait(f: Function, waited: Variable) -> None:
    for briefly in f.either(waited.get() < _SPINS):
        if not briefly:
            f.call("SwitchToThread" if os.name == "nt" else "sched_yield", ir.IntType(32))
        elif "sse2" in machine.features():
            f.call("llvm.x86.sse2.pause", ir.VoidType())
    waited.add(1)


@contextlib.contextmanager
def _denormals_flushed(f: Function) -> Iterator[None]:
    """Iterates that decay to zero pass through denormals, on which x86 can be a hundred times slower."""
    if "sse2" not in machine.features():
        yield
        return
    saved, flushing = (f.builder.alloca(ir.IntType(32)) for _ in range(2))
    f.call("llvm.x86.sse.stmxcsr", ir.VoidType(), saved)
    f.builder.store(f.builder.or_(f.builder.load(saved), ir.IntType(32)(0x8040)), flushing)
    f.call("llvm.x86.sse.ldmxcsr", ir.VoidType(), flushing)
    yield
    f.call("llvm.x86.sse.ldmxcsr", ir.VoidType(), saved)


def _run_chunk(f: Function, row: Pointer, chunk: Value, thread: Value) -> None:
    first, last = (row[_EXTENT] * (chunk + end) // row[_CHUNKS] for end in (0, 1))
    scratch = row[_SCRATCH] + chunk * row[_PER_CHUNK] + thread * row[_PER_THREAD]
    f.invoke(row[_CODE], (row + _HEADER).address, first, last, scratch)


@contextlib.contextmanager
def _claimed(f: Function, claim: Pointer, ticket: Value) -> Iterator[None]:
    seen = _read(f, claim)
    with f.when(seen < ticket):
        swap = f.builder.cmpxchg(claim.ir, seen.ir, ticket.ir, "acq_rel", "monotonic")
        with f.when(Value(f, f.builder.extract_value(swap, 1))):
            yield


def _take_chunks(f: Function, board: Pointer, ticket: Value, thread: Value) -> None:
    chunks, threads = ticket % _FIELD, ticket // _FIELD % _FIELD
    with f.when(thread < threads):
        for turn in f.range(0, threads):
            owner = (thread + turn) % threads
            start, stop = (n * chunks // threads for n in (owner, owner + 1))
            # Others' chunks are taken from the far end, so the first one found taken is where the two meet.
            finished, tried = f.variable(0), f.variable(0)
            with f.repeat(lambda: finished.get().equals(tried.get()) & (start + tried.get() < stop)):  # noqa: B023
                chunk = turn.equals(0).choose(start + tried.get(), stop - 1 - tried.get())
                with _claimed(f, board + _CLAIMS + chunk * _APART, ticket):
                    _run_chunk(f, board[_ROW].pointer(np.int64), chunk, thread)
                    finished.add(1)
                tried.add(1)
            with f.when(finished.get() > 0):
                f.builder.atomic_rmw("add", (board + _DONE).ir, finished.get().ir, "acq_rel")


def _lead(f: Function, length: Value, threads: Value) -> None:
    """The rows follow its arguments. In place of scratch it is given the board, or zero to work alone."""
    table, board, threads = f.arguments + 2, f.scratch.pointer(np.int64), (f.scratch > 0).choose(threads, 1)
    with _denormals_flushed(f):
        with f.when(threads > 1):
            _write(f, board + _BUSY, 1)
        for _ in f.range(f.first, f.last):
            for row in f.records(table, length):
                _launch(f, row, threads.at_most(row[_CHUNKS]), board)
        with f.when(threads > 1):
            _write(f, board + _BUSY, 0)


def _launch(f: Function, row: Pointer, threads: Value, board: Pointer) -> None:
    for shared in f.either(threads > 1):
        if not shared:
            for chunk in f.range(0, row[_CHUNKS]):
                _run_chunk(f, row, chunk, f.value(0))
            continue
        ticket = ((board[_TICKET] // _FIELD**2 + 1) * _FIELD + threads) * _FIELD + row[_CHUNKS]
        goal = _read(f, board + _DONE) + row[_CHUNKS]
        board[_ROW] = row.address
        _write(f, board + _TICKET, ticket)
        _take_chunks(f, board, ticket, f.value(0))
        waited = f.variable(0)
        with f.repeat(lambda goal=goal: _read(f, board + _DONE) < goal):  # type: ignore[misc]
            _wait(f, waited)


def _assist(f: Function, thread: Value, board: Pointer) -> None:
    with _denormals_flushed(f):
        served, waited = f.variable(0), f.variable(0)
        with f.repeat(lambda: (waited.get() < _LINGER) | (_read(f, board + _BUSY) > 0)):
            ticket = _read(f, board + _TICKET)
            for new in f.either(ticket > served.get()):
                if new:
                    _take_chunks(f, board, ticket, thread)
                    served.set(ticket)
                    waited.set(0)
                else:
                    _wait(f, waited)


@functools.cache
def _callable(body: Callable[..., None], kinds: str) -> Callable[[bytes, int, int, int], None]:
    """The routine as a function that releases the GIL."""
    (address,) = machine.addresses([(Routine(body), kinds)])
    return ctypes.CFUNCTYPE(None, ctypes.c_char_p, *[ctypes.c_int64] * 3)(address)


def _words(*words: int) -> bytes:
    return array("q", words).tobytes()


class _Team:
    """The helper threads of this process. One leader has them at a time, and any other works alone."""

    def __init__(self) -> None:
        self.board = np.zeros(_CLAIMS + MOST_CHUNKS * _APART, np.int64)
        self.address = address_of(self.board)
        self.taken = threading.Lock()
        self._alarms: list[threading.Lock] = []

    def wake(self, helpers: int) -> None:
        while len(self._alarms) < helpers:
            alarm, assist = threading.Lock(), _callable(_assist, "#q")
            arguments = (alarm, assist, _words(len(self._alarms) + 1, self.address))
            try:
                threading.Thread(target=self._serve, args=arguments, name="proxdsl", daemon=True).start()
            except RuntimeError:  # the system allows no more threads: fewer will do
                break
            self._alarms.append(alarm)
        for alarm in self._alarms[:helpers]:
            if alarm.locked():
                alarm.release()

    def _serve(self, alarm: threading.Lock, assist: Callable[..., None], arguments: bytes) -> None:
        while alarm.acquire():
            assist(arguments, 0, 0, 0)


_team = functools.cache(_Team)
if hasattr(os, "register_at_fork"):  # threads do not survive a fork
    os.register_at_fork(after_in_child=_team.cache_clear)


def row(
    code: int, extent: int, chunks: int, arguments: Sequence[int], scratch: Sequence[int] = (0, 0, 0)
) -> list[int]:
    """One launch. `scratch` is an address, and its steps from chunk to chunk and from thread to thread."""
    return [code, _HEADER + len(arguments), extent, chunks, *scratch, *arguments]


class Table:
    """Rows of launches, to be run in order by up to `threads` threads."""

    def __init__(self, rows: Sequence[int], threads: int) -> None:
        self._words, self._threads = _words(len(rows), threads, *rows), threads
        self._lead = _callable(_lead, "##")

    def __call__(self, rounds: int = 1) -> None:
        team = _team()
        if self._threads == 1 or not team.taken.acquire(blocking=False):
            return self._lead(self._words, 0, rounds, 0)
        try:
            team.wake(self._threads - 1)
            self._lead(self._words, 0, rounds, team.address)
        finally:
            team.taken.release()

"""Prints a program as kernels, and a function that records their launches for the runtime to replay."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from proxdsl.codegen.arrays import FunctionText
from proxdsl.codegen.footprints import footprints, loop_order, stacked_loops
from proxdsl.codegen.fusion import Buffer, Invocation, Pass, Schedule, fuse
from proxdsl.codegen.kernels import Kernel
from proxdsl.codegen.ordering import delayed, reads, writes
from proxdsl.codegen.statements import kernel_form
from proxdsl.ir.nodes import Call, Join, Sum, inputs_of
from proxdsl.ir.program import Module, Program

_KINDS: dict[type, str] = {Join: "joined", Sum: "total"}
_TRANSFORMS = ("fft", "ifft", "dct", "idct", "filtered", "fft_filtered")
_PRODUCTS = (".forward", ".adjoint", ".gram")


class KernelSet:
    """A module's kernels. Those that differ in their names alone are printed once."""

    def __init__(self, module: Module, print_kernel: Callable[[Kernel], str], tiles: bool) -> None:
        self.module, self.print_kernel, self.tiles = module, print_kernel, tiles
        self.names: dict[str, str] = {}
        self.fresh: list[str] = []  # the texts that have not been handed out yet

    def add(self, kernel: Kernel) -> str:
        lines = [line.name for line in kernel.body.lines]
        local = {
            name: f"<{k}>"
            for k, name in enumerate(
                dict.fromkeys([*kernel.integers, *kernel.arrays, *kernel.totals, *kernel.layouts, *lines])
            )
        }
        text = self.print_kernel(replace(kernel, name="kernel"))
        key = re.sub(r"\w+", lambda word: local.get(word[0], word[0]), text) + str(
            [n in kernel.tables for n in kernel.arrays]
        )
        if key not in self.names:
            self.names[key] = self.module.namer.fresh(kernel.name)
            self.fresh.append(self.print_kernel(replace(kernel, name=self.names[key])))
        return self.names[key]


class _Recorder(FunctionText):
    def __init__(self, module: Module, program: Program, kernels: KernelSet) -> None:
        super().__init__(module, program.name, program.purpose, inputs_of(program.outputs.values()))
        self.need("run")
        self.kernels = kernels
        self.variables: dict[Buffer | str, str] = {name: name for name in self.inputs}
        schedule = fuse(program)
        if kernels.tiles:
            schedule.steps = delayed(schedule.steps)
            _mark_rows(schedule)
        last_use = {buffer: step for step in schedule.steps for buffer in _buffers(step)}
        copied = [source for _, source in schedule.copies]
        for step in schedule.steps:
            done = [
                b for b in _buffers(step) if last_use[b] is step and not (b.slot or b.by_rows or b in copied)
            ]
            if isinstance(step, Invocation) and _works_in_place(step) and step.arguments[0] in done:
                self.variables[step.result] = self._variable(step.arguments[0])
                done.remove(step.arguments[0])
            for buffer in _buffers(step):
                self._allocate(buffer)
            self.lines.append(self._launch(step) if isinstance(step, Pass) else self._call(step))
            self.lines += [f"run.release({', '.join(map(self._variable, done))})"] if done else []
        for slot, source in schedule.copies:
            self.lines += [
                f"run.copy({self._variable(slot)}, {self._variable(source)})",
                f"run.release({self._variable(source)})",
            ]

    def _variable(self, buffer: Buffer) -> str:
        return self.variables[buffer.slot or buffer]

    def _hint(self, buffer: Buffer) -> str:
        """The user's name for a temporary, or else how it is made."""
        if (node := buffer.node) in self.module.hints:
            return self.module.hints[node]
        kind = node.routine.name.lstrip(".") if isinstance(node, Call) else _KINDS.get(type(node), "t")
        return "d" * buffer.batched + kind

    def _allocate(self, buffer: Buffer) -> None:
        if (buffer.slot or buffer) not in self.variables:
            hint = buffer.slot or self._hint(buffer)
            name = self.variables[buffer.slot or buffer] = self.namer.fresh(hint)
            sizes = [*([self.need("D")] if buffer.batched else []), *map(self.literal, buffer.shape)]
            how = (
                f"output({', '.join([repr(buffer.slot), *sizes])})"
                if buffer.slot
                else f"{'rows' if buffer.by_rows else 'empty'}({', '.join(sizes)})"
            )
            self.lines.append(f"{name} = run.{how}")
        if buffer.cleared:
            self.lines.append(f"run.zero({self._variable(buffer)})")
            buffer.cleared = False

    def _call(self, step: Invocation) -> str:
        function, arguments = self.call_parts(step.call, list(map(self._variable, step.arguments)))
        return f"run.call({', '.join([function, self._variable(step.result), *arguments])})"

    def _launch(self, step: Pass) -> str:
        named = [
            store.buffer
            for store in step.stores
            if store.buffer.slot or store.buffer.node in self.module.hints
        ]
        subject = self._variable((named or [step.stores[0].buffer])[0]).rstrip("_0123456789")
        kernel = kernel_form(step, f"{self.name}__{subject}", self._variable, self.module.hints)
        integers = [
            *([self.need("D")] if kernel.directional else []),
            *map(self.literal, kernel.integers.values()),
        ]
        arguments = [
            self.kernels.add(kernel),
            self.literal(tuple(step.shape[k] for k in loop_order(step))),
            str(kernel.split),
            f"[{', '.join(integers)}]",
        ]
        for buffers in (kernel.arrays, kernel.totals) if kernel.totals else (kernel.arrays,):
            arguments.append(f"[{', '.join(map(self._variable, buffers.values()))}]")
        return f"run.launch({', '.join(arguments)})"


def _works_in_place(step: Invocation) -> bool:
    """Whether a temporary result can take its operand's memory. A product with a vector would gain nothing."""
    name, result = step.call.routine.name, step.result
    if result.slot or not (name in _TRANSFORMS or (name in _PRODUCTS and len(result.shape) > 1)):
        return False
    return (step.arguments[0].shape, step.arguments[0].batched) == (result.shape, result.batched)


def _mark_rows(schedule: Schedule) -> None:
    """The temporaries that only row-by-row passes touch, and the sums that such passes start themselves."""
    whole = {source for _, source in schedule.copies}
    for step in schedule.steps:
        if not isinstance(step, Pass) or footprints(step) is None:
            whole.update(_buffers(step))
            continue
        for store in filter(stacked_loops, step.stores):
            store.buffer.cleared = False
    for step in schedule.steps:
        for buffer in _buffers(step):
            buffer.by_rows = len(buffer.shape) > 1 and not (buffer.slot or buffer.cleared or buffer in whole)


def _buffers(step: Pass | Invocation) -> list[Buffer]:
    return list(dict.fromkeys(reads(step) + writes(step)))


def fused_function(module: Module, program: Program, kernels: KernelSet) -> str:
    function = _Recorder(module, program, kernels).text()
    texts, kernels.fresh = kernels.fresh, []
    return "\n\n\n".join([*texts, function])

"""Moves passes next to those that read their results. Only passes with no call between them are tiled together."""

from __future__ import annotations

from proxdsl.codegen.fusion import Buffer, Invocation, Pass

Step = Pass | Invocation


def reads(step: Step) -> list[Buffer]:
    return list(step.loaded.values()) if isinstance(step, Pass) else step.arguments


def writes(step: Step) -> list[Buffer]:
    return [store.buffer for store in step.stores] if isinstance(step, Pass) else [step.result]


def _memory(buffers: list[Buffer]) -> set[Buffer | str]:
    return {buffer.slot or buffer for buffer in buffers}


def _must_precede(first: Step, second: Step) -> bool:
    overwritten = _memory(reads(first) + writes(first)) & _memory(writes(second))
    return bool(overwritten or _memory(writes(first)) & _memory(reads(second)))


def delayed(steps: list[Step]) -> list[Step]:
    """A pass waits for the calls that do not need it, unless more temporaries would then have to outlast them."""
    formed = {b for step in steps if isinstance(step, Pass) for b in writes(step) if b.shape and not b.slot}
    later: list[Step] = []
    for step in reversed(steps):
        place, made, used = 0, len(formed.intersection(writes(step))), len(formed.intersection(reads(step)))
        if made >= max(used, 1):
            user = next((k for k, other in enumerate(later) if _must_precede(step, other)), 0)
            if user and isinstance(later[user], Pass):
                place = max((k + 1 for k in range(user) if isinstance(later[k], Invocation)), default=0)
        later.insert(place, step)
    return later

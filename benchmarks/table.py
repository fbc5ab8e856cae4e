"""Markdown tables whose rows are printed as they are measured."""

import traceback
from collections.abc import Callable, Sequence
from typing import Any

failures: list[str] = []


def heading(title: str, note: str, *columns: str) -> None:
    print(f"\n### {title}\n\n{note}\n\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|", flush=True)


def row(label: object, measure: Callable[..., Sequence[object]], *arguments: Any) -> None:
    """A row that cannot be measured says why, and the table goes on."""
    try:
        cells = measure(*arguments)
    except ImportError as error:
        cells = [f"skipped: {error}"]
    except Exception as error:
        traceback.print_exc()
        failures.append(str(label))
        cells = [f"failed: {type(error).__name__}"]
    print(f"| {' | '.join(map(str, [label, *cells]))} |", flush=True)


def figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def duration(seconds: float) -> str:
    unit, name = (1, "s") if seconds >= 1 else (1e-3, "ms") if seconds >= 1e-3 else (1e-6, "µs")
    return f"{figure(seconds / unit)} {name}"


def at_least(value: float, goal: float) -> tuple[str, str]:
    return figure(value), f"{goal:g}: {'met' if value >= goal else '**missed**'}"


def at_most(value: float, goal: float) -> tuple[str, str]:
    return figure(value), f"{goal:g}: {'met' if value <= goal else '**missed**'}"

"""Runs generated kernels, and the calls between them, with no Python in the loop."""

from proxdsl.runtime.alignment import aligned_empty
from proxdsl.runtime.cpu.extremes import extremes
from proxdsl.runtime.cpu.kernels import kernel
from proxdsl.runtime.cpu.tape import Tape
from proxdsl.runtime.cpu.totals import totals

__all__ = ["Tape", "aligned_empty", "extremes", "kernel", "totals"]

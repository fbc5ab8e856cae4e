"""Runs generated CUDA kernels through CuPy. Importing this needs neither CuPy nor a GPU."""

from proxdsl.runtime.cuda.kernels import kernel

__all__ = ["kernel"]

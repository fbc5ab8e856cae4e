"""A strict stand-in for CuPy, which runs the real kernel text on the host.

    device     memory, streams, graph capture, and the count of host reads
    arrays     an array type that mixes with NumPy's no more than CuPy's does
    library    the part of CuPy's functions that is offered, with CuPy's keywords
    kernels    RawKernel, through g++

It shows that the code asks only for what CuPy has and computes the right numbers. It cannot show speed, races
between threads, or a fault in the driver and the CUDA libraries.
"""

from tests.standin.device import gpu
from tests.standin.library import MODULES

__all__ = ["MODULES", "gpu"]

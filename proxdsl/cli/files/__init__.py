"""Users' files. A format's library, NumPy included, is imported only when such a file is opened."""

from .formats import holds_several, is_file_spec, split_spec
from .reading import Loaded, read
from .safety import atomic, check_writable
from .writing import check_output, write, write_table

__all__ = [
    "Loaded",
    "atomic",
    "check_output",
    "check_writable",
    "holds_several",
    "is_file_spec",
    "read",
    "split_spec",
    "write",
    "write_table",
]

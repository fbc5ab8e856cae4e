"""The number of the contract between generated modules and this runtime.

Raise it with any change that a module generated earlier would not survive. Such a module then compiles
itself again from the source that it carries, which needs only these to stay: the names that it imports,
`solver_class`, and the meaning of FORMAT, OPTIONS and SOURCES.
"""

FORMAT = 5

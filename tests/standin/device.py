"""The state of the pretended GPU, and the rules of stream capture."""

import weakref


class CUDARuntimeError(RuntimeError):
    pass


class OutOfMemoryError(MemoryError):
    def __init__(self, size, total):
        super().__init__(f"Out of memory allocating {size:,} bytes (allocated so far: {total:,} bytes).")


class MemoryPointer:
    """Lives as long as an array's memory would."""

    def __init__(self, size):
        self.size = 0
        if gpu.used + size > gpu.capacity:
            raise OutOfMemoryError(size, gpu.used)
        self.size, self._gpu = size, gpu
        gpu.used += size

    def __del__(self):
        if self.size:
            self._gpu.used -= self.size


class Graph:
    """Like a real one it keeps nothing alive. Unlike a real one it notices."""

    def __init__(self):
        self.actions, self.resources = [], []

    def launch(self, stream=None):
        gpu.refuse_in_capture("a graph launch")
        if any(resource() is None for resource in self.resources):
            raise CUDARuntimeError("The graph uses memory or a cuFFT plan that has been freed.")
        gpu.graph_launches += 1
        for action in self.actions:
            action()


class Stream:
    def __init__(self, null=False, non_blocking=False, ptds=False):
        self._null, self.graph = null, None

    def __enter__(self):
        gpu.streams.append(self)
        return self

    def __exit__(self, *error):
        gpu.streams.pop()

    def synchronize(self):
        gpu.refuse_in_capture("waiting for a stream")

    def begin_capture(self, mode=None):
        if self._null:
            raise RuntimeError("cannot capture on the default (legacy) stream")
        self.graph = Graph()

    def end_capture(self):
        graph, self.graph = self.graph, None
        return graph


class Gpu:
    def __init__(self):
        self.capacity, self.used = 2**33, 0
        self.host_reads = self.graph_launches = self.direct_launches = 0
        self.streams = [Stream(null=True)]

    @property
    def capturing(self):
        return self.streams[-1].graph is not None

    def refuse_in_capture(self, what):
        if self.capturing:
            raise CUDARuntimeError(f"cudaErrorStreamCaptureUnsupported: {what}")

    def read(self):
        self.refuse_in_capture("a read by the host")
        self.host_reads += 1

    def submit(self, action, resources):
        """Runs the action, or leaves it to the graph that is being captured."""
        if graph := self.streams[-1].graph:
            graph.actions.append(action)
            graph.resources += map(weakref.ref, resources)
        else:
            self.direct_launches += 1
            action()


gpu = Gpu()

"""PyTorch and CuPy on a real GPU. standin_devices.py has the same interface with no GPU."""

import contextlib

import pytest
import torch


class Torch:
    def __init__(self):
        self.device = torch.device("cuda", torch.cuda.device_count() - 1)
        self.stream = torch.cuda.Stream(self.device)

    def put(self, values):
        return torch.tensor(values, device=self.device)

    def get(self, array):
        assert array.device == self.device
        return array.numpy(force=True)

    def overwrite(self, array, values):
        array.copy_(torch.tensor(values))

    def enqueue_only(self, call):
        """Fails if `call` waits for the device."""
        call()  # Loading a kernel for the first time may wait.
        torch.cuda._sleep(1_000_000_000)
        torch.cuda.set_sync_debug_mode("error")
        try:
            result = call()
        finally:
            torch.cuda.set_sync_debug_mode("default")
        assert not self.stream.query()
        return result

    def capture(self, call):
        """`call`'s result, and a function that replays its work."""
        call()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, stream=self.stream):
            result = call()
        return result, graph.replay


class CuPy:
    def __init__(self, cupy):
        self.cupy = cupy
        self.stream = cupy.cuda.Stream(non_blocking=True)
        # A pool of its own, to which no earlier test's graph returns memory.
        self.pool = cupy.cuda.MemoryPool()

    def put(self, values):
        return self.cupy.array(values)

    def get(self, array):
        return array.get()

    def overwrite(self, array, values):
        array.set(values)

    def enqueue_only(self, call):
        """Waiting is an error during a capture, and work on another stream is not replayed."""
        result, replay = self.capture(call)
        replay()
        return result

    def capture(self, call):
        call()  # Loads the kernels.
        self.stream.begin_capture()
        try:
            result = call()
        finally:
            graph = self.stream.end_capture()
        return result, lambda: graph.launch(self.stream)

    def take_free_memory(self):
        """Arrays of zeros that fill every free block of the stream's pool."""
        size, arrays = self.pool.total_bytes(), []
        while self.pool.total_bytes() == size:
            arrays.append(self.cupy.zeros(512, "uint8"))  # The pool's smallest block.
        return arrays

    def used_bytes(self):
        return self.pool.used_bytes()


def require_gpu():
    try:
        torch.cuda.init()
    except (AssertionError, RuntimeError) as error:
        # The cause may be an old driver.
        pytest.skip(f"PyTorch cannot use a GPU: {error}")


@contextlib.contextmanager
def torch_on_gpu():
    require_gpu()
    device = Torch()
    with torch.cuda.stream(device.stream):
        yield device


@contextlib.contextmanager
def cupy_on_gpu():
    require_gpu()
    device = CuPy(pytest.importorskip("cupy"))
    with device.stream, device.cupy.cuda.using_allocator(device.pool.malloc):
        yield device

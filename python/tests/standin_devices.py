"""PyTorch and CuPy with their device memory on the stand-in CUDA runtime.

Arrays here point at the stand-in's memory, which aborts the process if the host touches it. They
lie on device 1 while device 0 is current, and their stream is not the default one.
"""

import contextlib
import ctypes
import importlib.util
import math
import sys
import types

import numpy as np
import pytest
import torch

from kuhn import _device

DEVICE = 1


class Memory:
    def __init__(self, runtime):
        self.runtime = runtime
        self.stream = runtime.make_stream(DEVICE)
        self.sizes = {}

    def empty(self, shape, dtype):
        """A NumPy array that describes device memory. Only `read` may look into it."""
        size = max(math.prod(shape), 1) * np.dtype(dtype).itemsize
        address = self.runtime.allocate(size, DEVICE, self.stream)
        self.sizes[address] = size
        return self.at(address, shape, dtype)

    def at(self, address, shape, dtype):
        start, size = self.find(address)
        whole = (ctypes.c_char * size).from_address(start)
        return np.ndarray(shape, dtype, whole, address - start)

    def find(self, address):
        return next(((a, n) for a, n in self.sizes.items() if a <= address <= a + n), None)

    def write(self, address, values):
        values = np.ascontiguousarray(values)
        self.runtime.copy(address, values.ctypes.data, values.nbytes, self.stream)

    def read(self, address, shape, dtype, strides):
        if math.prod(shape) == 0:
            return np.empty(shape, dtype)
        start, size = self.find(address)
        whole = np.empty(size, np.uint8)
        self.runtime.copy(whole.ctypes.data, start, size, self.stream)
        return np.ndarray(shape, dtype, whole, address - start, strides)


class StandIn:
    def __init__(self, memory):
        self.memory = memory

    def put(self, values):
        array = self.empty(values.shape, values.dtype)
        self.overwrite(array, values)
        return array

    def enqueue_only(self, call):
        return self.memory.runtime.enqueue_only(call, DEVICE, self.memory.stream)

    def capture(self, call):
        return self.memory.runtime.capture(call, self.memory.stream)


class Torch(StandIn):
    """Real tensors, which claim to be on CUDA when their storage is the stand-in's."""

    def __init__(self, memory, patch):
        super().__init__(memory)

        def is_cuda(tensor):
            return memory.find(tensor.untyped_storage().data_ptr()) is not None

        def override(name, on_device):
            original = getattr(torch.Tensor, name)

            def either(tensor, *arguments, **options):
                if is_cuda(tensor):
                    return on_device(tensor, *arguments, **options)
                if callable(original):
                    return original(tensor, *arguments, **options)
                return original.__get__(tensor)

            patch.setattr(torch.Tensor, name, either if callable(original) else property(either))

        override("is_cuda", lambda _: True)
        override("is_cpu", lambda _: False)
        override("device", lambda _: torch.device("cuda", DEVICE))
        override("get_device", lambda _: DEVICE)
        override("item", lambda tensor: self.get(tensor).item())
        override("tolist", lambda tensor: self.get(tensor).tolist())
        override("new_empty", lambda _, shape, dtype: self.empty(shape, numpy_type(dtype)))
        # The matcher's other launches: joining the targets, and its assertion, which is left out.
        joined = torch.cat

        def cat(parts):
            if not is_cuda(parts[0]):
                return joined(parts)
            whole = self.empty(
                (sum(map(len, parts)), *parts[0].shape[1:]), numpy_type(parts[0].dtype)
            )
            address = whole.data_ptr()
            for part in parts:
                memory.runtime.enqueue_copy(address, part.data_ptr(), part.nbytes, memory.stream)
                address += part.nbytes
            return whole

        patch.setattr(torch, "cat", cat)
        override("all", lambda _: torch.tensor(True))
        streams = {DEVICE: memory.stream}
        patch.setattr(torch._C, "_cuda_getCurrentRawStream", streams.get, raising=False)

    def empty(self, shape, dtype):
        size = math.prod(shape)
        return torch.from_numpy(self.memory.empty((max(size, 1),), dtype))[:size].view(shape)

    def overwrite(self, array, values):
        if values.size > 0:
            self.memory.write(array.data_ptr(), values)

    def get(self, array):
        assert array.is_cuda
        strides = [stride * array.itemsize for stride in array.stride()]
        return self.memory.read(array.data_ptr(), array.shape, numpy_type(array.dtype), strides)


def numpy_type(dtype):
    return np.dtype(str(dtype).removeprefix("torch."))


class CuPy(StandIn):
    """The part of CuPy that kuhn uses. Real CuPy cannot be pointed at the stand-in."""

    def __init__(self, memory, patch):
        super().__init__(memory)
        device = self

        class Pointer(int):
            ptr = property(int)

        class Device(contextlib.nullcontext):
            pass

        class ndarray:
            device = Device()

            def __init__(self, shape, dtype, memptr):
                self.values = memory.at(memptr, shape, dtype)

            def __getattr__(self, name):
                if name not in ("shape", "strides", "dtype", "itemsize", "ndim", "size"):
                    raise AttributeError(name)
                return getattr(self.values, name)

            def __getitem__(self, index):
                return wrap(self.values[index])

            @property
            def data(self):
                return Pointer(self.values.ctypes.data)

            def swapaxes(self, *axes):
                return wrap(self.values.swapaxes(*axes))

            def reshape(self, *shape):
                return wrap(self.values.reshape(*shape, copy=False))

            def astype(self, dtype, copy):
                return self if dtype == self.dtype else device.put(device.get(self).astype(dtype))

            def item(self):
                return device.get(self).item()

            def tolist(self):
                return device.get(self).tolist()

        def wrap(values):
            array = object.__new__(ndarray)
            array.values = values
            return array

        def ascontiguousarray(array, dtype):
            if array.values.flags.c_contiguous:
                return array.astype(dtype, False)
            return self.put(self.get(array).astype(dtype))

        self.empty = lambda shape, dtype: wrap(memory.empty(shape, dtype))
        cupy = types.SimpleNamespace(
            ndarray=ndarray,
            empty=self.empty,
            ascontiguousarray=ascontiguousarray,
            broadcast_to=lambda array, shape: wrap(np.broadcast_to(array.values, shape)),
            cuda=types.SimpleNamespace(get_current_stream=lambda: Pointer(memory.stream)),
        )
        # `kuhn._cupy` keeps the CuPy that it first imports, which must be the real one if any.
        if importlib.util.find_spec("cupy") is not None:
            importlib.import_module("kuhn._cupy")
        patch.setitem(sys.modules, "cupy", cupy)
        patch.setattr(importlib.import_module("kuhn._cupy"), "cupy", cupy)

    def overwrite(self, array, values):
        self.memory.write(array.data.ptr, values)

    def get(self, array):
        return self.memory.read(array.data.ptr, array.shape, array.dtype, array.strides)


@contextlib.contextmanager
def on_standin(framework):
    runtime = pytest.importorskip("kuhn._standin", reason="built without -DKUHN_STANDIN=ON")
    memory = Memory(runtime)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "kuhn._cuda", runtime)
        _device.back_end.cache_clear()
        yield framework(memory, patch)
    _device.back_end.cache_clear()
    for address in memory.sizes:
        runtime.free(address)

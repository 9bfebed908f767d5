"""PyTorch and CuPy with their device memory on the stand-in CUDA runtime.

Arrays here point at the stand-in's memory, which aborts the process if the host touches it. They
lie on device 1 while device 0 is current, and their stream is not the default one.
"""

import contextlib
import ctypes
import functools
import importlib.util
import math
import sys
import types
import weakref
from typing import NamedTuple

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_map_only

from kuhn import _device
from kuhn._torch import ops

DEVICE = 1


class Work(NamedTuple):
    allocations: int
    launches: int
    pointer_queries: int


class Memory:
    def __init__(self, runtime):
        self.runtime = runtime
        self.stream = runtime.make_stream(DEVICE)
        self.sizes = {}

    def allocate(self, size):
        address = self.runtime.allocate(size, DEVICE, self.stream)
        self.sizes[address] = size
        return address

    def empty(self, shape, dtype):
        """A NumPy array that describes device memory. Only `read` may look into it."""
        return self.at(self.allocate(bytes_of(shape, dtype)), shape, dtype)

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


def bytes_of(shape, dtype):
    return max(math.prod(shape), 1) * np.dtype(dtype).itemsize


class StandIn:
    def __init__(self, memory):
        self.memory = memory
        # What the runtime does not see: blocks that a pool reuses, and the framework's own kernels.
        self.reused_blocks = 0
        self.own_launches = 0

    def work_of(self, call):
        """What `call` costs, the framework's own operations included."""

        def so_far():
            seen = self.memory.runtime.read_counters(self.memory.stream)
            return np.add(seen, (self.reused_blocks, self.own_launches, 0))

        before = so_far()
        with self.running_operations():
            call()
        return Work(*(so_far() - before).tolist())

    def running_operations(self):
        return contextlib.nullcontext()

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
        override("cpu", lambda tensor: torch.tensor(self.get(tensor)))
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
            self.own_launches += 1
            address = whole.data_ptr()
            for part in parts:
                memory.runtime.enqueue_copy(address, part.data_ptr(), part.nbytes, memory.stream)
                address += part.nbytes
            return whole

        patch.setattr(torch, "cat", cat)
        override("all", lambda _: torch.tensor(True))
        streams = {DEVICE: memory.stream}
        patch.setattr(torch._C, "_cuda_getCurrentRawStream", streams.get, raising=False)

    @contextlib.contextmanager
    def running_operations(self):
        """Lets any of PyTorch's operations take device tensors, and counts it as a launch."""
        with pytest.MonkeyPatch.context() as patch, OperationsOnHost(self):
            # Under a mode, kuhn would go through its ops, and not as a plain call does.
            patch.setattr(ops, "is_needed", lambda _: False)
            yield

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


class OperationsOnHost(TorchDispatchMode):
    # Views that their schemas do not declare.
    VIEWS = (torch.ops.aten._unsafe_view, torch.ops.aten.unsafe_split_with_sizes)

    def __init__(self, device):
        super().__init__()
        self.device = device

    def __torch_dispatch__(self, op, types, args=(), kwargs=None):
        if op.is_view or op.overloadpacket in self.VIEWS:
            return op(*args, **(kwargs or {}))
        assert not op._schema.is_mutable, f"{op} is not imitated"
        self.device.own_launches += 1
        args = tree_map_only(torch.Tensor, lambda each: torch.tensor(self.device.get(each)), args)
        return self.device.put(op(*args, **(kwargs or {})).numpy())


def numpy_type(dtype):
    return np.dtype(str(dtype).removeprefix("torch."))


class Block:
    """CuPy's `PooledMemory`. With its last reference it returns to the pool, capture or not."""

    def __init__(self, free_blocks, address, size):
        self.free_blocks, self.address, self.size = free_blocks, address, size

    def __del__(self):
        self.free_blocks.append((self.address, self.size))


class AsyncBlock(Block):
    """CuPy's `MemoryAsync`, from cudaMallocAsync."""


class Pointer:
    def __init__(self, mem, ptr):
        self.mem, self.ptr = mem, ptr

    def __add__(self, offset):
        return Pointer(self.mem, self.ptr + offset)


class CuPyDevice:
    """As a context manager it always ends by selecting a device, as CuPy's does."""

    id = DEVICE

    def __init__(self, runtime):
        self.runtime = runtime

    def __enter__(self):
        self.previous = self.runtime.get_device()
        self.runtime.set_device(DEVICE)

    def __exit__(self, *_):
        self.runtime.set_device(self.previous)


class CuPy(StandIn):
    """The part of CuPy that kuhn uses. Real CuPy cannot be pointed at the stand-in."""

    def __init__(self, memory, patch):
        super().__init__(memory)
        self.free_blocks = []
        self.async_blocks = weakref.WeakSet()
        self.allocator = self.malloc_from_pool
        framework = self

        class ndarray:
            device = CuPyDevice(memory.runtime)

            def __init__(self, shape, dtype, memptr):
                self.values, self.mem = memory.at(memptr.ptr, shape, dtype), memptr.mem

            def __getattr__(self, name):
                if name not in ("shape", "strides", "dtype", "itemsize", "ndim", "size"):
                    raise AttributeError(name)
                return getattr(self.values, name)

            def viewed_as(self, values):
                array = object.__new__(ndarray)
                array.values, array.mem = values, self.mem
                return array

            def __getitem__(self, index):
                if not isinstance(index, ndarray):
                    return self.viewed_as(self.values[index])
                framework.require_current_device()
                return framework.put(framework.get(self)[framework.get(index)])

            @property
            def data(self):
                return Pointer(self.mem, self.values.ctypes.data)

            def swapaxes(self, *axes):
                return self.viewed_as(self.values.swapaxes(*axes))

            def reshape(self, *shape):
                try:
                    return self.viewed_as(self.values.reshape(*shape, copy=False))
                except ValueError:
                    return framework.copy(self).reshape(*shape)

            def astype(self, dtype, order="K", copy=True):
                if dtype != self.dtype:
                    framework.own_launches += 1
                    return framework.put(framework.get(self).astype(dtype))
                is_in_order = order == "K" or self.values.flags.c_contiguous
                return self if is_in_order and not copy else framework.copy(self)

            def get(self):
                with self.device:
                    return framework.get(self)

            def item(self):
                return self.get().item()

            def tolist(self):
                return self.get().tolist()

        def empty(shape, dtype):
            self.require_current_device()
            return self.empty(shape, dtype)

        def get_current_stream():
            self.require_current_device()
            is_capturing = functools.partial(memory.runtime.is_capturing, memory.stream)
            return types.SimpleNamespace(ptr=memory.stream, is_capturing=is_capturing)

        cuda = types.SimpleNamespace(
            get_current_stream=get_current_stream,
            get_allocator=lambda: self.allocator,
            using_allocator=self.using_allocator,
            malloc_async=self.malloc_async,
            MemoryAsync=AsyncBlock,
        )
        self.cupy = types.SimpleNamespace(ndarray=ndarray, empty=empty, cuda=cuda)
        # `kuhn._cupy` keeps the CuPy that it first imports, which must be the real one if any.
        if importlib.util.find_spec("cupy") is not None:
            importlib.import_module("kuhn._cupy")
        patch.setitem(sys.modules, "cupy", self.cupy)
        patch.setattr(importlib.import_module("kuhn._cupy"), "cupy", self.cupy)

    def require_current_device(self):
        """CuPy's streams, pools and kernels are the current device's, not an array's."""
        assert self.memory.runtime.get_device() == DEVICE

    def malloc_from_pool(self, size):
        free = next((block for block in self.free_blocks if block[1] == size), None)
        if free is not None:
            self.free_blocks.remove(free)
            self.reused_blocks += 1
        address = self.memory.allocate(size) if free is None else free[0]
        return Pointer(Block(self.free_blocks, address, size), address)

    def malloc_async(self, size):
        block = AsyncBlock([], self.memory.allocate(size), size)
        self.async_blocks.add(block)
        return Pointer(block, block.address)

    @contextlib.contextmanager
    def using_allocator(self, allocator):
        previous, self.allocator = self.allocator, allocator
        try:
            yield
        finally:
            self.allocator = previous

    def empty(self, shape, dtype):
        return self.cupy.ndarray(shape, dtype, self.allocator(bytes_of(shape, dtype)))

    def copy(self, array):
        """A contiguous copy, made on the stream so that a graph can capture it."""
        self.own_launches += 1
        result = self.empty(array.shape, array.dtype)
        for place, index in enumerate(np.ndindex(array.shape)):
            target = result.data.ptr + place * array.itemsize
            source = array.data.ptr + int(np.dot(index, array.strides))
            self.memory.runtime.enqueue_copy(target, source, array.itemsize, self.memory.stream)
        return result

    def capture(self, call):
        result, launch = super().capture(call)
        # CUDA launches a graph again only if it has freed all that it allocated.
        launches_left = [1 if self.async_blocks else math.inf]

        def replay():
            assert launches_left[0] > 0, "cudaErrorInvalidValue"
            launches_left[0] -= 1
            launch()

        return result, replay

    def take_free_memory(self):
        return [self.put(np.zeros(size, np.uint8)) for _, size in list(self.free_blocks)]

    def used_bytes(self):
        return sum(self.memory.sizes.values()) - sum(size for _, size in self.free_blocks)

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

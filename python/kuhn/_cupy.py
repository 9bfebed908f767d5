"""CuPy arrays, on CuPy's current stream and from its memory pool."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from typing import Any

import cupy
import numpy as np

from kuhn import _device, _host, _inputs
from kuhn._settings import Settings, with_hint
from kuhn._solution import Outputs

_DTYPES = {
    code: np.dtype(name) for code, name in enumerate(_host.DTYPE_NAMES) if name != "bfloat16"
}
_CODES = {dtype: code for code, dtype in _DTYPES.items()}
_WIDE_INTEGERS = (np.int64, np.uint64)


def _describe(name: str, array: Any) -> _host.ForeignArray:
    if array.dtype not in _CODES:
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    shape = array.shape
    if len(shape) > 3:
        _device.require_size(shape)
        array = array.reshape(math.prod(shape[:-2]), *shape[-2:])
    strides = tuple([stride // array.itemsize for stride in array.strides])
    return _host.ForeignArray(array, array.data.ptr, _CODES[array.dtype], shape, strides)


def _in_common_type(matrices: Any) -> Any:
    if len({matrix.dtype for matrix in matrices}) == 1:
        return matrices
    dtypes = {matrix.dtype for matrix in matrices if matrix.size > 0} or {matrices[0].dtype}
    common = np.result_type(*dtypes)
    if common.kind == "f" and any(dtype in _WIDE_INTEGERS for dtype in dtypes):
        _inputs.refuse_unseen_integers()
    for matrix in matrices:
        _device.require_size(matrix.shape)
    return [matrix.astype(common, copy=False) for matrix in matrices]


def _describe_counts(name: str, counts: Any, costs: Any) -> Any:
    if not isinstance(counts, cupy.ndarray):
        return counts
    _device.require_alike(f"{name} and the costs", (counts, costs), cupy.ndarray)
    if counts.dtype.kind not in "iu":
        raise TypeError(f"{name} must hold integers")
    dtype = np.int32 if counts.dtype == np.int32 else np.int64
    counts = counts.astype(dtype, order="C", copy=False)
    return _describe(name, counts if costs.ndim > 2 else counts.reshape(-1))


def _describe_duals(costs: Any, duals: Any) -> _host.ForeignArray:
    _device.require_alike("warm_start and the costs", (duals, costs), cupy.ndarray)
    return _describe("warm_start", duals.astype(np.float64, order="C", copy=False))


def _allocate(shape: tuple[int, ...], code: int) -> tuple[Any, int]:
    array = cupy.empty(shape, _DTYPES[code])
    return array, array.data.ptr


def _view(memory: Any, code: int, shape: tuple[int, ...], _: object, offset: int) -> Any:
    dtype = _DTYPES[code]
    return cupy.ndarray(shape, dtype, memory.data + offset * dtype.itemsize)


def _device_of(array: Any) -> contextlib.AbstractContextManager[None]:
    """Unlike `with array.device`, this makes no context on GPU 0 in a thread that had none."""
    scope: contextlib.AbstractContextManager[None] = _device.back_end().DeviceScope(array.device.id)
    return scope


@contextlib.contextmanager
def _enqueuing(like: Any) -> Iterator[tuple[Any, ...]]:
    """Selects `like`'s device, and gives the back end's last argument."""
    with _device_of(like):
        _device.back_end().release_expired()
        stream = cupy.cuda.get_current_stream()
        with _owned_by_graph(stream) if stream.is_capturing() else contextlib.nullcontext():
            yield like.device.id, stream.ptr, _allocate, _device.MOST_PACKED_BYTES


def _owned_by_graph(stream: Any) -> Any:
    """A context whose allocations last as long as the graph that `stream` is capturing.

    CuPy gives a capture no pool of its own. It would hand a freed temporary to the next array, and
    every replay would then overwrite that array.
    """
    allocate = cupy.cuda.get_allocator()
    pointers: list[Any] = []
    _device.back_end().retain_in_graph(stream.ptr, pointers)

    def allocate_and_keep(size: int) -> Any:
        pointer = allocate(size)
        # A graph already owns what cudaMallocAsync gives it, and must free that to be replayed.
        if not isinstance(pointer.mem, cupy.cuda.MemoryAsync):
            pointers.append(pointer)
        return pointer

    return cupy.cuda.using_allocator(allocate_and_keep)


class _Outputs(_device.PackedOutputs):
    __slots__ = ()

    def device_scope(self) -> contextlib.AbstractContextManager[None]:
        return _device_of(self._memory)


def assign(
    cost: Any,
    row_counts: Any,
    col_counts: Any,
    layout: str,
    max_cols: int | None,
    settings: Settings,
) -> Outputs:
    first = cost if isinstance(cost, cupy.ndarray) else cost[0]
    with _enqueuing(first) as context:
        described: object
        if first is cost:
            described = _describe("cost", cost)
        else:
            _device.require_alike("the matrices in cost", cost, cupy.ndarray)
            described = [_describe("cost", matrix) for matrix in _in_common_type(cost)]
        rows = _describe_counts("row_counts", row_counts, first)
        cols = _describe_counts("col_counts", col_counts, first)
        settings = with_hint(settings, _describe_duals, first)
        memory, places = _device.back_end().assign(
            described, rows, cols, layout, max_cols, settings, context
        )
    return _Outputs(memory, places, _view)


def match_points(
    x: Any, y: Any, x_counts: Any, y_counts: Any, metric: str, settings: Settings
) -> Outputs:
    _device.require_alike("x and y", (x, y), cupy.ndarray)
    kinds = {x.dtype.kind, y.dtype.kind}
    if not kinds <= set("biuf"):
        raise TypeError(f"x and y must hold real numbers, not {x.dtype} and {y.dtype}")
    dtype = np.result_type(x.dtype, y.dtype, np.float32) if kinds == {"f"} else np.float64
    if x.dtype != dtype or y.dtype != dtype:
        _device.require_cloud_sizes(x, y)

    def describe(name: str, cloud: Any) -> _host.ForeignArray:
        would_round = cloud.dtype in _WIDE_INTEGERS
        return _describe(name, cloud if would_round else cloud.astype(dtype, copy=False))

    with _enqueuing(x) as context:
        memory, places = _device.back_end().match_points(
            describe("x", x),
            describe("y", y),
            _describe_counts("x_counts", x_counts, x),
            _describe_counts("y_counts", y_counts, y),
            metric,
            with_hint(settings, _describe_duals, x),
            context,
        )
    return _Outputs(memory, places, _view)


def linear_sum_assignment(cost_matrix: Any, maximize: bool) -> tuple[Any, Any]:
    with _device_of(cost_matrix):
        return _device.pairs_as_scipy(assign, cost_matrix, maximize)


def to_numpy(indices: Any) -> Any:
    with _device_of(indices):
        return indices.get()

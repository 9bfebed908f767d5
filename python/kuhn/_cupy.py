"""CuPy arrays, on CuPy's current stream and from its memory pool."""

from __future__ import annotations

import math
from typing import Any

import cupy
import numpy as np

from kuhn import _device, _host
from kuhn._solution import Outputs

_DTYPES = {
    code: np.dtype(name) for code, name in enumerate(_host.DTYPE_NAMES) if name != "bfloat16"
}
_CODES = {dtype: code for code, dtype in _DTYPES.items()}


def _describe(name: str, array: Any) -> _host.ForeignArray:
    if array.dtype not in _CODES:
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    shape = array.shape
    if len(shape) > 3:
        array = array.reshape(math.prod(shape[:-2]), *shape[-2:])
    strides = tuple([stride // array.itemsize for stride in array.strides])
    return _host.ForeignArray(array, array.data.ptr, _CODES[array.dtype], shape, strides)


def _describe_counts(name: str, counts: Any, costs: Any) -> Any:
    if not isinstance(counts, cupy.ndarray):
        return counts
    _device.require_alike(f"{name} and the costs", (counts, costs), cupy.ndarray)
    if counts.dtype.kind not in "iu":
        raise TypeError(f"{name} must hold integers")
    batch = costs.shape[:-2]
    if batch and counts.shape != (math.prod(batch),):
        _device.require_count_shape(name, counts.shape, batch)
        counts = cupy.broadcast_to(counts, batch)
    dtype = np.int32 if counts.dtype == np.int32 else np.int64
    return _describe(name, cupy.ascontiguousarray(counts, dtype).reshape(-1))


def _allocate(shape: tuple[int, ...], code: int) -> tuple[Any, int]:
    array = cupy.empty(shape, _DTYPES[code])
    return array, array.data.ptr


def _view(memory: Any, code: int, shape: tuple[int, ...], _: object, offset: int) -> Any:
    dtype = _DTYPES[code]
    return cupy.ndarray(shape, dtype, memory.data + offset * dtype.itemsize)


def _solve(source: str, *arguments: Any) -> Outputs:
    context = (cupy.cuda.get_current_stream().ptr, _allocate, False)
    memory, layout = getattr(_device.back_end(), source)(*arguments, context)
    return _device.PackedOutputs(memory, layout, _view)


def assign(
    cost: Any,
    row_counts: Any,
    col_counts: Any,
    layout: str,
    max_cols: int | None,
    settings: _host.Settings,
) -> Outputs:
    first = cost if isinstance(cost, cupy.ndarray) else cost[0]
    with first.device:
        described: object
        if first is cost:
            described = _describe("cost", cost)
        else:
            _device.require_alike("the matrices in cost", cost, cupy.ndarray)
            dtypes = {matrix.dtype for matrix in cost if matrix.size > 0} or {first.dtype}
            dtype = np.result_type(*dtypes)
            described = [_describe("cost", matrix.astype(dtype, copy=False)) for matrix in cost]
        rows = _describe_counts("row_counts", row_counts, first)
        cols = _describe_counts("col_counts", col_counts, first)
        return _solve("assign", described, rows, cols, layout, max_cols, settings)


def match_points(
    x: Any, y: Any, x_counts: Any, y_counts: Any, metric: str, settings: _host.Settings
) -> Outputs:
    _device.require_alike("x and y", (x, y), cupy.ndarray)
    kinds = {x.dtype.kind, y.dtype.kind}
    if not kinds <= set("biuf"):
        raise TypeError(f"x and y must hold real numbers, not {x.dtype} and {y.dtype}")
    dtype = np.result_type(x.dtype, y.dtype, np.float32) if kinds == {"f"} else np.float64
    with x.device:
        return _solve(
            "match_points",
            _describe("x", x.astype(dtype, copy=False)),
            _describe("y", y.astype(dtype, copy=False)),
            _describe_counts("x_counts", x_counts, x),
            _describe_counts("y_counts", y_counts, y),
            metric,
            settings,
        )


def linear_sum_assignment(cost_matrix: Any, maximize: bool) -> tuple[Any, Any]:
    return _device.pairs_as_scipy(assign, cost_matrix, maximize)

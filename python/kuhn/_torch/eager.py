"""Hands tensors to a back end as pointers, strides and a stream."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
import torch
from torch import Tensor

from kuhn import _device, _host
from kuhn._settings import Settings, with_hint
from kuhn._solution import OUTPUT_COUNT, Outputs

_DTYPES: list[torch.dtype] = [getattr(torch, name) for name in _host.DTYPE_NAMES]
_CODES = {dtype: code for code, dtype in enumerate(_DTYPES)}


def describe(name: str, tensor: Tensor) -> _host.ForeignArray:
    """`tensor` as `[batch..., rows, cols]`, copied only if it cannot be read in place."""
    code = _CODES.get(tensor.dtype)
    if code is None:
        if not tensor.is_floating_point():
            raise TypeError(f"{name} must hold real numbers, not {tensor.dtype}")
        _device.require_size(tensor.shape)
        return describe(name, tensor.float())  # An 8-bit float.
    if tensor.is_neg():
        _device.require_size(tensor.shape)
        tensor = tensor.resolve_neg()
    try:
        shape = tensor.shape
        if len(shape) > 3:
            _device.require_size(shape)
            tensor = tensor.flatten(0, -3)
        return _host.ForeignArray(tensor, tensor.data_ptr(), code, shape, tensor.stride())
    except RuntimeError as error:
        if tensor.layout is torch.strided and not tensor.is_nested:
            raise
        raise TypeError(f"{name} must be a dense tensor") from error


def require_counts(name: str, counts: Tensor, costs: Tensor) -> None:
    """Raise unless `counts` are integers that lie beside `costs` or on the CPU."""
    if counts.device != costs.device and not counts.is_cpu:
        raise ValueError(f"{name} is on {counts.device}, but the costs are on {costs.device}")
    if counts.is_floating_point() or counts.is_complex():
        raise TypeError(f"{name} must hold integers")


def describe_counts(name: str, counts: Any, costs: Tensor) -> Any:
    if not isinstance(counts, Tensor):
        return counts
    require_counts(name, counts, costs)
    if costs.ndim <= 2 and counts.ndim != 1:
        counts = counts.reshape(-1)
    if counts.device != costs.device:
        return counts.tolist()
    if counts.dtype not in (torch.int32, torch.int64):
        counts = counts.long()
    return describe(name, counts.contiguous())


def hint_beside(costs: Tensor, duals: Any) -> Tensor:
    """One array of a warm start, as a tensor. Raises unless it is on the costs' device."""
    if costs.is_cpu and isinstance(duals, (np.ndarray, list, tuple)):
        duals = torch.from_numpy(np.array(duals, np.float64))
    _device.require_alike("warm_start and the costs", (duals, costs), Tensor)
    tensor: Tensor = duals
    return tensor.detach()


def _describe_duals(costs: Tensor, duals: Any) -> _host.ForeignArray:
    return describe("warm_start", hint_beside(costs, duals).double().contiguous())


def solve(source: str, like: Tensor, arguments: tuple[Any, ...], separately: bool) -> Outputs:
    """Call the binding's function `source` on the back end of `like`'s device.

    With `separately`, the result is a tuple of tensors that share no memory, as an op's must be.
    """
    if like.is_cpu:
        outputs = _HostOutputs(getattr(_host, source)(*arguments, None))
        return tuple([outputs[index] for index in range(OUTPUT_COUNT)]) if separately else outputs
    result = enqueue(source, like, arguments, None if separately else _device.MOST_PACKED_BYTES)
    return result if separately else _device.PackedOutputs(result[0], result[1], _view)


def enqueue(
    source: str, like: Tensor, arguments: tuple[Any, ...], most_packed_bytes: int | None
) -> Any:
    """Call `source` of the CUDA back end, with the current stream of `like`'s device."""
    if not like.is_cuda:
        raise ValueError(f"kuhn runs on CPUs and CUDA, not on {like.device}: move the tensor first")
    function, device = getattr(_device.back_end(), source), like.get_device()
    # torch.cuda.current_stream builds an object, which takes as long as a launch.
    stream = torch._C._cuda_getCurrentRawStream(device)
    allocate = functools.partial(_allocate, like)
    return function(*arguments, (device, stream, allocate, most_packed_bytes))


def assign(
    cost: Tensor | list[Tensor],
    row_counts: Any,
    col_counts: Any,
    layout: str,
    max_cols: int | None,
    settings: Settings,
    separately: bool = False,
) -> Outputs:
    described: object
    if isinstance(cost, list):
        like, described = cost[0], [describe("cost", matrix) for matrix in cost]
    else:
        like, described = cost, describe("cost", cost)
    if row_counts is not None:
        row_counts = describe_counts("row_counts", row_counts, like)
    if col_counts is not None:
        col_counts = describe_counts("col_counts", col_counts, like)
    settings = with_hint(settings, _describe_duals, like)
    arguments = (described, row_counts, col_counts, layout, max_cols, settings)
    return solve("assign", like, arguments, separately)


def match_points(
    x: Tensor,
    y: Tensor,
    x_counts: Any,
    y_counts: Any,
    metric: str,
    settings: Settings,
    separately: bool = False,
) -> Outputs:
    clouds = describe("x", x), describe("y", y)
    counts = describe_counts("x_counts", x_counts, x), describe_counts("y_counts", y_counts, y)
    settings = with_hint(settings, _describe_duals, x)
    return solve("match_points", x, (*clouds, *counts, metric, settings), separately)


def linear_sum_assignment(
    cost_matrix: Tensor, maximize: bool, separately: bool = False
) -> tuple[Tensor, Tensor]:
    if cost_matrix.is_cpu:
        rows, cols = _host.linear_sum_assignment(describe("cost_matrix", cost_matrix), maximize)
        return torch.from_numpy(rows), torch.from_numpy(cols)
    on_device = functools.partial(assign, separately=separately)
    return _device.pairs_as_scipy(on_device, cost_matrix, maximize)


class _HostOutputs:
    __slots__ = ("_outputs",)

    def __init__(self, outputs: _host.Outputs) -> None:
        self._outputs = outputs

    def __getitem__(self, index: int) -> Tensor:
        return torch.from_numpy(self._outputs.array(index))


def _allocate(like: Tensor, shape: tuple[int, ...], code: int) -> tuple[Tensor, int]:
    tensor = like.new_empty(shape, dtype=_DTYPES[code])
    return tensor, tensor.data_ptr()


def _view(
    memory: Tensor, code: int, shape: tuple[int, ...], strides: tuple[int, ...], offset: int
) -> Tensor:
    dtype = _DTYPES[code]
    typed = memory if dtype is torch.int64 else memory.view(dtype)
    return typed.as_strided(shape, strides, offset)

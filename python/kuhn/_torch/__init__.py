"""The public functions, for tensors.

A plain tensor goes straight to the back end (`eager`). One that PyTorch is tracing or transforming
goes through a registered op (`ops`). Neither records a gradient: `gradient` adds that afterwards.
"""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

from kuhn import _device, _inputs
from kuhn._settings import Settings, changed
from kuhn._solution import Outputs
from kuhn._torch import eager, gradient, ops

_WIDE_INTEGERS = (torch.int64, torch.uint64)


def linear_sum_assignment(cost_matrix: Tensor, maximize: bool) -> tuple[Tensor, Tensor]:
    if ops.is_needed((cost_matrix,)):
        return ops.linear_sum_assignment(cost_matrix, maximize)
    return eager.linear_sum_assignment(cost_matrix, maximize)


def to_numpy(indices: Tensor) -> Any:
    return indices.cpu().numpy()


def assign(
    cost: Any,
    row_counts: Any,
    col_counts: Any,
    layout: str,
    max_cols: int | None,
    settings: Settings,
) -> Outputs:
    if isinstance(cost, Tensor):
        tensors = [cost]
    else:
        _device.require_alike("the matrices in cost", cost, Tensor)
        cost = tensors = _in_common_type(cost)
    solve = ops.assign if ops.is_needed(tensors) else eager.assign
    if not gradient.is_wanted(tensors):
        return solve(cost, row_counts, col_counts, layout, max_cols, settings)

    # Only the solver knows where a block's columns start without a copy from the host.
    is_offset = settings.offset_pair_cols
    settings = changed(settings, offset_pair_cols=is_offset or layout != "padded")
    outputs = solve(cost, row_counts, col_counts, layout, max_cols, settings)
    return gradient.of_costs(outputs, cost, layout, is_offset)


def match_points(
    x: Tensor, y: Tensor, x_counts: Any, y_counts: Any, metric: str, settings: Settings
) -> Outputs:
    _device.require_alike("x and y", (x, y), Tensor)
    if x.is_complex() or y.is_complex():
        raise TypeError(f"x and y must hold real numbers, not {x.dtype} and {y.dtype}")
    is_narrow = all(cloud.is_floating_point() and cloud.dtype != torch.float64 for cloud in (x, y))
    dtype = torch.float32 if is_narrow else torch.float64
    is_traced = ops.is_needed((x, y))
    if x.dtype != dtype or y.dtype != dtype:
        if not is_traced:
            _device.require_cloud_sizes(x, y)
        # 64-bit integers would be rounded.
        x, y = (cloud if cloud.dtype in _WIDE_INTEGERS else cloud.to(dtype) for cloud in (x, y))
    solve = ops.match_points if is_traced else eager.match_points
    outputs = solve(x, y, x_counts, y_counts, metric, settings)
    floating = [cloud for cloud in (x, y) if cloud.is_floating_point()]
    if floating and gradient.is_wanted(floating):
        return gradient.of_points(outputs, x.to(dtype), y.to(dtype), metric)
    return outputs


def _in_common_type(matrices: list[Tensor]) -> list[Tensor]:
    if len({matrix.dtype for matrix in matrices}) == 1:
        return list(matrices)
    # An empty matrix is often made with the default type, which must not widen the others.
    filled = [matrix for matrix in matrices if matrix.numel() > 0] or matrices[:1]
    integers = [each for each in filled if not (each.is_floating_point() or each.is_complex())]
    # PyTorch's own promotion would round integers to the floats' type, however narrow.
    common = torch.float64 if 0 < len(integers) < len(filled) else filled[0].dtype
    for matrix in filled:
        common = torch.promote_types(common, matrix.dtype)
    is_traced = ops.is_needed(matrices)
    for matrix in [] if is_traced else filled:
        _device.require_size(matrix.shape)
    for matrix in integers:
        if common.is_floating_point and matrix.dtype in _WIDE_INTEGERS:
            if is_traced or not matrix.is_cpu:
                _inputs.refuse_unseen_integers()
            _inputs.require_all_exact(_inputs.MIXED_LIST, matrix.numpy())
    return [matrix.to(common) for matrix in matrices]

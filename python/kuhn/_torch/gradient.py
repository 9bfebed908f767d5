"""Makes `total` differentiable.

The optimum's gradient is that of the matched costs' sum, with the matching held fixed. Writing the
sum in PyTorch's own ops serves autograd, torch.func and torch.compile alike.
"""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from kuhn._solution import (
    COL_OF_ROW,
    OUTPUT_COUNT,
    PAIR_COL,
    PAIR_PROBLEM,
    PAIR_ROW,
    PAIR_VALID,
    TOTAL,
    Outputs,
)


def is_wanted(inputs: Sequence[Tensor]) -> bool:
    # Under vmap and jvp, `requires_grad` is false even if a derivative is being taken.
    if torch._C._are_functorch_transforms_active():
        return inputs[0].is_floating_point()
    for tensor in inputs:
        if tensor.requires_grad:
            return torch.is_grad_enabled()
    return False


def of_costs(
    outputs: Outputs, cost: Tensor | list[Tensor], layout: str, keeps_offset: bool
) -> list[Tensor]:
    """In the block layouts, `outputs` has offset columns, and the result only if `keeps_offset`."""
    result = [outputs[index] for index in range(OUTPUT_COUNT)]
    problem, row, own_col = result[PAIR_PROBLEM], result[PAIR_ROW], _own_cols(result)
    if isinstance(cost, list):
        slots = [torch.sym_min(*matrix.shape) for matrix in cost]
        parts = zip(cost, row.split(slots), own_col.split(slots), strict=True)
        matched = torch.cat([matrix[rows, cols] for matrix, rows, cols in parts])
    elif cost.numel() == 0:
        matched = cost.sum().expand_as(row)
    elif layout == "padded":
        matched = _as_batch(cost)[problem, row, own_col]
    elif layout == "diagonal_blocks":
        matched = cost[problem, row, result[PAIR_COL]]
    else:
        matched = cost[row, result[PAIR_COL]]
    if not keeps_offset:
        result[PAIR_COL] = own_col
    return _tie_total_to(matched, result)


def of_points(outputs: Outputs, x: Tensor, y: Tensor, metric: str) -> list[Tensor]:
    result = [outputs[index] for index in range(OUTPUT_COUNT)]
    problem = result[PAIR_PROBLEM]
    steps = _as_batch(x)[problem, result[PAIR_ROW]] - _as_batch(y)[problem, result[PAIR_COL]]
    # A spare slot may have picked NaN padding, which would reach the gradient through the norm.
    steps = steps.where(result[PAIR_VALID].unsqueeze(-1), 0)
    matched = steps.norm(dim=-1) if metric == "euclidean" else steps.square().sum(-1)
    return _tie_total_to(matched, result)


def _as_batch(matrices: Tensor) -> Tensor:
    return matrices.unsqueeze(0).flatten(0, -3)


def _own_cols(result: list[Tensor]) -> Tensor:
    col_of_row = result[COL_OF_ROW].unsqueeze(0).flatten(0, -2)
    return col_of_row[result[PAIR_PROBLEM], result[PAIR_ROW]].where(result[PAIR_VALID], 0)


def _tie_total_to(matched: Tensor, result: list[Tensor]) -> list[Tensor]:
    """Add zeros that have `matched`'s gradient, so that the total keeps the solver's value."""
    total = result[TOTAL]
    zeros = (matched - matched.detach()).where(result[PAIR_VALID], 0).to(total.dtype)
    result[TOTAL] = total.reshape(-1).scatter_add(0, result[PAIR_PROBLEM], zeros).view_as(total)
    return result

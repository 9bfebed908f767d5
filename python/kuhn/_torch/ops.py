"""The registered ops, `torch.ops.kuhn.*`, and the calls that put arguments into their form."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from kuhn import _device, _host, _inputs
from kuhn._settings import Settings, with_hint
from kuhn._solution import OUTPUT_COUNT, Outputs
from kuhn._torch import batching, eager

_library = torch.library.Library("kuhn", "FRAGMENT")
# TorchScript is being removed from PyTorch.
_is_jit_tracing = getattr(torch._C, "_is_tracing", lambda: False)

# How a solve's schema ends. There are no unions, so counts come either as tensors beside the costs
# or as lists. The settings follow, in the order of `Settings`. What was added after release
# 0.1.0 has a default, so that programs exported then still run.
SOLVE_SCHEMA = (
    "Tensor? row_counts, Tensor? col_counts, SymInt[]? row_list, SymInt[]? col_list, "
    "bool maximize, float? cost_limit, bool partial, bool nan_is_forbidden, "
    "bool offset_pair_cols, str method, int threads, bool progress, "
    "Tensor? row_duals=None, Tensor? col_duals=None) "
    f"-> ({', '.join(['Tensor'] * OUTPUT_COUNT)})"
)


def is_needed(tensors: Sequence[Tensor]) -> bool:
    """Whether something is tracing, transforming or wrapping `tensors`, and must see an op."""
    if torch.compiler.is_compiling():
        return True
    for tensor in tensors:
        if type(tensor) is not Tensor:
            return True
    return (
        tensors[0].is_meta
        or torch._C._are_functorch_transforms_active()
        or torch._C._len_torch_dispatch_stack() > 0
        or _is_jit_tracing()
    )


def register(
    name: str,
    schema: str,
    run: Callable[..., Any],
    fake: Callable[..., Any],
    mapped: Callable[..., Any],
    tags: Sequence[torch.Tag] = (),
) -> None:
    """Define `torch.ops.kuhn.<name>`. Its outputs have no gradient."""
    _library.define(name + schema, tags=(torch.Tag.pt2_compliant_tag, *tags))
    _library.impl(name, run, "CompositeExplicitAutograd")
    _library.impl(name, torch.library.fallthrough_kernel, "Autograd")
    torch.library.register_fake(f"kuhn::{name}", fake, lib=_library)
    torch.library.register_vmap(f"kuhn::{name}", mapped, lib=_library)


def split_counts(names: Sequence[str], counts: Sequence[Any], costs: Tensor) -> list[Any]:
    """Two counts arguments as the four of `SOLVE_SCHEMA`, each with an entry for every problem."""
    tensors, lists = [], []
    for name, sizes in zip(names, counts, strict=True):
        if isinstance(sizes, Tensor):
            sizes = _flat_tensor(name, sizes, costs)
        is_beside = isinstance(sizes, Tensor) and sizes.device == costs.device
        tensors.append(sizes if is_beside else None)
        lists.append(None if is_beside or sizes is None else _flat_list(name, sizes, costs))
    return tensors + lists


def join_counts(counts: Sequence[Any]) -> list[Any]:
    return [counts[side + 2] if counts[side] is None else counts[side] for side in (0, 1)]


def _flat_tensor(name: str, counts: Tensor, costs: Tensor) -> Tensor:
    eager.require_counts(name, counts, costs)
    batch = tuple(costs.shape[:-2])
    if batch and (counts.ndim != 1 or counts.shape[0] != math.prod(batch)):
        _device.require_count_shape(name, tuple(counts.shape), batch)
        counts = counts.expand(batch)
    return counts if counts.ndim == 1 else counts.reshape(-1)


def _flat_list(name: str, sizes: Any, costs: Tensor) -> list[int]:
    if isinstance(sizes, (Tensor, np.ndarray, np.integer)):
        sizes = sizes.tolist()
    flat, shape = [sizes], []
    while flat and isinstance(flat[0], (list, tuple, range)):
        shape.append(len(flat[0]))
        flat = [size for part in flat for size in part]
    batch = tuple(costs.shape[:-2])
    if not batch or shape == [math.prod(batch)]:
        return flat
    _device.require_count_shape(name, tuple(shape), batch)
    return flat * int(math.prod(batch[: len(batch) - len(shape)]))


def _slots(problems: int, rows: int, cols: int, counts: Sequence[Any]) -> int:
    is_padded = counts[0] is not None or counts[1] is not None
    return batching.count_slots(problems, rows, cols, *([None, None] if is_padded else counts[2:]))


def _as_arguments(settings: Settings, costs: Tensor) -> Settings:
    """`settings` as an op takes them. Its schema turns an integer limit into a float unasked."""
    limit = settings.cost_limit
    if isinstance(limit, (int, np.integer)) and abs(limit) > _inputs.FIRST_GAP:
        _inputs.require_exact("cost_limit", limit)
    return with_hint(settings, eager.hint_beside, costs)


def assign(
    cost: Tensor | list[Tensor],
    row_counts: Any,
    col_counts: Any,
    layout: str,
    max_cols: int | None,
    settings: Settings,
) -> Outputs:
    costs = [matrix.detach() for matrix in (cost if isinstance(cost, list) else [cost])]
    counts = split_counts(("row_counts", "col_counts"), (row_counts, col_counts), costs[0])
    settings = _as_arguments(settings, costs[0])
    outputs: Outputs = torch.ops.kuhn.assign.default(
        costs, isinstance(cost, list), layout, max_cols, *counts, *settings
    )
    return outputs


def _run_assign(
    costs: list[Tensor], is_list: bool, layout: str, max_cols: int | None, *rest: Any
) -> Outputs:
    # An exported program calls the op directly, with whatever tensors it is given.
    _device.require_alike("the matrices in cost", costs, Tensor)
    row_counts, col_counts = join_counts(rest)
    cost = costs if is_list else costs[0]
    return eager.assign(cost, row_counts, col_counts, layout, max_cols, Settings(*rest[4:]), True)


def _fake_assign(
    costs: list[Tensor], is_list: bool, layout: str, max_cols: int | None, *rest: Any
) -> Outputs:
    like, counts = costs[0], rest[:4]
    if like.ndim < 2:
        raise ValueError(f"cost must have at least 2 dimensions, but has {like.ndim}")
    *batch, rows, cols = like.shape
    if is_list:
        counts = (None, None, *zip(*[matrix.shape for matrix in costs], strict=True))
        batch, rows, cols = [len(costs)], batching.largest(counts[2]), batching.largest(counts[3])
    elif layout != "padded":
        col_counts = join_counts(counts)[1]
        if col_counts is None:
            raise ValueError(f"layout={layout!r} needs col_counts")
        is_tensor = isinstance(col_counts, Tensor)
        batch = [col_counts.shape[0] if is_tensor else len(col_counts)]
        if max_cols is not None:
            cols = max_cols
        elif not is_tensor:
            cols = batching.largest(col_counts)
    slots = _slots(math.prod(batch), rows, cols, counts)
    return batching.empty_outputs(like, batch, rows, cols, slots)


def _map_settings(size: int, dims: Sequence[Any], settings: Sequence[Any]) -> list[Any]:
    """`settings` for all `size` mapped calls at once. `dims` ends with theirs."""
    return [
        batching.mapped_first(value, dim, size) if isinstance(value, Tensor) else value
        for value, dim in zip(settings, dims[-len(settings) :], strict=True)
    ]


def _map_assign(info: Any, dims: Sequence[Any], *arguments: Any) -> Any:
    costs, is_list, layout, max_cols, *rest = arguments
    op, size, settings = torch.ops.kuhn.assign.default, info.batch_size, rest[4:]
    if is_list or layout != "padded" or Settings(*settings).offset_pair_cols:
        return batching.map_in_turn(op, size, dims, arguments)
    cost = batching.mapped_first(costs[0], dims[0][0], size)
    counts = batching.merge_counts(size, dims[4:], rest[:4])
    settings = _map_settings(size, dims, settings)
    return batching.split_mapped(op([cost], False, layout, max_cols, *counts, *settings), size)


def match_points(
    x: Tensor, y: Tensor, x_counts: Any, y_counts: Any, metric: str, settings: Settings
) -> Outputs:
    counts = split_counts(("x_counts", "y_counts"), (x_counts, y_counts), x)
    settings = _as_arguments(settings, x)
    outputs: Outputs = torch.ops.kuhn.match_points.default(
        x.detach(), y.detach(), metric, *counts, *settings
    )
    return outputs


def _run_match_points(x: Tensor, y: Tensor, metric: str, *rest: Any) -> Outputs:
    _device.require_alike("x and y", (x, y), Tensor)
    x_counts, y_counts = join_counts(rest)
    return eager.match_points(x, y, x_counts, y_counts, metric, Settings(*rest[4:]), True)


def _fake_match_points(x: Tensor, y: Tensor, _metric: str, *rest: Any) -> Outputs:
    if min(x.ndim, y.ndim) < 2:
        raise ValueError("x and y must have at least 2 dimensions")
    batch, rows, cols = x.shape[:-2], x.shape[-2], y.shape[-2]
    slots = _slots(math.prod(batch), rows, cols, rest[:4])
    distances = x.new_empty(0, dtype=torch.float64)  # Floating, even between integers.
    return batching.empty_outputs(distances, batch, rows, cols, slots)


def _map_match_points(
    info: Any, dims: Sequence[Any], x: Tensor, y: Tensor, metric: str, *rest: Any
) -> Any:
    size = info.batch_size
    clouds = batching.mapped_first(x, dims[0], size), batching.mapped_first(y, dims[1], size)
    counts = batching.merge_counts(size, dims[3:], rest[:4])
    settings = _map_settings(size, dims, rest[4:])
    outputs = torch.ops.kuhn.match_points.default(*clouds, metric, *counts, *settings)
    return batching.split_mapped(outputs, size)


def linear_sum_assignment(cost_matrix: Tensor, maximize: bool) -> tuple[Tensor, Tensor]:
    rows, cols = torch.ops.kuhn.linear_sum_assignment.default(cost_matrix.detach(), bool(maximize))
    return rows, cols


def _fake_pairs(cost_matrix: Tensor, _maximize: bool) -> tuple[Tensor, Tensor]:
    _host.require_matrix_as_scipy(cost_matrix.ndim)
    slots = batching.count_slots(1, cost_matrix.shape[0], cost_matrix.shape[1], None, None)
    rows = cost_matrix.new_empty(slots, dtype=torch.int64)
    return rows, torch.empty_like(rows)


def _map_pairs(info: Any, dims: Sequence[Any], *arguments: Any) -> Any:
    op = torch.ops.kuhn.linear_sum_assignment.default
    return batching.map_in_turn(op, info.batch_size, dims, arguments)


register(
    "assign",
    f"(Tensor[] costs, bool is_list, str layout, SymInt? max_cols, {SOLVE_SCHEMA}",
    _run_assign,
    _fake_assign,
    _map_assign,
)
register(
    "match_points",
    f"(Tensor x, Tensor y, str metric, {SOLVE_SCHEMA}",
    _run_match_points,
    _fake_match_points,
    _map_match_points,
)
register(
    "linear_sum_assignment",
    "(Tensor cost_matrix, bool maximize) -> (Tensor, Tensor)",
    functools.partial(eager.linear_sum_assignment, separately=True),
    _fake_pairs,
    _map_pairs,
    # It waits for the status. Older versions of PyTorch lack the tag.
    [torch.Tag.cudagraph_unsafe] if hasattr(torch.Tag, "cudagraph_unsafe") else [],
)

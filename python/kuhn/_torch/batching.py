"""What an op that returns a solve's outputs needs for fake tensors and for vmap."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from kuhn import _host
from kuhn._solution import OUTPUT_COUNT, PAIR_PROBLEM, TOTAL

Sizes = Sequence[int] | None

# Unlike min and max, these do not make the compiled code depend on which size is the larger.
_sym_min: Callable[[int, int], Any] = torch.sym_min
_greater: Callable[[int, int], Any] = torch.sym_max


def lesser(a: int, b: int) -> Any:
    """`sym_min` takes a microsecond, which plain integers need not pay."""
    return min(a, b) if type(a) is int and type(b) is int else _sym_min(a, b)


def count_slots(problems: int, rows: int, cols: int, own_rows: Sizes, own_cols: Sizes) -> int:
    if own_rows is None and own_cols is None:
        slots: int = problems * lesser(rows, cols)
        return slots
    own_rows = [rows] * len(own_cols or ()) if own_rows is None else own_rows
    own_cols = [cols] * len(own_rows) if own_cols is None else own_cols
    return sum(map(lesser, own_rows, own_cols))


def largest(sizes: Sequence[int]) -> int:
    result = 0
    for size in sizes:
        result = _greater(result, size)
    return result


def empty_outputs(
    like: Tensor, batch: Sequence[int], rows: int, cols: int, slots: int
) -> tuple[Tensor, ...]:
    shapes = {"row": (*batch, rows), "col": (*batch, cols), "slot": (slots,), "problem": batch}
    is_floating = like.is_floating_point()
    return tuple(
        like.new_empty(shapes[unit], dtype=getattr(torch, dtype if is_floating else for_integers))
        for _, unit, dtype, for_integers in _host.OUTPUT_SCHEMA
    )


def mapped_first(tensor: Tensor, dim: int | None, size: int) -> Tensor:
    return tensor.expand(size, *tensor.shape) if dim is None else tensor.movedim(dim, 0)


def merge_counts(size: int, dims: Sequence[Any], counts: Sequence[Any]) -> list[Any]:
    """An op's two count tensors and two count lists, for all `size` mapped calls at once."""
    tensors = [
        None if tensor is None else mapped_first(tensor, dim, size).reshape(-1)
        for tensor, dim in zip(counts[:2], dims, strict=False)
    ]
    return tensors + [None if sizes is None else list(sizes) * size for sizes in counts[2:]]


def split_mapped(outputs: Sequence[Tensor], size: int) -> tuple[tuple[Tensor, ...], Any]:
    """The outputs of one call on a batch whose first dimension is the mapped one."""
    result = list(outputs)
    for index, (_, unit, *_) in enumerate(_host.OUTPUT_SCHEMA):
        if unit == "slot":
            result[index] = result[index].view(size, result[index].shape[0] // max(size, 1))
    result[PAIR_PROBLEM] = result[PAIR_PROBLEM] % math.prod(result[TOTAL].shape[1:])
    return tuple(result), (0,) * OUTPUT_COUNT


def map_in_turn(
    op: Callable[..., Any], size: int, dims: Sequence[Any], arguments: Sequence[Any]
) -> tuple[tuple[Tensor, ...], Any]:
    """One call for each mapped index, for layouts that cannot be merged."""

    def pick(value: Any, dim: Any, index: int) -> Any:
        if isinstance(dim, list):
            return [pick(*entry, index) for entry in zip(value, dim, strict=True)]
        return value if dim is None else value.select(dim, index)

    calls = [
        op(*[pick(value, dim, index) for value, dim in zip(arguments, dims, strict=True)])
        for index in range(size)
    ]
    stacked = tuple(torch.stack(output) for output in zip(*calls, strict=True))
    return stacked, (0,) * len(stacked)

"""The detection solve, straight to a back end or as `torch.ops.kuhn.match_detections`."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from kuhn import _device, _host
from kuhn._settings import Settings
from kuhn._torch import batching, eager, ops

# `[layer, image, query, target]` by slot; valid; status; has_bad_query
Results = tuple[Tensor, Tensor, Tensor, Tensor]
# layers, images, groups
Shape = tuple[int, int, int]

_MOST_SEPARATE_LAYERS = 24
_READ_IN_PLACE = (torch.float32, torch.float16, torch.bfloat16)
# Matches last for one training step, so they can afford to hold more than a `Solution` does.
_MOST_PACKED_BYTES = 64 << 20


def match(
    logits: Sequence[Tensor],
    boxes: Sequence[Tensor],
    labels: Tensor,
    wanted: Tensor,
    counts: Tensor | None,
    *rest: Any,
    separately: bool,
) -> Results:
    """`rest` is as in the op's schema. On CUDA the results share one allocation with the
    workspace, unless they are wanted `separately` or an op is needed, whose outputs may not."""
    if not ops.is_needed(_on_one_device(logits, boxes, labels, wanted, counts)):
        return _run(logits, boxes, labels, wanted, counts, *rest, separately=separately)
    logits, boxes = [each.detach() for each in logits], [each.detach() for each in boxes]
    results: Results = torch.ops.kuhn.match_detections.default(
        logits, boxes, labels, wanted.detach(), counts, *rest
    )
    return results


def _on_one_device(
    logits: Sequence[Tensor],
    boxes: Sequence[Tensor],
    labels: Tensor,
    wanted: Tensor,
    counts: Tensor | None,
) -> tuple[Tensor, ...]:
    tensors = (*logits, *boxes, labels, wanted, *(() if counts is None else (counts,)))
    _device.require_alike("the logits, boxes and targets", tensors, Tensor)
    return tensors


def _run_op(*arguments: Any) -> Results:
    _on_one_device(*arguments[:5])
    return _run(*arguments, separately=True)


def _run(
    logits: Sequence[Tensor],
    boxes: Sequence[Tensor],
    labels: Tensor,
    wanted: Tensor,
    counts: Tensor | None,
    count_list: Sequence[int] | None,
    *rest: Any,
    separately: bool,
) -> Results:
    *cost, is_offset, threads = rest
    problems = _problem_shape(logits, boxes, labels, wanted, counts, count_list, groups=cost[6])
    is_packed = labels.is_cuda and not separately
    if labels.dtype is not torch.int64:
        labels = labels.long()
    if counts is not None and counts.dtype not in (torch.int32, torch.int64):
        counts = counts.long()
    arguments: tuple[Any, Any, Any, Any, Any, Any] = (
        _describe_layers("logits", logits),
        _describe_layers("boxes", boxes),
        (
            eager.describe("labels", labels.contiguous()),
            _describe_floats("the target boxes", wanted),
            count_list if counts is None else eager.describe("counts", counts.contiguous()),
        ),
        tuple(cost),
        functools.partial(_allocate_packed if is_packed else _allocate_each, labels, problems),
        Settings(offset_pair_cols=is_offset, threads=threads or torch.get_num_threads()),
    )
    results: Results
    if labels.is_cpu:
        results = _host.match_detections(*arguments, None)
    elif is_packed:
        results = _unpack(*eager.enqueue("match_detections", labels, arguments, _MOST_PACKED_BYTES))
    else:
        results = eager.enqueue("match_detections", labels, arguments, None)
    return results


def _empty_results(like: Tensor, problems: Shape, slots: int) -> Results:
    return (
        like.new_empty((4, slots), dtype=torch.int64),
        like.new_empty((slots,), dtype=torch.bool),
        like.new_empty(problems, dtype=torch.int32),
        like.new_empty(problems, dtype=torch.bool),
    )


def _rows_at(start: int, slots: int) -> list[int]:
    return [start + 8 * slots * row for row in range(4)]


def _allocate_each(like: Tensor, problems: Shape, slots: int, _workspace_bytes: int) -> Any:
    results = indices, *others = _empty_results(like, problems, slots)
    return results, (*_rows_at(indices.data_ptr(), slots), *map(Tensor.data_ptr, others)), 0


def _allocate_packed(like: Tensor, problems: Shape, slots: int, workspace_bytes: int) -> Any:
    # In bytes. The widest types come first, which aligns every part.
    count = math.prod(problems)
    sizes = [4 * 8 * slots, 4 * count, slots, count, workspace_bytes]
    memory = like.new_empty((sum(sizes),), dtype=torch.bool)
    indices, status, valid, has_bad, workspace = itertools.accumulate(
        sizes[:-1], initial=memory.data_ptr()
    )
    addresses = (*_rows_at(indices, slots), valid, status, has_bad)
    return (memory, sizes, problems), addresses, workspace


def _unpack(memory: Tensor, sizes: list[int], problems: Shape) -> Results:
    # Unlike `split`, this gives each part its own version counter, so that changing one in place
    # does not break `backward()` through another.
    indices, status, valid, has_bad, _ = memory.unsafe_split_with_sizes(sizes)
    return (
        indices.view(torch.int64).view(4, valid.shape[0]),
        valid,
        status.view(torch.int32).view(problems),
        has_bad.view(problems),
    )


def _describe_floats(name: str, tensor: Tensor) -> _host.ForeignArray:
    if tensor.dtype not in _READ_IN_PLACE:
        if tensor.is_complex():
            raise TypeError(f"{name} must hold real numbers, not {tensor.dtype}")
        tensor = tensor.float()
    return eager.describe(name, tensor)


def _describe_layers(name: str, layers: Sequence[Tensor]) -> list[_host.ForeignArray]:
    if len(layers) > _MOST_SEPARATE_LAYERS:
        layers = [torch.stack(list(layers))]
    elif len(layers) > 1 and len({(layer.dtype, layer.stride()) for layer in layers}) > 1:
        layers = torch.stack(list(layers)).unbind()
    return [_describe_floats(name, layer) for layer in layers]


def _problem_shape(
    logits: Sequence[Tensor],
    boxes: Sequence[Tensor],
    labels: Tensor,
    wanted: Tensor,
    counts: Tensor | None,
    count_list: Sequence[int] | None,
    groups: int,
) -> Shape:
    """Also checks that the arguments' shapes agree."""
    shape = logits[0].shape
    if len(shape) != 3 and (len(shape), len(logits)) != (4, 1):
        raise ValueError(f"logits must be [images, queries, classes] a layer, not {tuple(shape)}")
    if len(boxes) != len(logits):
        raise ValueError(f"there are {len(logits)} layers of logits, but {len(boxes)} of boxes")
    for scores, places in zip(logits, boxes, strict=True):
        if scores.shape != shape or places.shape != (*shape[:-1], 4):
            raise ValueError(
                f"every layer needs logits {tuple(shape)} and boxes {(*shape[:-1], 4)}, "
                f"but one has {tuple(scores.shape)} and {tuple(places.shape)}"
            )
    if labels.ndim not in (1, 2) or wanted.shape != (*labels.shape, 4):
        raise ValueError(
            f"labels {tuple(labels.shape)} do not fit target boxes {tuple(wanted.shape)}"
        )
    if labels.is_floating_point() or (counts is not None and counts.is_floating_point()):
        raise TypeError("labels and counts must hold integers")
    layers = shape[0] if len(shape) == 4 else len(logits)
    images = shape[-3]
    given = (len(count_list or ()),) if counts is None else tuple(counts.shape)
    if given != (images,):
        raise ValueError(f"there are {images} images, but the target counts have the shape {given}")
    return layers, images, groups


def _fake(
    logits: Sequence[Tensor],
    boxes: Sequence[Tensor],
    labels: Tensor,
    wanted: Tensor,
    counts: Tensor | None,
    count_list: Sequence[int] | None,
    *rest: Any,
) -> Results:
    groups, repeats = rest[6:8]
    problems = layers, images, _ = _problem_shape(
        logits, boxes, labels, wanted, counts, count_list, groups
    )
    queries = logits[0].shape[-2] // groups
    sizes = None if count_list is None else [repeats * count for count in count_list]
    per_group = batching.count_slots(images, queries, repeats * labels.shape[-1], None, sizes)
    return _empty_results(logits[0], problems, layers * groups * per_group)


def _map(info: Any, dims: Sequence[Any], *arguments: Any) -> Any:
    op = torch.ops.kuhn.match_detections.default
    return batching.map_in_turn(op, info.batch_size, dims, arguments)


ops.register(
    "match_detections",
    "(Tensor[] logits, Tensor[] boxes, Tensor labels, Tensor target_boxes, Tensor? counts, "
    "SymInt[]? count_list, bool focal, float cost_class, float cost_bbox, float cost_giou, "
    "float focal_alpha, float focal_gamma, int groups, int repeats, bool is_offset, int? threads) "
    "-> (Tensor, Tensor, Tensor, Tensor)",
    _run_op,
    _fake,
    _map,
)

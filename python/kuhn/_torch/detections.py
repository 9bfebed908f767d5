"""The detection solve, straight to a back end or as `torch.ops.kuhn.match_detections`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from kuhn import _device, _host
from kuhn._torch import batching, eager, ops

# `[layer, image, query, target]` by slot; valid; status; has_bad_query
Results = tuple[Tensor, Tensor, Tensor, Tensor]

_MOST_SEPARATE_LAYERS = 24
_READ_IN_PLACE = (torch.float32, torch.float16, torch.bfloat16)


def match(
    logits: Sequence[Tensor], boxes: Sequence[Tensor], labels: Tensor, wanted: Tensor, *rest: Any
) -> Results:
    """`rest` is as in the op's schema."""
    tensors = (*logits, *boxes, labels, wanted)
    _device.require_alike("the logits, boxes and targets", tensors, Tensor)
    if not ops.is_needed(tensors):
        return _run(logits, boxes, labels, wanted, *rest)
    logits, boxes = [each.detach() for each in logits], [each.detach() for each in boxes]
    results: Results = torch.ops.kuhn.match_detections.default(
        logits, boxes, labels, wanted.detach(), *rest
    )
    return results


def _run(
    logits: Sequence[Tensor],
    boxes: Sequence[Tensor],
    labels: Tensor,
    wanted: Tensor,
    counts: Tensor | None,
    count_list: Sequence[int] | None,
    *rest: Any,
) -> Results:
    *cost, is_offset, threads = rest
    results = indices, valid, status, has_bad = _allocate(
        logits, boxes, labels, wanted, counts, count_list, *rest
    )
    slots, start = valid.shape[0], indices.data_ptr()
    rows = start, start + 8 * slots, start + 16 * slots, start + 24 * slots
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
        (slots, *rows, valid.data_ptr(), status.data_ptr(), has_bad.data_ptr()),
        (False, None, False, False, is_offset, "automatic", threads or torch.get_num_threads(), 0),
    )
    if labels.is_cpu:
        _host.match_detections(*arguments, None)
    else:
        eager.enqueue("match_detections", labels, *arguments)
    return results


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


def _allocate(
    logits: Sequence[Tensor],
    boxes: Sequence[Tensor],
    labels: Tensor,
    wanted: Tensor,
    counts: Tensor | None,
    count_list: Sequence[int] | None,
    *rest: Any,
) -> Results:
    """Checks the shapes, and makes the results."""
    groups, repeats = rest[6:8]
    like = logits[0]
    shape = like.shape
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
    images, queries = shape[-3], shape[-2] // groups
    given = (len(count_list or ()),) if counts is None else tuple(counts.shape)
    if given != (images,):
        raise ValueError(f"there are {images} images, but the target counts have the shape {given}")

    sizes = None if count_list is None else [repeats * count for count in count_list]
    per_group = batching.count_slots(images, queries, repeats * labels.shape[-1], None, sizes)
    slots, problems = layers * groups * per_group, (layers, images, groups)
    return (
        like.new_empty((4, slots), dtype=torch.int64),
        like.new_empty((slots,), dtype=torch.bool),
        like.new_empty(problems, dtype=torch.int32),
        like.new_empty(problems, dtype=torch.bool),
    )


def _map(info: Any, dims: Sequence[Any], *arguments: Any) -> Any:
    op = torch.ops.kuhn.match_detections.default
    return batching.map_in_turn(op, info.batch_size, dims, arguments)


ops.register(
    "match_detections",
    "(Tensor[] logits, Tensor[] boxes, Tensor labels, Tensor target_boxes, Tensor? counts, "
    "SymInt[]? count_list, bool focal, float cost_class, float cost_bbox, float cost_giou, "
    "float focal_alpha, float focal_gamma, int groups, int repeats, bool is_offset, int? threads) "
    "-> (Tensor, Tensor, Tensor, Tensor)",
    _run,
    _allocate,
    _map,
)

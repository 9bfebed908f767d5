"""The matcher of DETR and its descendants. On CUDA nothing here waits for the device."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from kuhn._solution import check_statuses, unshared
from kuhn._torch import batching, detections

__all__ = ["FocalHungarianMatcher", "HungarianMatcher", "Matches", "Targets", "layers_of"]

Layers = Tensor | Sequence[Tensor]
ImageTargets = Sequence[Mapping[str, Any]]


class Targets(NamedTuple):
    """Every image's targets: joined, with `counts` as a list, or padded."""

    labels: Tensor
    """`[all targets]`, or `[images, most targets]`."""
    boxes: Tensor
    """The same, by 4: the centre's x and y, the width and the height."""
    counts: Tensor | Sequence[int]
    """Each image's. With a tensor beside padded targets, no shape depends on its values."""

    @staticmethod
    def joined(targets: ImageTargets) -> Targets:
        """From a dict an image, with "boxes" and either "labels" or "class_labels"."""
        if isinstance(targets, Targets):
            raise TypeError(
                "targets must be a dict for each image: only match_layers takes Targets"
            )
        labels, boxes, counts = [], [], []
        for target in targets:
            own_labels, own_boxes = _entry(target, "class_labels", "labels"), target["boxes"]
            if not (isinstance(own_labels, Tensor) and isinstance(own_boxes, Tensor)):
                raise TypeError("each image's labels and boxes must be tensors")
            count = own_labels.shape[0]
            if count != own_boxes.shape[0]:
                raise ValueError(f"an image has {count} labels, but {own_boxes.shape[0]} boxes")
            counts.append(count)
            # An image with no objects often has tensors of the default type and the shape [0].
            if count > 0:
                labels.append(own_labels)
                boxes.append(own_boxes)
        if labels:
            return Targets(torch.cat(labels), torch.cat(boxes), counts)
        if not targets:
            raise ValueError("there are no images")
        like = targets[0]["boxes"]
        no_boxes = like.new_empty((0, 4), dtype=torch.float32)
        return Targets(like.new_empty((0,), dtype=torch.int64), no_boxes, counts)

    @staticmethod
    def padded(targets: ImageTargets, size: int) -> Targets:
        """The same, padded with zeros to `size` an image. Call it in the data loader: on CUDA,
        making the counts would wait for the device."""
        labels, boxes, counts = Targets.joined(targets)
        if max(counts) > size:
            raise ValueError(f"an image has {max(counts)} targets, but the padded size is {size}")
        sizes = torch.tensor(counts, device=labels.device)
        is_real = torch.arange(size, device=labels.device) < sizes[:, None]
        return Targets(
            labels.new_zeros(is_real.shape).masked_scatter_(is_real, labels),
            boxes.new_zeros((*is_real.shape, 4)).masked_scatter_(is_real[..., None], boxes),
            sizes,
        )

    def to(self, device: torch.device | str, non_blocking: bool = False) -> Targets:
        parts: list[Any] = [
            part.to(device, non_blocking=non_blocking) if isinstance(part, Tensor) else part
            for part in self
        ]
        return Targets(*parts)


class Matches(NamedTuple):
    """The pairs of all layers, on the device, sorted by layer, image and query."""

    layer: Tensor
    """int64 `[slots]`, like `image`, `query` and `target`."""
    image: Tensor
    query: Tensor
    target: Tensor
    """Indexes the joined targets, or `labels.flatten()` of padded ones."""
    valid: Tensor
    """bool `[slots]`. A slot that holds no pair has query 0 and target 0."""
    status: Tensor
    """int32 `[layers, images, groups]`: values of `kuhn.Status`."""
    has_bad_query: Tensor
    """bool `[layers, images, groups]`: whether a prediction has gone NaN or infinite."""

    def check(self) -> None:
        """Wait for the device, and raise `kuhn.SolveError` unless every status is optimal."""
        check_statuses(self.status)

    def __reduce__(self) -> tuple[Any, ...]:
        return Matches, tuple(map(unshared, self))


def layers_of(outputs: Mapping[str, Any]) -> tuple[list[Tensor], list[Tensor]]:
    """The logits and the boxes of a model's auxiliary outputs, followed by its final ones."""
    layers = [*(outputs.get("aux_outputs") or outputs.get("auxiliary_outputs") or ()), outputs]
    return [_logits_of(layer) for layer in layers], [layer["pred_boxes"] for layer in layers]


class HungarianMatcher(torch.nn.Module):
    """Matches queries to targets at the least total of class, L1 and generalised IoU costs.

    The weights have DETR's names, or those of transformers: `class_cost`, `bbox_cost` and
    `giou_cost`. The class cost is DETR's softmax one, or the focal one if `focal_alpha` is given.
    `groups` splits the queries into runs that are each matched to all targets, `repeats` matches
    each target that many times, and `threads` defaults to PyTorch's.
    """

    has_bad_query: Tensor | None
    """bool `[1, images, groups]`, from the latest call of the module."""

    def __init__(
        self,
        cost_class: float = 1,
        cost_bbox: float = 1,
        cost_giou: float = 1,
        focal_alpha: float | None = None,
        *,
        focal_gamma: float = 2,
        groups: int = 1,
        repeats: int = 1,
        threads: int | None = None,
        class_cost: float | None = None,
        bbox_cost: float | None = None,
        giou_cost: float | None = None,
    ) -> None:
        super().__init__()
        self.cost_class = float(cost_class if class_cost is None else class_cost)
        self.cost_bbox = float(cost_bbox if bbox_cost is None else bbox_cost)
        self.cost_giou = float(cost_giou if giou_cost is None else giou_cost)
        if self.cost_class == self.cost_bbox == self.cost_giou == 0:
            raise ValueError("the weights of a matcher cannot all be 0")
        self.focal_alpha = focal_alpha
        self.focal_gamma = focal_gamma
        self.groups = groups
        self.repeats = repeats
        self.threads = threads
        self.has_bad_query = None

    def extra_repr(self) -> str:
        focal = () if self.focal_alpha is None else ("focal_alpha", "focal_gamma")
        names = ("cost_class", "cost_bbox", "cost_giou", *focal, "groups", "repeats")
        return ", ".join(f"{name}={getattr(self, name)}" for name in names)

    def forward(
        self, outputs: Mapping[str, Any], targets: ImageTargets, group_detr: int | None = None
    ) -> list[tuple[Tensor, Tensor]]:
        """Each image's matched queries, ascending, and their targets, on the outputs' device.

        `outputs` holds "pred_boxes" and either "pred_logits" or "logits". `group_detr` overrides
        `groups`. A bad target fails an assertion, which on CUDA is the device's.
        """
        logits, groups = _logits_of(outputs), self.groups if group_detr is None else group_detr
        if logits.ndim != 3:
            raise ValueError(f"logits must be [images, queries, classes], not {logits.shape}")
        joined = Targets.joined(targets)
        # The module keeps one result, which must not hold the workspace too.
        indices, valid, _, self.has_bad_query = self._match(
            [logits], [outputs["pred_boxes"]], joined, groups, is_offset=False, separately=True
        )
        # A list of pairs has no way to say that an image has none.
        torch._assert_async(valid.all(), "kuhn: a label is out of range, or a target box is bad")
        queries, repeats = logits.shape[1] // groups, self.repeats
        sizes = [groups * batching.lesser(queries, repeats * count) for count in joined.counts]
        _, *parts = indices.view(-1).split_with_sizes([2 * valid.shape[0], *sizes, *sizes])
        return list(zip(parts[: len(sizes)], parts[len(sizes) :], strict=True))

    def match_layers(
        self, logits: Layers, boxes: Layers, targets: Targets | ImageTargets
    ) -> Matches:
        """Match every layer in one solve. The predictions are `[layers, images, queries, ...]`,
        or `[images, queries, ...]` for one layer, or a list of those."""
        indices, *others = self._match(
            [logits] if isinstance(logits, Tensor) else list(logits),
            [boxes] if isinstance(boxes, Tensor) else list(boxes),
            targets if isinstance(targets, Targets) else Targets.joined(targets),
            self.groups,
            is_offset=True,
            separately=False,
        )
        return Matches(*indices.unbind(), *others)

    def _match(
        self,
        logits: list[Tensor],
        boxes: list[Tensor],
        targets: Targets,
        groups: int,
        is_offset: bool,
        separately: bool,
    ) -> detections.Results:
        if not logits or groups < 1 or self.repeats < 1:
            raise ValueError("there must be at least one layer, group and repeat")
        labels, wanted, counts = targets
        if isinstance(counts, Tensor) and (counts.device != labels.device or labels.ndim == 1):
            if not counts.is_cpu:
                raise ValueError(f"counts on {counts.device} need padded targets on that device")
            counts = counts.tolist()
        alpha = self.focal_alpha
        return detections.match(
            *(logits, boxes, labels, wanted),
            *((counts, None) if isinstance(counts, Tensor) else (None, counts)),
            *(alpha is not None, self.cost_class, self.cost_bbox, self.cost_giou),
            *(alpha or 0.0, self.focal_gamma, groups, self.repeats, is_offset, self.threads),
            separately=separately,
        )


class FocalHungarianMatcher(HungarianMatcher):
    """Deformable DETR's matcher: the class cost is the focal one, with alpha 0.25 by default."""

    def __init__(self, *weights: float, **options: Any) -> None:
        super().__init__(*weights, **options)
        if self.focal_alpha is None:
            self.focal_alpha = 0.25


def _entry(values: Mapping[str, Any], key: str, other_key: str) -> Any:
    return values[key] if key in values else values[other_key]


def _logits_of(outputs: Mapping[str, Any]) -> Any:
    return _entry(outputs, "logits", "pred_logits")

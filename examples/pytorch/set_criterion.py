"""DETR's loss for all layers at once. No shape depends on the targets, and nothing waits."""

import torch
import torch.distributed as dist
from torch import Tensor, nn
from torch.nn import functional

from kuhn.torch import HungarianMatcher, Targets


def generalized_iou(a: Tensor, b: Tensor) -> Tensor:
    """Of each box in `a` with the same row's in `b`. Unlike DETR's, it asserts nothing."""
    lows = a[:, :2] - a[:, 2:] / 2, b[:, :2] - b[:, 2:] / 2
    highs = a[:, :2] + a[:, 2:] / 2, b[:, :2] + b[:, 2:] / 2
    shared = _area((torch.minimum(*highs) - torch.maximum(*lows)).clamp(min=0))
    covered = _area(highs[0] - lows[0]) + _area(highs[1] - lows[1]) - shared
    hull = _area(torch.maximum(*highs) - torch.minimum(*lows))
    return shared / covered.clamp(min=1e-12) - (hull - covered) / hull.clamp(min=1e-12)


def _area(sides: Tensor) -> Tensor:
    return sides[:, 0] * sides[:, 1]  # The gradient of prod() waits, to look for zeros.


class SetCriterion(nn.Module):
    """Cross-entropy, L1 and generalised IoU. The last class means "no object"."""

    class_weights: Tensor

    def __init__(self, classes: int, matcher: HungarianMatcher, no_object: float = 0.1) -> None:
        super().__init__()
        self.matcher = matcher
        self.register_buffer("class_weights", torch.tensor([1.0] * classes + [no_object]))

    def forward(self, logits: Tensor, boxes: Tensor, targets: Targets) -> Tensor:
        """Predictions are `[layers, images, queries, ...]`. The targets are padded."""
        layers, images, queries, classes = logits.shape
        matches = self.matcher.match_layers(logits, boxes, targets)
        rows = (matches.layer * images + matches.image) * queries + matches.query

        # Masking the spare slots out would wait for their number. They go to a spare row instead.
        spare = layers * images * queries
        labels = targets.labels.flatten()[matches.target]
        wanted = labels.new_full((spare + 1,), classes - 1)
        wanted = wanted.scatter(0, rows.where(matches.valid, spare), labels)[:spare]
        entropy = functional.cross_entropy(logits.flatten(0, 2).float(), wanted, reduction="none")
        weights = self.class_weights[wanted].view(layers, -1)
        class_loss = ((entropy.view(layers, -1) * weights).sum(1) / weights.sum(1)).sum()

        found = boxes.flatten(0, 2).index_select(0, rows).float()
        truth = targets.boxes.flatten(0, 1)[matches.target].where(matches.valid[:, None], 0.5)
        pair_losses = 5 * (found - truth).abs().sum(1) + 2 * (1 - generalized_iou(found, truth))

        # The number of boxes stays a tensor. DistributedDataParallel averages over the processes.
        box_count = targets.counts.sum().float()
        if dist.is_initialized():
            dist.all_reduce(box_count)
            box_count = box_count / dist.get_world_size()
        return class_loss + pair_losses.where(matches.valid, 0).sum() / box_count.clamp(min=1)

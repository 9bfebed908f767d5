"""Checks kuhn on facebook/detr-resnet-50, pretrained and freshly initialised. It downloads 170 MB.

The loss and every parameter's gradient are taken three ways: with the matcher of transformers, with
kuhn's in its place, and with the criterion of set_criterion.py. It exits with 1 if they differ.

The targets are COCO's (Lin et al., 2014, and its annotators). The annotations hold no pixels, so
each image is painted from its boxes.
"""

import argparse
import sys
from pathlib import Path
from typing import Any
from unittest import mock

import torch
from coco import ANNOTATIONS, Images, read_targets
from set_criterion import SetCriterion
from torch import Tensor
from transformers import DetrForObjectDetection
from transformers.loss import loss_for_object_detection

from kuhn.torch import HungarianMatcher, Targets

MODEL = "facebook/detr-resnet-50"
LOSS_TOLERANCE, GRADIENT_TOLERANCE = 1e-6, 1e-4


def paint(target: dict[str, Tensor], side: int) -> Tensor:
    pixels = 0.3 * torch.randn(3, side, side)
    for x, y, width, height in (target["boxes"] * side).tolist():
        rows = slice(int(y - height / 2), int(y + height / 2))
        pixels[:, rows, int(x - width / 2) : int(x + width / 2)] += torch.randn(3, 1, 1)
    return pixels


def differences(model: Any, pixels: Tensor, targets: Images) -> Tensor:
    """The relative errors of the loss and of the gradient, for the drop-in and the criterion."""
    states = model.model(pixels).intermediate_hidden_states
    logits, boxes = model.class_labels_classifier(states), model.bbox_predictor(states).sigmoid()
    arguments = logits[-1], targets, pixels.device, boxes[-1], model.config, logits, boxes
    losses = [model.loss_function(*arguments)[0]]
    with mock.patch.object(
        loss_for_object_detection, "HungarianMatcher", side_effect=HungarianMatcher
    ) as replacement:
        losses.append(model.loss_function(*arguments)[0])
    replacement.assert_called()
    criterion = SetCriterion(model.config.num_labels, HungarianMatcher(1, 5, 2)).to(pixels.device)
    losses.append(criterion(logits, boxes, Targets.padded(targets, 100)))

    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    gradients = [
        torch.nn.utils.parameters_to_vector(
            torch.autograd.grad(loss, trained, retain_graph=True, materialize_grads=True)
        )
        for loss in losses
    ]
    return torch.tensor(
        [
            [((own[way] - own[0]).norm() / own[0].norm()).item() for own in (losses, gradients)]
            for way in (1, 2)
        ]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--annotations", type=Path, default=ANNOTATIONS)
    parser.add_argument("--images", type=int, default=16, help="taken 4 at a time")
    parser.add_argument("--side", type=int, default=224, help="of an image, in pixels")
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    given = parser.parse_args()
    torch.manual_seed(0)
    torch.backends.cudnn.allow_tf32 = False
    targets = read_targets(given.annotations)[: given.images]
    pixels = torch.stack([paint(target, given.side) for target in targets]).to(given.device)
    targets = [{key: value.to(given.device) for key, value in each.items()} for each in targets]
    print(f"{len(targets)} images, {sum(len(each['boxes']) for each in targets)} boxes")

    pretrained = DetrForObjectDetection.from_pretrained(MODEL, auxiliary_loss=True)
    models = {"pretrained": pretrained, "fresh": DetrForObjectDetection(pretrained.config)}
    is_same = True
    for name, model in models.items():
        model.to(given.device).train()
        batches = [slice(first, first + 4) for first in range(0, len(targets), 4)]
        errors = torch.stack([differences(model, pixels[at], targets[at]) for at in batches])
        for way, (loss, gradient) in zip(("drop-in", "criterion"), errors.amax(0), strict=True):
            print(f"{name}, {way}: relative error {loss:.1e} (loss), {gradient:.1e} (gradient)")
            is_same &= bool(loss <= LOSS_TOLERANCE and gradient <= GRADIENT_TOLERANCE)
    return 0 if is_same else 1


if __name__ == "__main__":
    sys.exit(main())

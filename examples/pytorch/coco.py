"""Reads COCO's annotations (Lin et al., 2014, and its annotators) as a DETR's targets."""

import json
import os
from pathlib import Path

import torch

_DATA = Path(os.getenv("KUHN_DATA", Path(__file__).resolve().parents[3] / "shared" / "data"))
ANNOTATIONS = _DATA / "instances_val2014_100.json"

Images = list[dict[str, torch.Tensor]]


def read_targets(path: Path) -> Images:
    coco, targets = json.loads(path.read_text()), []
    for image in coco["images"]:
        own = [a for a in coco["annotations"] if a["image_id"] == image["id"] and not a["iscrowd"]]
        boxes = torch.tensor([each["bbox"] for each in own]).view(-1, 4)
        boxes = boxes / torch.tensor([image["width"], image["height"]] * 2)
        boxes[:, :2] += boxes[:, 2:] / 2
        labels = torch.tensor([each["category_id"] for each in own], dtype=torch.int64)
        targets.append({"class_labels": labels, "boxes": boxes})
    return targets

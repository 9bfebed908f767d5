"""Detection inputs, and the published matcher written plainly, in float64."""

import scipy.optimize
import torch


def random_detections(counts, layers=2, queries=12, classes=5, seed=0):
    """Logits and boxes of `[layers, images, queries, ...]`, and a dict of targets an image."""
    generator = torch.Generator().manual_seed(seed)
    shape = (layers, len(counts), queries)
    logits = 3 * torch.randn(*shape, classes, generator=generator)
    targets = [
        {
            "labels": torch.randint(classes, (count,), generator=generator),
            "boxes": torch.rand(count, 4, generator=generator),
        }
        for count in counts
    ]
    return logits, torch.rand(*shape, 4, generator=generator), targets


def reference_costs(matcher, logits, boxes, target):
    logits, a, b = logits.double(), boxes.double()[:, None], target["boxes"].double()[None]
    if matcher.focal_alpha is None:
        term = -logits.softmax(-1)
    else:
        p, alpha, gamma = logits.sigmoid(), matcher.focal_alpha, matcher.focal_gamma
        term = (1 - alpha) * p**gamma * (1 - p + 1e-8).log()
        term -= alpha * (1 - p) ** gamma * (p + 1e-8).log()
    lows = [box[..., :2] - box[..., 2:] / 2 for box in (a, b)]
    highs = [box[..., :2] + box[..., 2:] / 2 for box in (a, b)]
    shared = (torch.minimum(*highs) - torch.maximum(*lows)).clamp(min=0).prod(-1)
    hull = (torch.maximum(*highs) - torch.minimum(*lows)).prod(-1)
    covered = a[..., 2:].prod(-1) + b[..., 2:].prod(-1) - shared
    return (
        matcher.cost_class * term[:, target["labels"]]
        + matcher.cost_bbox * (a - b).abs().sum(-1)
        - matcher.cost_giou * (shared / covered + covered / hull - 1)
    )


def reference_pairs(matcher, logits, boxes, targets):
    """For one layer: each image's queries and targets, as lists."""
    found = []
    for own in zip(logits, boxes, targets, strict=True):
        costs = reference_costs(matcher, *own)
        queries, wanted = [], []
        for group, part in enumerate(costs.chunk(matcher.groups)):
            rows, cols = scipy.optimize.linear_sum_assignment(part.repeat(1, matcher.repeats))
            queries += (rows + group * len(part)).tolist()
            wanted += (cols % max(costs.shape[1], 1)).tolist()
        found.append((queries, wanted))
    return found


def reference_matches(matcher, logits, boxes, targets, padded_to=None):
    """`[layer, image, query, target]` of every pair."""
    found = []
    for layer, own in enumerate(zip(logits, boxes, strict=True)):
        first = 0
        for image, pairs in enumerate(reference_pairs(matcher, *own, targets)):
            found += [[layer, image, q, first + t] for q, t in zip(*pairs, strict=True)]
            first += padded_to or len(targets[image]["labels"])
    return found


def listed(matches, get=lambda tensor: tensor):
    fields = [get(field).tolist() for field in matches[:5]]
    return [pair for *pair, is_valid in zip(*fields, strict=True) if is_valid]


def as_lists(pairs, get=lambda tensor: tensor):
    return [(get(queries).tolist(), get(wanted).tolist()) for queries, wanted in pairs]

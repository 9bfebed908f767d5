"""Times kuhn's DETR matcher beside that of transformers. Prints Markdown tables.

`matcher` is everything from logits to indices, for 8 images, 6 layers and 91 classes. `step` is a
whole training step of a freshly initialised DETR-R50. Needs requirements-detr.txt.
"""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from kuhn.torch import FocalHungarianMatcher, HungarianMatcher, Targets
from transformers import DetrConfig, DetrForObjectDetection, ResNetConfig
from transformers.loss import loss_deformable_detr, loss_for_object_detection

from families import target_counts

sys.path.append(str(Path(__file__).resolve().parents[2] / "examples" / "pytorch"))
from set_criterion import SetCriterion

LAYERS, CLASSES = 6, 91
Images = list[dict[str, torch.Tensor]]


def _boxes(*shape: int, typical_size: float) -> torch.Tensor:
    sizes = typical_size * torch.exp(0.7 * torch.randn(*shape, 2))
    return torch.cat([torch.rand(*shape, 2), sizes.clamp(0.005, 0.9)], -1)


def _targets(given: argparse.Namespace, each: int | None) -> Images:
    counts = target_counts(np.random.default_rng(given.seed), given.images).tolist()
    return [
        {
            "class_labels": torch.randint(CLASSES, (count,)).to(given.device),
            "boxes": _boxes(count, typical_size=0.1).to(given.device),
        }
        for count in (counts if each is None else [each] * given.images)
    ]


def _seconds(given: argparse.Namespace, *calls: Callable[[], Any]) -> list[float]:
    """Wall time until the device is done. The calls take turns, so that noise hits them alike."""
    synchronize = torch.get_device_module(given.device).synchronize
    samples: list[list[float]] = [[] for _ in calls]
    end = time.perf_counter() + given.repeat_for
    while len(samples[0]) < 3 or time.perf_counter() < end:
        for call, own in zip(calls, samples, strict=True):
            synchronize()
            start = time.perf_counter()
            call()
            synchronize()
            own.append(time.perf_counter() - start)
    return [float(np.quantile(own[1:], given.quantile)) for own in samples]


def _device_seconds(call: Callable[[], Any], in_a_row: int = 20) -> float:
    """From a graph, so that the host cannot hold the device up."""
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(in_a_row):
            call()
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    graph.replay()
    start.record()
    graph.replay()
    end.record()
    end.synchronize()
    return start.elapsed_time(end) / 1000 / in_a_row


def _require_same(found: list[torch.Tensor], expected: list[torch.Tensor]) -> None:
    """Rounding may tip a near tie, which moves a pair or two among thousands."""
    ours, theirs = (set(map(tuple, torch.cat(each).tolist())) for each in (found, expected))
    if len(ours) != len(theirs) or len(ours - theirs) > len(theirs) // 500:
        raise SystemExit(f"error: {len(ours - theirs)} of {len(theirs)} pairs differ")


def _flat(layers: list[Any], targets: Images) -> list[torch.Tensor]:
    """Lists of index pairs, as rows of layer, query and joined target."""
    firsts = np.cumsum([0, *(len(target["boxes"]) for target in targets)]).tolist()
    return [
        torch.stack([torch.full_like(rows, layer), rows, cols + first], 1).cpu()
        for layer, pairs in enumerate(layers)
        for (rows, cols), first in zip(pairs, firsts, strict=False)
    ]


def _matcher_row(given: argparse.Namespace, queries: int, each: int | None) -> list[str]:
    if queries == 100:
        stock, ours = loss_for_object_detection.HungarianMatcher(1, 5, 2), HungarianMatcher(1, 5, 2)
    else:
        stock = loss_deformable_detr.DeformableDetrHungarianMatcher(2, 5, 2)
        ours = FocalHungarianMatcher(2, 5, 2)
    shape = (LAYERS, given.images, queries)
    logits = list((2 * torch.randn(*shape, CLASSES + (queries == 100)) - 3).to(given.device))
    boxes = list(_boxes(*shape, typical_size=0.15).to(given.device))
    layers = [{"logits": a, "pred_boxes": b} for a, b in zip(logits, boxes, strict=True)]
    targets = _targets(given, each)
    calls = (
        lambda: [stock(layer, targets) for layer in layers],
        lambda: [ours(layer, targets) for layer in layers],
        lambda: ours.match_layers(logits, boxes, targets),
    )
    expected, matches = _flat(calls[0](), targets), calls[2]()
    _require_same(_flat(calls[1](), targets), expected)
    _require_same([torch.stack([matches.layer, matches.query, matches.target], 1)], expected)

    theirs, *times = _seconds(given, *calls)
    row = [str(queries), str(each or "COCO-like"), f"{theirs * 1e3:.2f} ms"]
    row += [f"{own * 1e3:.3f} ms, {theirs / own:.1f}x" for own in times]
    if given.device.type == "cuda":
        joined = Targets.joined(targets)
        on_device = _device_seconds(lambda: ours.match_layers(logits, boxes, joined))
        row.append(f"{on_device * 1e6:.1f} us")
    return row


def _step_rows(given: argparse.Namespace) -> list[list[str]]:
    backbone = ResNetConfig(out_features=["stage4"])
    config = DetrConfig(backbone_config=backbone, num_labels=CLASSES, auxiliary_loss=True)
    model = DetrForObjectDetection(config).to(given.device).train()
    criterion = SetCriterion(CLASSES, HungarianMatcher(1, 5, 2)).to(given.device)
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-5)
    pixels = torch.randn(given.images, 3, given.side, given.side, device=given.device)

    def step(loss_of: Callable[[torch.Tensor, torch.Tensor], torch.Tensor]) -> None:
        states = model.model(pixels).intermediate_hidden_states
        loss = loss_of(
            model.class_labels_classifier(states), model.bbox_predictor(states).sigmoid()
        )
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

    def row(each: int | None) -> list[str]:
        targets = _targets(given, each)
        padded = Targets.padded(targets, each or 100)

        def stock(logits: torch.Tensor, boxes: torch.Tensor) -> torch.Tensor:
            arguments = logits[-1], targets, given.device, boxes[-1], config, logits, boxes
            return loss_for_object_detection.ForObjectDetectionLoss(*arguments)[0]

        theirs, ours = _seconds(
            given, lambda: step(stock), lambda: step(lambda *both: criterion(*both, padded))
        )
        times = f"{theirs * 1e3:.1f} ms", f"{ours * 1e3:.1f} ms, {theirs / ours:.2f}x"
        return [str(each or "COCO-like"), *times]

    return [row(None), row(150)]


def _print_table(header: list[str], rows: list[list[str]]) -> None:
    for row in (header[: len(rows[0])], ["---"] * len(rows[0]), *rows):
        print(f"| {' | '.join(row)} |")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=("matcher", "step"))
    parser.add_argument("--device", type=torch.device, default="cpu")
    parser.add_argument("--threads", type=int, default=1, help="for both matchers")
    parser.add_argument("--images", type=int, default=8)
    parser.add_argument("--side", type=int, default=640, help="of a step's images, in pixels")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--quantile", type=float, default=0.5, help="0: best call")
    parser.add_argument("--repeat-for", type=float, default=1, help="seconds a row")
    given = parser.parse_args()
    torch.manual_seed(given.seed)
    torch.set_num_threads(given.threads)
    if "matcher" in given.tables:
        _print_table(
            ["Queries", "Targets", "transformers", "Drop-in", "match_layers", "On the device"],
            [_matcher_row(given, size, each) for each in (None, 150) for size in (100, 300, 900)],
        )
    if "step" in given.tables:
        _print_table(["Targets", "transformers", "kuhn"], _step_rows(given))


if __name__ == "__main__":
    main()

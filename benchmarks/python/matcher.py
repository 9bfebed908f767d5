"""Times kuhn's DETR matcher. Prints Markdown tables.

`alone` is `match_layers` on the targets of 16 images, with the GPU's own time. They are COCO's if
$KUHN_DATA holds instances_val2014_100.json. `matcher` is everything from logits to indices, beside
the matcher of transformers. Both have 6 layers and 91 classes. `step` is a whole training step of
a freshly initialised DETR-R50. The last two need requirements-detr.txt.
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from kuhn.torch import FocalHungarianMatcher, HungarianMatcher, Matches, Targets

from families import target_counts
from gpu_clock import gpu_seconds, seconds_a_call
from report import format_seconds, print_header, print_row

sys.path.append(str(Path(__file__).resolve().parents[2] / "examples" / "pytorch"))
from coco import ANNOTATIONS, Images, read_targets
from set_criterion import SetCriterion

LAYERS, CLASSES = 6, 91
MAIN_JOB_IMAGES, MOST_TARGETS = 16, 100


def _boxes(*shape: int, typical_size: float) -> torch.Tensor:
    sizes = typical_size * torch.exp(0.7 * torch.randn(*shape, 2))
    return torch.cat([torch.rand(*shape, 2), sizes.clamp(0.005, 0.9)], -1)


def _random_targets(counts: list[int], device: torch.device | str) -> Images:
    return [
        {
            "class_labels": torch.randint(CLASSES, (count,)).to(device),
            "boxes": _boxes(count, typical_size=0.1).to(device),
        }
        for count in counts
    ]


def _targets(given: argparse.Namespace, each: int | None) -> Images:
    counts = target_counts(np.random.default_rng(given.seed), given.images).tolist()
    return _random_targets(counts if each is None else [each] * given.images, given.device)


def _predictions(images: int, queries: int, classes: int) -> tuple[torch.Tensor, torch.Tensor]:
    shape = (LAYERS, images, queries)
    return 2 * torch.randn(*shape, classes) - 3, _boxes(*shape, typical_size=0.15)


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


def _valid_pairs(matches: Matches) -> list[torch.Tensor]:
    return [torch.stack([matches.layer, matches.query, matches.target], 1)[matches.valid]]


def _main_job_batches(given: argparse.Namespace) -> tuple[str, list[Images]]:
    if ANNOTATIONS.exists():
        source, images = "COCO", read_targets(ANNOTATIONS)
    else:
        counts = target_counts(np.random.default_rng(given.seed), 100).tolist()
        source, images = "COCO-like", _random_targets(counts, "cpu")
    ends = range(MAIN_JOB_IMAGES, len(images) + 1, MAIN_JOB_IMAGES)
    return source, [images[end - MAIN_JOB_IMAGES : end] for end in ends]


def _alone_rows(given: argparse.Namespace) -> Iterator[list[str]]:
    """Each time is the mean over the batches, and then that of the slowest one."""
    source, batches = _main_job_batches(given)
    forms = {"padded": partial(Targets.padded, size=MOST_TARGETS), "joined": Targets.joined}
    costs = {
        "focal": (FocalHungarianMatcher(2, 5, 2), CLASSES),
        "softmax": (HungarianMatcher(1, 5, 2), CLASSES + 1),
    }
    clocks = [gpu_seconds, seconds_a_call] if given.device.type == "cuda" else [seconds_a_call]
    for cost, queries, form in (
        ("focal", 300, "padded"),
        ("focal", 300, "joined"),
        ("softmax", 300, "padded"),
        ("softmax", 100, "padded"),
        ("focal", 900, "padded"),
    ):
        matcher, classes = costs[cost]
        times = []
        for batch in batches:
            on_host = (*_predictions(len(batch), queries, classes), forms[form](batch))
            call = partial(matcher.match_layers, *(each.to(given.device) for each in on_host))
            _require_same(_valid_pairs(call()), _valid_pairs(matcher.match_layers(*on_host)))
            repeat_for = given.repeat_for / len(batches) / len(clocks)
            times.append([clock(call, given.device, repeat_for) for clock in clocks])
        summaries = zip(np.mean(times, 0), np.max(times, 0), strict=True)
        cells = [" / ".join(map(format_seconds, summary)) for summary in summaries]
        yield [cost, str(queries), f"{source}, {form}", *cells]


def _matcher_row(given: argparse.Namespace, queries: int, each: int | None) -> list[str]:
    from transformers.loss import loss_deformable_detr, loss_for_object_detection

    if queries == 100:
        stock, ours = loss_for_object_detection.HungarianMatcher(1, 5, 2), HungarianMatcher(1, 5, 2)
    else:
        stock = loss_deformable_detr.DeformableDetrHungarianMatcher(2, 5, 2)
        ours = FocalHungarianMatcher(2, 5, 2)
    predictions = _predictions(given.images, queries, CLASSES + (queries == 100))
    logits, boxes = (list(part.to(given.device)) for part in predictions)
    layers = [{"logits": a, "pred_boxes": b} for a, b in zip(logits, boxes, strict=True)]
    targets = _targets(given, each)
    calls = (
        lambda: [stock(layer, targets) for layer in layers],
        lambda: [ours(layer, targets) for layer in layers],
        lambda: ours.match_layers(logits, boxes, targets),
    )
    expected, matches = _flat(calls[0](), targets), calls[2]()
    _require_same(_flat(calls[1](), targets), expected)
    _require_same(_valid_pairs(matches), expected)

    theirs, *times = _seconds(given, *calls)
    row = [str(queries), str(each or "COCO-like"), f"{theirs * 1e3:.2f} ms"]
    row += [f"{own * 1e3:.3f} ms, {theirs / own:.1f}x" for own in times]
    if given.device.type == "cuda":
        joined = Targets.joined(targets)
        call = partial(ours.match_layers, logits, boxes, joined)
        row.append(format_seconds(gpu_seconds(call, given.device, given.repeat_for / 10)))
    return row


def _step_rows(given: argparse.Namespace) -> Iterable[list[str]]:
    from transformers import DetrConfig, DetrForObjectDetection, ResNetConfig
    from transformers.loss import loss_for_object_detection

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

    return map(row, (None, 150))


def _print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    """Row by row, so that a failure keeps those before it."""
    print_header(header)
    for row in rows:
        print_row(row)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=("alone", "matcher", "step"))
    parser.add_argument("--device", type=torch.device, default="cpu")
    parser.add_argument("--threads", type=int, default=1, help="for both matchers")
    parser.add_argument("--images", type=int, default=8, help="for matcher and step")
    parser.add_argument("--side", type=int, default=640, help="of a step's images, in pixels")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--quantile", type=float, default=0.5, help="0: best call")
    parser.add_argument("--repeat-for", type=float, default=1, help="seconds a row")
    given = parser.parse_args()
    torch.manual_seed(given.seed)
    torch.set_num_threads(given.threads)
    on_gpu = ["GPU time"] if given.device.type == "cuda" else []
    if "alone" in given.tables:
        times = [f"{name}, mean / slowest batch" for name in (*on_gpu, "A call")]
        _print_table(["Class cost", "Queries", "Targets", *times], _alone_rows(given))
    if "matcher" in given.tables:
        _print_table(
            ["Queries", "Targets", "transformers", "Drop-in", "match_layers", *on_gpu],
            (_matcher_row(given, size, each) for each in (None, 150) for size in (100, 300, 900)),
        )
    if "step" in given.tables:
        _print_table(["Targets", "transformers", "kuhn"], _step_rows(given))


if __name__ == "__main__":
    main()

"""What a training step's call costs on CUDA, counted on the stand-in runtime."""

import numpy as np
import pytest
import standin_devices
from detections import random_detections
from standin_devices import Work
from support import random

import kuhn
from kuhn.torch import FocalHungarianMatcher, HungarianMatcher, Targets

LEAST = Work(allocations=1, launches=1, pointer_queries=0)

# The padded sizes are a real batch's, since they decide the work. Few targets keep solves short.
LAYERS, IMAGES, QUERIES, MOST_TARGETS = 6, 16, 300, 100
COUNTS = [3, 0, 1, 0] * 4


@pytest.fixture(params=[standin_devices.Torch, standin_devices.CuPy])
def device(request):
    with standin_devices.on_standin(request.param) as chosen:
        yield chosen


only_torch = pytest.mark.parametrize("device", [standin_devices.Torch], indirect=True)

# Each takes costs of [layers, images, queries, most targets], and the images' counts on the device.
CALLS = {
    "full": lambda cost, _: kuhn.assign(cost[0, :2]),
    "counts on the host": lambda cost, _: kuhn.assign(cost, col_counts=COUNTS),
    "counts on the device": lambda cost, counts: kuhn.assign(cost, col_counts=counts),
    "list": lambda cost, _: kuhn.assign(
        [cost[layer, image, :, :n] for layer in range(LAYERS) for image, n in enumerate(COUNTS)]
    ),
    "diagonal blocks": lambda cost, _: kuhn.assign(
        cost[0], col_counts=COUNTS, layout="diagonal_blocks", offset_pair_cols=True
    ),
}


@pytest.mark.parametrize("name", CALLS)
def test_assign(device, name):
    cost = device.put(random(LAYERS, IMAGES, QUERIES, MOST_TARGETS, dtype="float32"))
    counts = device.put(np.array(COUNTS))
    assert device.work_of(lambda: CALLS[name](cost, counts).pair_row) == LEAST


def test_only_a_large_workspace_takes_an_allocation_of_its_own(device):
    small, large = device.put(random(9000, 2)), device.put(random(200_000, 1))
    assert device.work_of(lambda: kuhn.assign(small)).allocations == 1
    assert device.work_of(lambda: kuhn.assign(large)).allocations == 2


def test_the_frameworks_own_operations_are_counted(device):
    cost, counts = device.put(random(2, 4, 3)), device.put(np.array([1, 2], np.int16))
    assert device.work_of(lambda: kuhn.assign(cost, col_counts=counts)) == Work(2, 2, 0)


@only_torch
@pytest.mark.parametrize("as_layers", [list, lambda stacked: stacked], ids=["list", "stacked"])
@pytest.mark.parametrize("matcher", [HungarianMatcher(), FocalHungarianMatcher()])
def test_match_layers_on_padded_targets(device, matcher, as_layers):
    logits, boxes, targets = random_detections(COUNTS, LAYERS, QUERIES)
    logits, boxes = [
        as_layers(device.put(each.numpy()).requires_grad_()) for each in (logits, boxes)
    ]
    padded = Targets(*[device.put(each.numpy()) for each in Targets.padded(targets, MOST_TARGETS)])
    assert device.work_of(lambda: matcher.match_layers(logits, boxes, padded)) == LEAST


@only_torch
def test_match_layers_on_dicts_also_joins_the_labels_and_the_boxes(device):
    logits, boxes, targets = random_detections([3, 1])
    logits, boxes = device.put(logits.numpy()), device.put(boxes.numpy())
    wanted = [{key: device.put(each.numpy()) for key, each in own.items()} for own in targets]
    work = device.work_of(lambda: HungarianMatcher().match_layers(logits, boxes, wanted))
    assert work == Work(3, 3, 0)

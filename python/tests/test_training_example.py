"""examples/pytorch: the set criterion, and the training script."""

import importlib
import subprocess
import sys

import devices
import pytest
import torch
from detections import random_detections, reference_costs, reference_pairs
from torch.nn import functional

from kuhn.torch import HungarianMatcher, Targets


@pytest.fixture
def example(repository, monkeypatch):
    monkeypatch.syspath_prepend(repository / "examples" / "pytorch")
    return importlib.import_module("train")


def loss_image_by_image(criterion, logits, boxes, targets):
    total, box_count = 0, max(sum(len(target["labels"]) for target in targets), 1)
    for scores, places in zip(logits, boxes, strict=True):
        wanted = torch.full(scores.shape[:2], scores.shape[2] - 1)
        pairs = reference_pairs(criterion.matcher, scores.detach(), places.detach(), targets)
        for image, (rows, cols) in enumerate(pairs):
            wanted[image, rows] = targets[image]["labels"][cols]
            own = scores[image], places[image], targets[image]
            total += (
                reference_costs(HungarianMatcher(0, 5, 2), *own)[rows, cols] + 2
            ).sum() / box_count
        total += functional.cross_entropy(scores.mT, wanted, criterion.class_weights)
    return total.float()


def test_the_criterion_is_detrs_in_one_graph(example):
    graphs = []
    criterion = example.SetCriterion(4, HungarianMatcher(1, 5, 2))
    compiled = torch.compile(
        criterion, fullgraph=True, backend=lambda graph, _: graphs.append(graph) or graph
    )
    for counts in ([3, 0, 6], [0, 0, 0], [0, 5, 1]):
        logits, boxes, targets = random_detections(counts, seed=sum(counts))
        inputs = logits.requires_grad_(), boxes.requires_grad_()
        loss = compiled(*inputs, Targets.padded(targets, 6))
        expected = loss_image_by_image(criterion, *inputs, targets)
        torch.testing.assert_close(loss, expected)
        torch.testing.assert_close(
            *[torch.autograd.grad(each, inputs) for each in (loss, expected)]
        )
    assert len(graphs) == 1


def test_a_whole_step_needs_no_value_on_the_host(example):
    """A tensor on the meta device has no values: whatever would wait for a GPU raises there."""
    model = example.Detector().to("meta")
    criterion = example.SetCriterion(example.CLASSES, HungarianMatcher()).to("meta")
    tokens, targets = example.draw_batch(torch.device("meta"))
    criterion(*model(tokens), targets).backward()
    assert all(parameter.grad.is_meta for parameter in model.parameters())


def test_trains_in_two_processes(example, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    launch = [
        "torch.distributed.run",
        "--standalone",
        "--local-addr=127.0.0.1",
        "--nproc-per-node=2",
    ]
    command = [sys.executable, "-m", *launch, example.__file__]
    finished = subprocess.run(command, capture_output=True, text=True, timeout=240, check=False)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert finished.stdout.count("the loss went") == 2


@pytest.mark.gpu
def test_trains_under_the_sync_debug_mode(example):
    devices.require_gpu()
    try:
        early, late = example.train(torch.device("cuda"))
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert late < 0.8 * early

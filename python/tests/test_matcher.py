import math

import pytest
import torch
from detections import as_lists, listed, random_detections, reference_matches, reference_pairs
from support import OpRecorder

import kuhn
from kuhn.torch import FocalHungarianMatcher, HungarianMatcher, Targets, layers_of

COUNTS = [3, 0, 17, 1]
MATCHERS = {
    "detr": HungarianMatcher(cost_class=1, cost_bbox=5, cost_giou=2),
    "deformable": FocalHungarianMatcher(class_cost=2, bbox_cost=5, giou_cost=2),
    "gamma": HungarianMatcher(4, 1, 1, 0.6, focal_gamma=0.5),
    "groups": FocalHungarianMatcher(groups=3),
    "repeats": HungarianMatcher(repeats=3, groups=2, threads=2),
}
each_matcher = pytest.mark.parametrize("matcher", MATCHERS.values(), ids=MATCHERS)


def test_takes_each_librarys_arguments():
    for matcher in (
        HungarianMatcher(2, 5, 3),
        HungarianMatcher(class_cost=2, bbox_cost=5, giou_cost=3),
    ):
        assert (matcher.cost_class, matcher.cost_bbox, matcher.cost_giou) == (2, 5, 3)
        assert matcher.focal_alpha is None
    assert kuhn.torch.FocalHungarianMatcher(2, 5, 2).focal_alpha == 0.25
    with pytest.raises(ValueError, match="all be 0"):
        HungarianMatcher(0, 0, 0)


@each_matcher
def test_gives_the_published_pairs_under_either_librarys_keys(matcher):
    logits, boxes, targets = random_detections(COUNTS)
    expected = reference_pairs(matcher, logits[0], boxes[0], targets)
    pairs = matcher({"pred_logits": logits[0].requires_grad_(), "pred_boxes": boxes[0]}, targets)
    assert as_lists(pairs) == expected
    assert {index.dtype for pair in pairs for index in pair} == {torch.int64}
    renamed = [{"class_labels": each["labels"], "boxes": each["boxes"]} for each in targets]
    assert as_lists(matcher({"logits": logits[0], "pred_boxes": boxes[0]}, renamed)) == expected


def test_takes_the_groups_as_lw_detr_passes_them():
    logits, boxes, targets = random_detections(COUNTS)
    pairs = FocalHungarianMatcher()({"logits": logits[0], "pred_boxes": boxes[0]}, targets, 3)
    assert as_lists(pairs) == reference_pairs(MATCHERS["groups"], logits[0], boxes[0], targets)


@each_matcher
def test_matches_all_layers_at_once(matcher):
    logits, boxes, targets = random_detections(COUNTS)
    matches = matcher.match_layers(logits, boxes, targets)
    matches.check()
    assert matches.valid.all()
    assert matches.status.shape == matches.has_bad_query.shape == (2, 4, matcher.groups)
    assert listed(matches) == reference_matches(matcher, logits, boxes, targets)

    padded = matcher.match_layers(logits, boxes, Targets.padded(targets, 20))
    assert padded.valid.shape == (2 * 4 * 12,)
    assert listed(padded) == reference_matches(matcher, logits, boxes, targets, padded_to=20)


LAYER_FORMS = {
    "list": list,
    "permuted": lambda values: values.permute(3, 1, 0, 2).contiguous().permute(2, 1, 3, 0),
    "sliced": lambda values: list(torch.cat([values, values], 2)[:, :, 12:]),
    "unlike strides": lambda values: [values[0].mT.contiguous().mT, *values[1:]],
    "unlike types": lambda values: [values[0].double(), *values[1:]],
    "float64": torch.Tensor.double,
}


@pytest.mark.parametrize("layers", [3, 25])
@pytest.mark.parametrize("form", LAYER_FORMS.values(), ids=LAYER_FORMS)
def test_layers_may_lie_anyhow(form, layers):
    logits, boxes, targets = random_detections([2, 4], layers)
    expected = listed(MATCHERS["detr"].match_layers(logits, boxes, targets))
    assert listed(MATCHERS["detr"].match_layers(form(logits), form(boxes), targets)) == expected


@pytest.mark.parametrize("key", ["aux_outputs", "auxiliary_outputs"])
def test_finds_the_layers_of_a_models_outputs(key):
    logits, boxes, targets = random_detections(COUNTS, layers=3)
    *others, last = [{"logits": a, "pred_boxes": b} for a, b in zip(logits, boxes, strict=True)]
    matches = MATCHERS["detr"].match_layers(*layers_of({**last, key: others}), targets)
    assert listed(matches) == reference_matches(MATCHERS["detr"], logits, boxes, targets)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@pytest.mark.parametrize("name", ["detr", "deformable"])
def test_narrow_floats_are_read_exactly(name, dtype):
    logits, boxes, targets = random_detections(COUNTS, queries=40)
    logits, boxes = logits.to(dtype), boxes.to(dtype)
    narrow = [{"labels": t["labels"].int(), "boxes": t["boxes"].to(dtype)} for t in targets]
    for wanted in (targets, narrow):
        with torch.autocast("cpu", dtype=dtype):
            matches = MATCHERS[name].match_layers(logits, boxes, wanted)
        assert listed(matches) == reference_matches(MATCHERS[name], logits, boxes, wanted)


@pytest.mark.parametrize("counts", [[0, 0], [0, 2]])
def test_an_empty_image_may_hold_default_tensors(counts):
    logits, boxes, targets = random_detections(counts)
    expected = reference_pairs(MATCHERS["detr"], logits[0], boxes[0], targets)
    targets[0] = {"labels": torch.tensor([]), "boxes": torch.tensor([])}
    pairs = MATCHERS["detr"]({"logits": logits[0], "pred_boxes": boxes[0]}, targets)
    assert as_lists(pairs) == expected
    assert Targets.padded(targets, 2).counts.tolist() == counts


def test_bad_predictions_are_flagged_and_come_last():
    logits, boxes, targets = random_detections([3, 2], queries=5)
    logits[0, 0, :2], boxes[0, 0, 2:4, 1] = math.nan, math.inf
    matcher = HungarianMatcher()
    best = reference_pairs(matcher, logits[0, :, 4:], boxes[0, :, 4:], targets)[0][1]
    pairs = matcher({"logits": logits[0], "pred_boxes": boxes[0]}, targets)
    assert as_lists(pairs)[0] == ([0, 1, 4], sorted({0, 1, 2} - set(best)) + best)
    assert matcher.has_bad_query.flatten().tolist() == [True, False]


def test_a_label_out_of_range_is_reported():
    logits, boxes, targets = random_detections([2, 3], layers=1)
    targets[1]["labels"][0] = 5
    matches = HungarianMatcher().match_layers(logits, boxes, targets)
    assert matches.valid.tolist() == [True] * 2 + [False] * 3
    with pytest.raises(kuhn.SolveError, match="problem 1: invalid cost"):
        matches.check()
    with pytest.raises(RuntimeError, match="label is out of range"):
        HungarianMatcher()({"logits": logits[0], "pred_boxes": boxes[0]}, targets)


MISUSES = {
    "every layer needs": lambda logits, boxes, wanted: (logits, boxes[..., :3], wanted),
    "layers of logits": lambda logits, boxes, wanted: (list(logits), list(boxes[1:]), wanted),
    "at least one layer": lambda logits, boxes, wanted: ([], [], wanted),
    "there are 1 images": lambda logits, boxes, wanted: (logits[:, 1:], boxes[:, 1:], wanted),
    "do not fit": lambda *given: (*given[:2], given[2]._replace(labels=given[2].labels[1:])),
    "sum of the target": lambda *given: (*given[:2], given[2]._replace(counts=[2, 2])),
    "one device": lambda *given: (*given[:2], given[2].to("meta")),
    "among the groups": lambda logits, boxes, wanted: (logits[:, :, 1:], boxes[:, :, 1:], wanted),
}


@pytest.mark.parametrize("message", MISUSES)
def test_misuse_is_named(message):
    logits, boxes, targets = random_detections([2, 3])
    with pytest.raises(ValueError, match=message):
        MATCHERS["groups"].match_layers(*MISUSES[message](logits, boxes, Targets.joined(targets)))


@pytest.mark.parametrize("join", [Targets.joined, lambda targets: Targets.padded(targets, 17)])
def test_the_op_is_well_formed(join):
    logits, boxes, targets = random_detections(COUNTS)
    wanted = join(targets)
    with OpRecorder() as recorder:
        MATCHERS["repeats"].match_layers(list(logits), list(boxes), wanted)
    torch.library.opcheck(recorder.op, recorder.args)


def test_the_module_compiles_once_for_any_counts():
    graphs = []
    matcher = MATCHERS["deformable"]
    compiled = torch.compile(
        matcher,
        fullgraph=True,
        dynamic=True,
        backend=lambda graph, _: graphs.append(graph) or graph,
    )
    for counts in ([3, 7], [20, 6]):
        logits, boxes, targets = random_detections(counts)
        pairs = compiled({"logits": logits[0], "pred_boxes": boxes[0]}, targets)
        assert as_lists(pairs) == reference_pairs(matcher, logits[0], boxes[0], targets)
    assert len(graphs) == 1

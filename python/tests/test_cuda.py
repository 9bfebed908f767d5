"""The CUDA path. Each test runs for PyTorch and CuPy, on the stand-in runtime and on a real GPU."""

import copy
import sys
import time
from functools import partial

import devices
import numpy as np
import pytest
import standin_devices
import torch
from detections import as_lists, listed, random_detections, reference_matches, reference_pairs
from support import (
    COST_TYPES,
    DUALS,
    FIELDS,
    OpRecorder,
    assert_pairs_are_scipys,
    assert_same_fields,
    fields_of,
    random,
    tensor,
)

import kuhn
from kuhn import _device
from kuhn.torch import FocalHungarianMatcher, HungarianMatcher, Targets

DEVICES = {
    "torch-standin": lambda: standin_devices.on_standin(standin_devices.Torch),
    "cupy-standin": lambda: standin_devices.on_standin(standin_devices.CuPy),
    "torch-gpu": devices.torch_on_gpu,
    "cupy-gpu": devices.cupy_on_gpu,
}


def named(prefix):
    return [
        pytest.param(name, marks=[pytest.mark.gpu] if name.endswith("gpu") else [])
        for name in DEVICES
        if name.startswith(prefix)
    ]


@pytest.fixture(params=named(""))
def device(request):
    with DEVICES[request.param]() as chosen:
        yield chosen


def only(prefix):
    return pytest.mark.parametrize("device", named(prefix), indirect=True)


def assert_equals_host(device, solution, expected):
    """Duals are not unique, so the back ends' may differ."""
    assert_same_fields(fields_of(solution, device.get), fields_of(expected), ignoring=DUALS)


# Each takes costs of [4, 9, 12].
CALLS = {
    "matrix": lambda cost: kuhn.assign(cost[1], maximize=True),
    "batch": lambda cost: kuhn.assign(cost.reshape(2, 2, 9, 12), cost_limit=0.1),
    "strided": lambda cost: kuhn.assign(cost[1::2, 2:, ::3].swapaxes(1, 2)),
    "list": lambda cost: kuhn.assign([cost[0], cost[1, :0], cost[3, 2:].swapaxes(0, 1)]),
    "padded": lambda cost: kuhn.assign(cost, row_counts=[9, 1, 4, 0], col_counts=[3, 12, 0, 5]),
    "diagonal": lambda cost: kuhn.assign(cost, col_counts=[3, 0, 7, 2], layout="diagonal_blocks"),
    "columns": lambda cost: kuhn.assign(
        cost[0], col_counts=[2, 10], layout="column_blocks", offset_pair_cols=True
    ),
    "no problems": lambda cost: kuhn.assign(cost[:0]),
    "no columns": lambda cost: kuhn.assign(cost[:, :, :0]),
    "points": lambda cost: kuhn.match_points(cost[:2, :, :3], cost[2:, 1:, 3:6], x_counts=[9, 4]),
}


@pytest.mark.parametrize("dtype", ["float32", "int64"])
@pytest.mark.parametrize("shift", [0, 10**6])
def test_matches_points_wherever_they_lie(device, dtype, shift):
    start = 2**60 if dtype == "int64" else 0
    x = (1000 * random(2, 20, 2)).astype(dtype) + start
    y = (1000 * random(2, 15, 2, seed=1)).astype(dtype) + start + shift
    clouds = device.put(x), device.put(y)
    found = device.enqueue_only(lambda: kuhn.match_points(*clouds, metric="sqeuclidean"))
    assert_equals_host(device, found, kuhn.match_points(x, y, metric="sqeuclidean"))


@pytest.mark.parametrize("name", CALLS)
def test_only_enqueues_and_equals_the_host(device, name):
    values = random(4, 9, 12, dtype="float32")
    cost = device.put(values)
    assert_equals_host(device, device.enqueue_only(lambda: CALLS[name](cost)), CALLS[name](values))


@pytest.mark.parametrize("name", ["matrix", "batch", "list", "columns", "no columns", "points"])
def test_a_warm_start_only_enqueues(device, name, monkeypatch):
    values = random(4, 9, 12, dtype="float32")
    cost, expected = device.put(values), CALLS[name](values)
    earlier = CALLS[name](device.put(random(4, 9, 12, seed=1)))
    for function in (kuhn.assign, kuhn.match_points):
        monkeypatch.setattr(kuhn, function.__name__, partial(function, warm_start=earlier))
    assert_equals_host(device, device.enqueue_only(lambda: CALLS[name](cost)), expected)


def test_a_warm_start_must_lie_beside_the_costs(device):
    values = random(3, 4)
    cost = device.put(values)
    for hint in (kuhn.assign(values), kuhn.assign(torch.tensor(values))):
        with pytest.raises((TypeError, ValueError), match="warm_start and the costs must"):
            kuhn.assign(cost, warm_start=hint)


@only("torch")
@pytest.mark.parametrize("name", CALLS)
def test_the_op_equals_the_host(device, name):
    values = random(4, 9, 12)
    cost = device.put(values)
    with OpRecorder() as recorded:
        solution = CALLS[name](cost)
    assert recorded.op is not None
    assert_equals_host(device, solution, CALLS[name](values))


def test_reads_every_type(device):
    for dtype in COST_TYPES:
        values = (random(2, 7, 5) * 100).astype(dtype)
        found = kuhn.assign(device.put(values))
        total = device.get(found.total)
        assert total.tolist() == kuhn.assign(values).total.tolist()
        assert total.dtype == (np.float64 if values.dtype.kind == "f" else np.int64)
        duals = device.get(found.row_duals).sum(-1) + device.get(found.col_duals).sum(-1)
        np.testing.assert_allclose(duals, total, atol=1e-9)


@only("torch")
def test_reads_bfloat16(device):
    values = tensor(6, 9).bfloat16()
    cost = device.put(values.view(torch.int16).numpy()).view(torch.bfloat16)
    assert device.get(kuhn.assign(cost).total) == kuhn.assign(values).total.item()


@only("cupy")
def test_reads_negative_strides(device):
    values = random(2, 5, 6)
    found = kuhn.assign(device.put(values)[::-1, :, ::-1])
    assert_equals_host(device, found, kuhn.assign(values[::-1, :, ::-1]))


@only("torch")
def test_takes_counts_in_a_cpu_tensor(device):
    values, counts = random(2, 5, 6), torch.tensor([6, 1])
    cost = device.put(values)
    found = device.enqueue_only(lambda: kuhn.assign(cost, col_counts=counts))
    assert_equals_host(device, found, kuhn.assign(values, col_counts=counts))


def test_a_problem_too_large_for_shared_memory_gets_a_workspace(device):
    values = random(9000, 12)
    cost = device.put(values)
    assert_equals_host(device, device.enqueue_only(lambda: kuhn.assign(cost)), kuhn.assign(values))


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
def test_a_graph_replays_on_new_costs_and_counts(device, dtype):
    cost, counts = device.put(random(3, 8, 5)), device.put(np.array([5, 5, 5], dtype))
    found, replay = device.capture(lambda: kuhn.assign(cost, col_counts=counts))
    for seed, sizes in enumerate([[2, 0, 5], [1, 4, 3]], start=1):
        device.overwrite(cost, random(3, 8, 5, seed=seed))
        device.overwrite(counts, np.array(sizes, dtype))
        replay()
        expected = kuhn.assign(tensor(3, 8, 5, seed=seed), col_counts=torch.tensor(sizes))
        assert_equals_host(device, found, expected)


@pytest.mark.parametrize("shape", [(), (3,), (2, 3), (6,)])
def test_counts_on_the_device_repeat_along_the_batch(device, shape):
    values = random(2, 3, 8, 5)
    counts = np.resize([2, 0, 5, 1, 4, 3], shape)
    repeated = torch.tensor(np.resize(counts, 6))
    cost, sizes = device.put(values), device.put(counts)
    found = kuhn.assign(cost, row_counts=sizes, col_counts=sizes, offset_pair_cols=True)
    expected = kuhn.assign(
        torch.tensor(values), row_counts=repeated, col_counts=repeated, offset_pair_cols=True
    )
    assert_equals_host(device, found, expected)
    points = torch.tensor(values)
    expected = kuhn.match_points(points, points, y_counts=repeated)
    assert_equals_host(device, kuhn.match_points(cost, cost, y_counts=sizes), expected)
    with pytest.raises(ValueError, match=r"col_counts has the shape \(2,\), but the batch"):
        kuhn.assign(cost, col_counts=device.put(np.array([1, 1])))


# Each allocates something that its caller never sees. They take costs of [2, 3, 8, 5], six counts
# and a matrix too large for shared memory.
TEMPORARIES = {
    "outputs": lambda cost, counts, tall: kuhn.assign(cost),
    "merged batch": lambda cost, counts, tall: kuhn.assign(cost.swapaxes(0, 1)),
    "strided counts": lambda cost, counts, tall: kuhn.assign(cost, col_counts=counts[::2]),
    "points": lambda cost, counts, tall: kuhn.match_points(cost, cost, x_counts=counts[::2]),
    "workspace": lambda cost, counts, tall: kuhn.assign(tall),
}


@only("cupy")
@pytest.mark.parametrize("name", TEMPORARIES)
def test_a_cupy_graph_writes_to_no_memory_that_the_pool_hands_out(device, name, monkeypatch):
    monkeypatch.setattr(_device, "MOST_PACKED_BYTES", 0)
    values = random(2, 3, 8, 5), np.array([5, 9, 2, 9, 3, 9]), random(30000, 2)
    arrays = [device.put(each) for each in values]
    found, replay = device.capture(lambda: TEMPORARIES[name](*arrays))
    if name == "outputs":
        del found
    kuhn.assign(arrays[0][0, 0])  # A later call must not release what the graph holds.
    bystanders = device.take_free_memory()
    replay()
    assert not any(device.get(array).any() for array in bystanders)
    if name != "outputs":
        np.testing.assert_allclose(device.get(found.total), TEMPORARIES[name](*values).total)


@only("cupy")
def test_a_cupy_graphs_memory_returns_to_the_pool_after_the_graph(device):
    cost = device.put(random(8, 5))
    kuhn.assign(cost)
    before = device.used_bytes()
    replay = device.capture(lambda: kuhn.assign(cost))[1]
    assert device.used_bytes() > before
    del replay
    # CUDA reports a graph's end from a thread of its own, and kuhn's next call acts on that.
    deadline = time.monotonic() + 5
    while device.used_bytes() > before:
        assert time.monotonic() < deadline
        kuhn.assign(cost).check()


@only("cupy")
def test_a_cupy_graph_may_allocate_and_free_its_own_memory(device):
    cost = device.put(random(8, 5))
    with device.cupy.cuda.using_allocator(device.cupy.cuda.malloc_async):
        shape, replay = device.capture(lambda: kuhn.assign(cost).col_of_row.shape)
    assert shape == (8,)
    replay()
    replay()  # CUDA refuses this if the graph has not freed what it allocated.


def test_a_bad_count_on_the_device_fails_only_its_problem(device):
    found = kuhn.assign(device.put(random(2, 4, 3)), col_counts=device.put(np.array([2, 4])))
    assert device.get(found.pair_count).tolist() == [2, 0]
    with pytest.raises(kuhn.SolveError, match="problem 1: invalid size"):
        found.check()


def test_linear_sum_assignment_stays_on_the_device(device):
    values = random(7, 5)
    pairs = kuhn.linear_sum_assignment(device.put(values))
    assert_pairs_are_scipys([[device.get(side) for side in pairs]], [values])
    with pytest.raises(ValueError, match="matrix contains invalid numeric entries"):
        kuhn.linear_sum_assignment(device.put(values * np.nan))


def test_kuhn_scipy_brings_the_pairs_to_the_host(device):
    values = random(7, 5)
    pairs = kuhn.scipy.linear_sum_assignment(device.put(values))
    assert [type(side) for side in pairs] == [np.ndarray] * 2
    assert_pairs_are_scipys([pairs], [values])


def test_64_bit_integers_are_not_made_floats_unseen(device):
    with pytest.raises(ValueError, match="give the matrices one type"):
        kuhn.assign([device.put(np.eye(2, dtype=np.int64)), device.put(random(2, 2))])


@only("cupy")
def test_pairs_are_found_on_the_costs_device(device):
    values = random(2, 7, 5)
    pairs = kuhn.assign(device.put(values)).pairs()
    assert_pairs_are_scipys([[device.get(side) for side in pair] for pair in pairs], values)


@pytest.mark.parametrize("device", ["torch-standin", "cupy-standin"], indirect=True)
def test_a_build_without_cuda_says_how_to_get_it(device):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "kuhn._cuda", None)
        with pytest.raises(RuntimeError, match="put nvcc on PATH"):
            kuhn.assign(device.put(random(2, 2)))


@pytest.mark.parametrize("device", ["torch-standin", "cupy-standin"], indirect=True)
def test_an_old_driver_is_named_beside_the_toolkit(device):
    cost = device.put(random(2, 2))
    with pytest.raises(RuntimeError, match=r"built with CUDA 1\d\.\d.*driver supports CUDA 11\.8"):
        device.memory.runtime.with_driver(11080, lambda: kuhn.assign(cost))


@pytest.fixture
def gpu():
    with devices.torch_on_gpu() as device:
        yield device


@pytest.mark.gpu
@pytest.mark.parametrize("mode", ["default", "reduce-overhead"])
def test_inductor_compiles_it(gpu, mode):
    def match(cost, counts):
        found = kuhn.assign(cost * 2, col_counts=counts)
        return [getattr(found, field) for field in FIELDS]

    compiled = torch.compile(match, fullgraph=True, mode=mode)
    for seed in range(4):
        cost, counts = gpu.put(random(6, 30, 9, seed=seed)), gpu.put(np.arange(6) + seed)
        torch.testing.assert_close(compiled(cost, counts), match(cost, counts))


@pytest.mark.gpu
def test_the_gradient_never_waits(gpu):
    values = tensor(10, 9).requires_grad_()
    cost = gpu.put(values.numpy(force=True)).requires_grad_()

    def gradient(cost):
        total = kuhn.assign(cost, col_counts=[2, 7], layout="column_blocks").total
        return torch.autograd.grad(total.sum(), cost)[0]

    np.testing.assert_equal(
        gpu.get(gpu.enqueue_only(lambda: gradient(cost))), gradient(values).numpy()
    )


@pytest.mark.gpu
def test_autocast_and_pairs_work_on_half_precision_products(gpu):
    features = gpu.put(random(4, 20, 8, dtype="float32"))
    with torch.autocast("cuda"):
        cost = features @ features[:, :6].mT
        found = kuhn.assign(cost)
    totals = [
        matrix.double()[pair].sum().item() for matrix, pair in zip(cost, found.pairs(), strict=True)
    ]
    assert totals == kuhn.assign(cost.cpu()).total.tolist()


def put_all(device, values):
    if isinstance(values, torch.Tensor):
        return device.put(values.numpy())
    if isinstance(values, dict):
        return {key: put_all(device, value) for key, value in values.items()}
    return [put_all(device, value) for value in values]


@only("torch")
@pytest.mark.parametrize("matcher", [HungarianMatcher(1, 5, 2), FocalHungarianMatcher(groups=2)])
def test_the_matcher_only_enqueues(device, matcher):
    logits, boxes, targets = random_detections([3, 0, 21], queries=60)
    logits = logits.half()
    scores, places, wanted = put_all(device, [logits, boxes, targets])
    outputs = {"pred_logits": scores[-1], "pred_boxes": places[-1]}
    pairs = device.enqueue_only(lambda: matcher(outputs, wanted))
    assert as_lists(pairs, device.get) == reference_pairs(matcher, logits[-1], boxes[-1], targets)
    matches = device.enqueue_only(lambda: matcher.match_layers(list(scores), list(places), wanted))
    assert listed(matches, device.get) == reference_matches(matcher, logits, boxes, targets)


@only("torch")
def test_a_graph_replays_on_new_targets(device):
    matcher = FocalHungarianMatcher(2, 5, 2, repeats=2)
    logits, boxes, targets = random_detections([1, 1, 1], queries=90)
    scores, places, wanted = put_all(device, [logits, boxes, Targets.padded(targets, 9)])
    matches, replay = device.capture(lambda: matcher.match_layers(scores, places, Targets(*wanted)))
    for seed, counts in enumerate([[9, 0, 4], [0, 0, 0], [2, 7, 1]]):
        targets = random_detections(counts, seed=seed)[2]
        for array, values in zip(wanted, Targets.padded(targets, 9), strict=True):
            device.overwrite(array, values.numpy())
        replay()
        assert listed(matches, device.get) == reference_matches(matcher, logits, boxes, targets, 9)


@only("torch")
def test_changing_one_of_the_matches_leaves_the_others_fit_for_backward(device):
    logits, boxes, targets = random_detections([2, 3])
    scores, places, wanted = put_all(device, [logits, boxes, Targets.padded(targets, 4)])
    matches = HungarianMatcher().match_layers(scores, places, Targets(*wanted))
    version = matches.query._version
    for field in (matches.valid, matches.status, matches.has_bad_query):
        torch.autograd.graph.increment_version(field)
    assert matches.query._version == version


@pytest.mark.parametrize("device", ["torch-standin"], indirect=True)
def test_results_are_pickled_without_the_allocation_that_they_share(device):
    logits, boxes, targets = random_detections([2, 3])
    scores, places, wanted = put_all(device, [logits, boxes, targets])
    matches, solution = HungarianMatcher().match_layers(scores, places, wanted), kuhn.assign(scores)
    with device.running_operations():
        # `copy` asks for what `pickle` would store.
        stored_matches, stored_solution = copy.copy(matches), copy.copy(solution)
    for field in (*stored_matches, *[getattr(stored_solution, name) for name in FIELDS]):
        assert field.untyped_storage().nbytes() == field.nbytes
    assert listed(stored_matches, device.get) == listed(matches, device.get)


@only("torch")
def test_tensors_on_different_devices_are_refused_by_the_ops_too(device):
    """No pointer is queried, so a kernel would read the host's memory."""
    logits, boxes, targets = random_detections([2, 3])
    padded = Targets.padded(targets, 4)
    scores, places, wanted = put_all(device, [logits, boxes, padded])
    for call, position, stray in [
        (lambda: kuhn.assign(list(scores[0])), 0, [scores[0, 0], logits[0, 1]]),
        (lambda: kuhn.match_points(places, places), 1, boxes),
        (lambda: HungarianMatcher().match_layers(scores, places, Targets(*wanted)), 1, [boxes]),
        (
            lambda: HungarianMatcher().match_layers(scores, places, Targets(*wanted)),
            4,
            padded.counts,
        ),
    ]:
        with OpRecorder() as recorded:
            call()
        with pytest.raises(ValueError, match=r"must be on one device, not on cuda:. and cpu"):
            recorded.op(*recorded.args[:position], stray, *recorded.args[position + 1 :])
    with pytest.raises(ValueError, match="must be on one device"):
        kuhn.assign([scores[0, 0], logits[0, 1]])
    with pytest.raises(ValueError, match="must be on one device"):
        HungarianMatcher().match_layers(scores, places, padded)

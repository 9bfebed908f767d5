"""The registered ops, under everything that traces or transforms a call."""

import subprocess
import sys

import pytest
import torch
from support import FIELDS, OpRecorder, tensor
from torch._dynamo.testing import CompileCounterWithBackend
from torch.fx.experimental.proxy_tensor import make_fx

import kuhn
from kuhn._settings import Settings


def outputs(solution):
    return tuple([getattr(solution, name) for name in FIELDS])


def assert_equal(actual, expected):
    torch.testing.assert_close(actual, expected, rtol=0, atol=0, equal_nan=True)


# Each takes costs of [3, rows, at least 6] and three counts.
CALLS = {
    "matrix": lambda cost, _: outputs(kuhn.assign(cost[0], cost_limit=0.2)),
    "batch": lambda cost, _: outputs(kuhn.assign(cost[None], col_counts=[4, 0, 2])),
    "integers": lambda cost, _: outputs(kuhn.assign((cost * 1e6).int(), maximize=True)),
    "list": lambda cost, _: outputs(kuhn.assign([cost[0], cost[1].T])),
    "count tensor": lambda cost, counts: outputs(kuhn.assign(cost, col_counts=counts)),
    "diagonal": lambda cost, _: outputs(
        kuhn.assign(cost, col_counts=[1, 3, 2], layout="diagonal_blocks", offset_pair_cols=True)
    ),
    "columns": lambda cost, counts: outputs(
        kuhn.assign(cost[0], col_counts=counts, layout="column_blocks", max_cols=4)
    ),
    "points": lambda cost, counts: outputs(kuhn.match_points(cost, 1 - cost, y_counts=counts)),
    "warm start": lambda cost, counts: outputs(
        kuhn.assign(cost, warm_start=(counts[:, None].expand(cost.shape[:2]), cost[:, 0]))
    ),
    "warm integer points": lambda cost, _: outputs(
        kuhn.match_points((9e3 * cost).long(), cost, warm_start=(cost[..., 0], cost[..., 1]))
    ),
    "scipy": lambda cost, _: kuhn.linear_sum_assignment(cost[0]),
}
COUNTS = torch.tensor([3, 0, 2])


@pytest.fixture(params=CALLS)
def call(request):
    torch.compiler.reset()
    return CALLS[request.param]


def test_passes_opcheck(call):
    with OpRecorder() as recorded:
        call(tensor(3, 5, 7), COUNTS)
    first, *rest = recorded.args
    for cost in first if isinstance(first, list) else [first]:
        cost.requires_grad_(cost.is_floating_point())
    assert set(torch.library.opcheck(recorded.op, (first, *rest)).values()) == {"SUCCESS"}


def test_compiles_once_for_any_number_of_targets(call):
    counter = CompileCounterWithBackend("aot_eager")
    compiled = torch.compile(call, fullgraph=True, dynamic=True, backend=counter)
    for targets in (7, 6, 30, 12):
        cost = tensor(3, 12, targets)
        assert_equal(compiled(cost, COUNTS), call(cost, COUNTS))
    assert counter.frame_count == 1


def test_compiles_once_for_any_list_of_counts():
    def match(cost, counts):
        return outputs(kuhn.assign(cost, col_counts=counts, layout="column_blocks"))

    counter = CompileCounterWithBackend("aot_eager")
    compiled = torch.compile(match, fullgraph=True, dynamic=True, backend=counter)
    for counts in ([3, 5, 4], [7, 0, 1], [2, 2, 20]):
        cost = tensor(10, sum(counts))
        assert_equal(compiled(cost, counts), match(cost, counts))
    assert counter.frame_count == 1


def test_a_compiled_total_has_a_gradient():
    compiled = torch.compile(
        lambda cost: kuhn.assign(cost).total.sum(), fullgraph=True, backend="aot_eager"
    )
    cost = tensor(2, 4, 3).requires_grad_()
    compiled(cost).backward()
    assert_equal(cost.grad.argmax(1), kuhn.assign(cost).row_of_col)


def test_inductor_can_make_the_first_call(monkeypatch):
    """The ops are then registered in the middle of a trace."""
    program = (
        "import torch, kuhn;"
        "print(torch.compile(kuhn.assign, fullgraph=True)(torch.eye(2)).col_of_row.tolist())"
    )
    # Skips inductor's probing of the C++ compiler, which takes most of the time.
    monkeypatch.setenv("TORCHINDUCTOR_VEC_ISA_OK", "1")
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[1, 0]\n"


@pytest.mark.parametrize("maps_counts", [False, True])
def test_vmap_equals_a_loop(call, maps_counts):
    cost, counts = (
        tensor(3, 2, 5, 7),
        torch.stack([COUNTS, COUNTS.flip(0) if maps_counts else COUNTS]),
    )
    calls = [call(cost[:, index], counts[index]) for index in (0, 1)]
    expected = tuple(torch.stack(output) for output in zip(*calls, strict=True))
    mapped = torch.vmap(call, (1, 0 if maps_counts else None))
    assert_equal(mapped(cost, counts if maps_counts else COUNTS), expected)


def test_every_way_to_differentiate_agrees():
    def total(cost):
        return kuhn.assign(cost).total

    cost = tensor(2, 4, 3).requires_grad_()
    (expected,) = torch.autograd.grad(total(cost).sum(), cost)
    assert expected.sum() == 6
    assert_equal(torch.autograd.grad(torch.vmap(total)(cost).sum(), cost)[0], expected)
    assert_equal(torch.vmap(torch.func.grad(total))(cost), expected)
    assert_equal(torch.func.jacfwd(total)(cost[0].detach()), expected[0])


def test_autocast_does_not_round_the_costs():
    cost = 1 + torch.eye(2) * 1e-6
    with torch.autocast("cpu", torch.bfloat16):
        assert kuhn.assign(cost).col_of_row.tolist() == [1, 0]
        assert torch.vmap(lambda c: kuhn.assign(c).col_of_row)(cost[None]).tolist() == [[1, 0]]


def test_a_trace_records_the_solve_and_not_its_result():
    traced = make_fx(lambda cost: kuhn.assign(cost).col_of_row)(tensor(6, 6))
    assert_equal(traced(tensor(6, 6, seed=1)), kuhn.assign(tensor(6, 6, seed=1)).col_of_row)


def test_meta_tensors_give_shapes(call):
    expected = call(tensor(3, 5, 7), COUNTS)
    actual = call(tensor(3, 5, 7).to("meta"), COUNTS.to("meta"))
    assert [(t.shape, t.dtype) for t in actual] == [(t.shape, t.dtype) for t in expected]


@pytest.mark.parametrize("name", ["assign", "match_points"])
def test_an_op_ends_with_the_settings_in_their_order(name):
    kuhn.assign(torch.ones(1, 1))  # Registers the ops.
    names = tuple(each.name for each in getattr(torch.ops.kuhn, name).default._schema.arguments)
    assert names[-len(Settings._fields) :] == Settings._fields

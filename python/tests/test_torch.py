"""Tensors on the CPU, called eagerly."""

import pytest
import torch
from support import (
    COST_TYPES,
    assert_pairs_are_scipys,
    assert_same_fields,
    fields_of,
    random,
    tensor,
)

import kuhn


@pytest.mark.parametrize("dtype", [*COST_TYPES, "bfloat16", "float8_e4m3fn"])
def test_reads_every_type(dtype):
    cost = (tensor(12, 20) * 100).to(getattr(torch, dtype)).T
    best = kuhn.assign(cost.double().numpy()).total
    rows, cols = kuhn.linear_sum_assignment(cost)
    assert rows.dtype == cols.dtype == torch.int64
    assert cost.double()[rows, cols].sum() == best
    found = kuhn.assign(cost)
    assert found.total == best
    assert found.total.dtype == (torch.float64 if cost.is_floating_point() else torch.int64)


@pytest.mark.parametrize(
    "cost",
    [
        tensor(6, 4),
        tensor(0, 4),
        tensor(0, 3, 4),
        tensor(3, 9, 9)[1:, ::2, 3:],
        tensor(6, 4).expand(2, 3, 6, 4),
        tensor(2, 3, 4, 5).permute(1, 0, 3, 2),
        torch.complex(tensor(4, 4), tensor(4, 4)).conj().imag,
        torch.nn.Parameter(tensor(2, 5, 3)),
    ],
    ids=[
        "matrix",
        "empty",
        "no problems",
        "sliced",
        "expanded",
        "permuted",
        "negated",
        "parameter",
    ],
)
def test_equals_numpy(cost):
    expected = fields_of(kuhn.assign(cost.numpy(force=True)))
    assert_same_fields(fields_of(kuhn.assign(cost), lambda t: t.numpy(force=True)), expected)


def test_solves_a_list_of_views():
    costs = [*tensor(7, 10).split([3, 0, 7], dim=1), tensor(2, 5).float()]
    assert_pairs_are_scipys(kuhn.assign(costs).pairs(), costs)


@pytest.mark.parametrize("dtype", [torch.uint8, torch.int32, torch.int64])
def test_counts_in_a_tensor_do_not_change_any_shape(dtype):
    cost, counts = tensor(2, 3, 5, 4), torch.tensor([4, 0, 2], dtype=dtype)
    found = kuhn.assign(cost, col_counts=counts)
    assert found.pair_valid.view(2, 3, 4).sum(-1).tolist() == [[4, 0, 2]] * 2
    own = [layer[image, :, :count] for layer in cost for image, count in enumerate(counts)]
    assert_pairs_are_scipys(found.pairs(), own)


def test_linear_sum_assignment_raises_as_scipy_does():
    with pytest.raises(ValueError, match="cost matrix is infeasible"):
        kuhn.linear_sum_assignment(torch.full((2, 2), torch.inf, requires_grad=True))
    with pytest.raises(ValueError, match=r"expected a matrix \(2-D array\), got a 3 array"):
        kuhn.linear_sum_assignment(tensor(2, 2, 2))


@pytest.mark.parametrize(
    ("cost", "options", "error", "message"),
    [
        (tensor(2, 2).cfloat(), {}, TypeError, "cost must hold real numbers"),
        (tensor(2, 2).to_sparse(), {}, TypeError, "cost must be a dense tensor"),
        (tensor(3), {}, ValueError, "cost must have at least 2"),
        ([tensor(2, 2), random(2, 2)], {}, TypeError, "matrices in cost must all be torch.Tensor"),
        ([tensor(2, 2), tensor(2, 2).to("meta")], {}, ValueError, "on one device"),
        (tensor(2, 3, 3), {"col_counts": tensor(2)}, TypeError, "col_counts must hold integers"),
        (tensor(2, 3, 3), {"col_counts": torch.tensor([1])}, ValueError, "col_counts has the"),
        (tensor(2, 3, 3), {"col_counts": torch.tensor([1, 4])}, ValueError, "column count is 4"),
    ],
)
def test_errors_name_the_argument(cost, options, error, message):
    with pytest.raises(error, match=message):
        kuhn.assign(cost, **options)


DIFFERENTIABLE = {
    "matrix": lambda cost: kuhn.assign(cost[0]),
    "batch": lambda cost: kuhn.assign(cost[None], maximize=True),
    "limit": lambda cost: kuhn.assign(cost, cost_limit=0.1),
    "list": lambda cost: kuhn.assign([cost[0], cost[1, :0], cost[2].T]),
    "padded": lambda cost: kuhn.assign(cost, col_counts=[2, 0, 5], offset_pair_cols=True),
    "diagonal": lambda cost: kuhn.assign(cost, col_counts=[2, 0, 3], layout="diagonal_blocks"),
    "columns": lambda cost: kuhn.assign(
        cost[0], col_counts=torch.tensor([1, 3]), layout="column_blocks", offset_pair_cols=True
    ),
    "no targets": lambda cost: kuhn.assign(
        cost[0, :, :0], col_counts=torch.tensor([0, 0]), layout="column_blocks", max_cols=2
    ),
    "points": lambda cost: kuhn.match_points(cost[:2], cost[1:, :3], x_counts=[4, 2]),
    "squared": lambda cost: kuhn.match_points(cost[0], cost[1], metric="squared_euclidean"),
}


@pytest.mark.parametrize("name", DIFFERENTIABLE)
def test_the_total_has_the_optimums_gradient(name):
    solve, cost = DIFFERENTIABLE[name], tensor(3, 4, 5)
    expected = fields_of(solve(cost))
    cost.requires_grad_()
    assert_same_fields(fields_of(solve(cost), lambda t: t.detach().numpy()), expected)
    assert torch.autograd.gradcheck(lambda cost: solve(cost).total, cost, fast_mode=True)


@pytest.mark.parametrize(
    "solve",
    [
        lambda cost, counts: kuhn.assign(cost, row_counts=counts),
        lambda cost, counts: kuhn.match_points(cost, torch.ones(2, 3, 3), x_counts=counts),
    ],
)
def test_nan_padding_stays_out_of_the_gradient(solve):
    cost = tensor(2, 3, 3).half()
    cost[1] = torch.nan
    total = solve(cost.requires_grad_(), torch.tensor([3, 0])).total
    total.sum().backward()
    assert total.isfinite().all()
    assert cost.grad[0].abs().sum() > 0
    assert cost.grad[1].abs().sum() == 0

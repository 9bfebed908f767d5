import gc
import pickle

import numpy as np
import pytest
import scipy.optimize
from hypothesis import given
from hypothesis import strategies as st
from support import (
    assert_pairs_are_scipys,
    assert_same_fields,
    fields_of,
    matrices,
    random,
    sum_of,
)

import kuhn
from kuhn import Status


@given(matrices(), st.booleans(), st.sampled_from(["automatic", "shortest_paths", "auction"]))
def test_every_output_describes_one_optimal_matching(cost, maximize, method):
    found = kuhn.assign(cost, maximize=maximize, method=method)
    rows, cols = found.pair_row, found.pair_col
    assert found.status is Status.OPTIMAL
    assert type(found.total) is (float if cost.dtype.kind == "f" else int)
    best = sum_of(cost, *scipy.optimize.linear_sum_assignment(cost, maximize))
    assert found.total == sum_of(cost, rows, cols) == best
    assert found.pair_count == found.pair_valid.sum() == min(cost.shape)
    assert found.col_of_row[rows].tolist() == cols.tolist()
    assert found.row_of_col[cols].tolist() == rows.tolist()
    assert (found.col_of_row >= 0).sum() == (found.row_of_col >= 0).sum() == len(rows)
    slack = cost - found.row_duals[:, None] - found.col_duals
    assert ((-slack if maximize else slack) >= -1e-9).all()
    assert found.row_duals.sum() + found.col_duals.sum() == pytest.approx(best, abs=1e-9)


@pytest.mark.parametrize(
    ("options", "col_of_row", "status"),
    [
        ({}, [-1, -1, -1], Status.INVALID_COST),
        ({"nan_is_forbidden": True}, [-1, -1, -1], Status.INFEASIBLE),
        ({"nan_is_forbidden": True, "partial": True}, [1, 0, -1], Status.OPTIMAL),
        ({"nan_is_forbidden": True, "cost_limit": 10}, [0, -1, -1], Status.OPTIMAL),
    ],
)
def test_options_reach_the_solver(options, col_of_row, status):
    cost = [[1, 50, np.inf], [60, np.inf, np.inf], [np.inf, np.inf, np.nan]]
    found = kuhn.assign(cost, **options)
    assert (found.col_of_row.tolist(), found.status) == (col_of_row, status)
    assert found.pairs()[1].tolist() == [col for col in col_of_row if col >= 0]


@pytest.mark.parametrize("batch", [(1,), (5,), (2, 3), (2, 1, 3), (0,), (2, 0)])
@pytest.mark.parametrize("order", ["C", "F"])
def test_keeps_any_batch_dimensions(batch, order):
    cost = random(*batch, 6, 4).copy(order)
    found = kuhn.assign(cost, threads=2)
    assert found.col_of_row.shape == found.row_duals.shape == (*batch, 6)
    assert found.row_of_col.shape == found.col_duals.shape == (*batch, 4)
    assert found.total.shape == found.status.shape == found.pair_count.shape == batch
    assert found.pair_problem.tolist() == np.arange(found.total.size).repeat(4).tolist()
    assert_pairs_are_scipys(found.pairs(), cost.reshape(-1, 6, 4))


COUNTS = [3, 0, 7, 2]
BLOCKS = np.split(random(5, sum(COUNTS)), np.cumsum(COUNTS)[:-1], axis=1)


def among_nans(width, starts):
    cost = np.full((len(BLOCKS), 5, width), np.nan)
    for matrix, block, start in zip(cost, BLOCKS, starts, strict=True):
        matrix[:, start : start + block.shape[1]] = block
    return cost


@pytest.mark.parametrize("offset", [False, True])
@pytest.mark.parametrize(
    ("layout", "cost"),
    [
        ("padded", among_nans(7, [0, 0, 0, 0])),
        ("diagonal_blocks", among_nans(12, [0, 3, 3, 10])),
        ("column_blocks", np.hstack(BLOCKS)),
    ],
)
def test_every_ragged_layout_equals_a_list(layout, cost, offset):
    listed = kuhn.assign(BLOCKS, offset_pair_cols=offset)
    found = kuhn.assign(cost, col_counts=COUNTS, layout=layout, offset_pair_cols=offset)
    assert_same_fields(fields_of(found), fields_of(listed))
    if offset:
        joined = np.hstack(BLOCKS)[found.pair_row, found.pair_col]
        assert joined.sum() == pytest.approx(found.total.sum())
    else:
        assert_pairs_are_scipys(found.pairs(), BLOCKS)


def test_max_cols_sets_the_width_of_the_outputs():
    found = kuhn.assign(np.hstack(BLOCKS), col_counts=COUNTS, layout="column_blocks", max_cols=9)
    assert found.row_of_col.shape == (4, 9)
    assert_pairs_are_scipys(found.pairs(), BLOCKS)


@pytest.mark.parametrize(
    "counts",
    [[4, 0, 2], np.array([4, 0, 2], np.uint8), [[4, 0, 2]] * 2, (4, 0, 2) * 2],
    ids=["repeated", "array", "nested", "flat"],
)
def test_takes_counts_in_any_form(counts):
    cost = random(2, 3, 5, 4)
    found = kuhn.assign(cost, row_counts=3, col_counts=counts)
    own = [
        cost[layer, image, :3, :count] for layer in (0, 1) for image, count in enumerate([4, 0, 2])
    ]
    assert_pairs_are_scipys(found.pairs(), own)


def test_a_list_may_mix_shapes_types_and_forms():
    costs = [[[4, 1], [2, 8]], random(6, 3, dtype="float32"), random(9, 2).T, np.zeros((0, 4))]
    assert_pairs_are_scipys(kuhn.assign(costs).pairs(), costs)
    assert kuhn.assign([]).pairs() == []


def test_an_empty_matrix_does_not_round_a_list_of_integers():
    found = kuhn.assign([np.zeros((2, 0)), 2**60 + np.eye(2, dtype=np.int64)])
    assert found.total.tolist() == [0, 2**61]
    assert found.col_of_row[1].tolist() == [1, 0]


def test_a_failure_harms_only_its_own_problem():
    cost = random(3, 4, 4)
    cost[1, 2] = np.inf
    found = kuhn.assign(cost)
    assert found.status.tolist() == [Status.OPTIMAL, Status.INFEASIBLE, Status.OPTIMAL]
    assert_pairs_are_scipys(found.pairs()[::2], cost[::2])
    assert found.pair_valid.tolist() == [True] * 4 + [False] * 4 + [True] * 4
    with pytest.raises(kuhn.SolveError, match="problem 1: infeasible") as raised:
        found.check()
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.status, error.problem) == (Status.INFEASIBLE, 1)


@pytest.mark.parametrize("status", Status)
def test_statuses_are_numbered_as_in_cpp(status):
    assert status.name.lower().replace("_", " ") in str(kuhn.SolveError(status, 0))


@pytest.mark.parametrize("shape", [(4, 3), (2, 4, 3)])
def test_a_solution_pickles_and_its_arrays_outlive_it(shape):
    found = kuhn.assign(random(*shape))
    copied, arrays = pickle.loads(pickle.dumps(found)), fields_of(found)
    del found
    gc.collect()
    kuhn.assign(random(*shape, seed=1))
    assert_same_fields(arrays, fields_of(copied))


BATCH = np.zeros((2, 3, 4))


@pytest.mark.parametrize(
    ("cost", "options", "error", "message"),
    [
        (np.zeros(3), {}, ValueError, "cost must have at least 2"),
        (None, {}, ValueError, "cost must have at least 2"),
        ([[1, 2], [3]], {}, ValueError, "cost is not an array"),
        (np.zeros((2, 2), complex), {}, TypeError, "cost is not an array"),
        ([BATCH[0], BATCH], {}, ValueError, r"cost\[1\] must have 2"),
        (list(BATCH), {"col_counts": [1, 1]}, ValueError, "takes no row_counts, col_counts"),
        (BATCH, {"maximize": np.ones(2)}, TypeError, "maximize"),
        (BATCH, {"cost_limit": "high"}, TypeError, "cost_limit"),
        (BATCH, {"cost_limit": np.nan}, ValueError, "cost_limit"),
        (BATCH, {"threads": 0}, ValueError, "threads"),
        (BATCH, {"threads": 1.5}, TypeError, "threads"),
        (BATCH, {"method": "greedy"}, ValueError, "method.*auction"),
        (BATCH, {"layout": None}, ValueError, "layout"),
        (BATCH, {"row_counts": [1, 2, 3]}, ValueError, r"row_counts has the shape \(3,\)"),
        (BATCH, {"row_counts": [1, -1]}, ValueError, r"row_counts\[1\] is -1"),
        (BATCH, {"col_counts": [5, 1]}, ValueError, r"col_counts\[0\] is 5"),
        (BATCH, {"col_counts": [1.5, 1]}, TypeError, "col_counts must hold integers"),
        (BATCH, {"max_cols": 2}, ValueError, "max_cols"),
        (BATCH, {"layout": "diagonal_blocks"}, ValueError, "needs col_counts"),
        (BATCH, {"layout": "column_blocks", "col_counts": [1]}, ValueError, "2 dimensions"),
        (BATCH, {"layout": "diagonal_blocks", "col_counts": [3, 2]}, ValueError, "sum to 5"),
        (np.broadcast_to(np.int8(0), (2**30, 2**30, 1)), {}, MemoryError, None),
    ],
)
def test_errors_name_the_argument(cost, options, error, message):
    with pytest.raises(error, match=message):
        kuhn.assign(cost, **options)


def test_a_constant_row_above_subnormal_costs():
    cost = np.zeros((40, 40))
    cost[0] = 5e-323
    assert kuhn.assign(cost).total == 5e-323

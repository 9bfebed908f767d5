"""Inputs that look like a cost or like targets, but would be misread."""

from collections import deque

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import torch
from support import OpRecorder

import kuhn
from kuhn.torch import FocalHungarianMatcher, HungarianMatcher, Targets

COST = np.array([[1.0, 2.0], [4.0, 3.0]])
OUTPUTS = {"pred_logits": torch.zeros(1, 3, 2), "pred_boxes": torch.ones(1, 3, 4)}
TARGET = {"labels": torch.tensor([1]), "boxes": torch.ones(1, 4)}


# Each gives the columns that one entry point matches.
SOLVERS = {
    "assign": lambda cost: kuhn.assign(cost).col_of_row,
    "list": lambda cost: kuhn.assign([np.eye(2, dtype=bool), cost]).col_of_row[1],
    "linear_sum_assignment": lambda cost: kuhn.linear_sum_assignment(cost)[1],
    "lapjv": lambda cost: kuhn.lapjv(cost)[1],
}
every_solver = pytest.mark.parametrize("solve", SOLVERS.values(), ids=SOLVERS)
# Rounded to float64, its entries all tie, and the diagonal is matched.
NEAR_TIES = 2**60 + np.eye(2, dtype=np.int64)


@every_solver
def test_masked_entries_are_forbidden_pairs(solve):
    for dtype in ("float16", "float64", "int8", "uint64", ">f4"):
        masked = np.ma.masked_equal(COST.astype(dtype), 1)
        for cost in (masked, list(masked), deque(masked), [list(row) for row in masked]):
            assert solve(cost).tolist() == [1, 0]
        assert masked.data[0, 0] == 1


def test_a_mask_forbids_in_a_batch_and_when_maximising():
    masked = np.ma.masked_equal([COST, COST + 2], 4)
    assert kuhn.assign(masked, maximize=True).total.tolist() == [4, 8]
    assert kuhn.linear_sum_assignment(masked[0], True)[1].tolist() == [0, 1]
    assert kuhn.assign(np.ma.masked_less(COST, 3)).status is kuhn.Status.INFEASIBLE


@pytest.mark.parametrize(("maximize", "expected"), [(False, [1, -1, 2]), (True, [2, -1, 1])])
def test_a_masked_point_is_never_matched(maximize, expected):
    x = np.ma.masked_equal([[0, 0], [5, 99], [10, 0]], 99)
    y = np.ma.masked_invalid([[np.nan, 0], [1, 0], [9, 0]])
    found = kuhn.match_points(x, list(y), partial=True, maximize=maximize)
    assert found.col_of_row.tolist() == expected
    with pytest.raises(ValueError, match=r"^there are masked points, and y also has NaN"):
        kuhn.match_points(x, y.data)


def test_masked_counts_are_refused():
    with pytest.raises(ValueError, match=r"^row_counts has masked entries"):
        kuhn.assign(np.ones((2, 3, 3)), row_counts=[1, np.ma.masked])


@every_solver
def test_python_integers_are_exact_up_to_uint64(solve):
    assert solve([[2**63 + 1, 2**63], [0, 0]]).tolist() == [1, 0]
    assert solve([np.array([2**63 + 1, 2**63], np.uint64), [0, 0]]).tolist() == [1, 0]
    assert solve([[10**18, 0.5], [2**70, 2**80]]).tolist() == [1, 0]  # float64 holds them all.


@pytest.mark.parametrize("solve", [*SOLVERS.values(), lambda x: kuhn.match_points(x, COST)])
def test_an_integer_is_never_rounded(solve):
    for cost in (
        [[2**63 + 1, -1], [0, 0]],
        [[10**30, 1], [1, 2]],
        [[10**400, 1], [1, 2]],
        [[np.int64(2**53 + 1), 0.5], [0, 0]],
        [NEAR_TIES[0], COST[0]],
        pd.DataFrame({"wide": NEAR_TIES[0], "real": COST[0]}),
        np.ma.array(NEAR_TIES, mask=[[1, 0], [0, 0]]),
    ):
        with pytest.raises(ValueError, match=r"has the integer \d+, .* would round it"):
            solve(cost)


@pytest.mark.parametrize("convert", [np.asarray, torch.from_numpy])
def test_a_float_matrix_does_not_round_its_neighbours(convert):
    floats = convert(COST.astype(np.float16))
    assert kuhn.assign([convert(NEAR_TIES - 2**60 + 2**40), floats]).total[0] == 2**41
    assert kuhn.assign([convert(np.int32([[2**30 + 1]])), floats]).total[0] == 2**30 + 1
    with pytest.raises(ValueError, match=f"mixed types has the integer {2**60 + 1}"):
        kuhn.assign([convert(NEAR_TIES), floats])


def test_traced_calls_round_no_integer():
    cost = torch.from_numpy(NEAR_TIES)
    with OpRecorder():
        with pytest.raises(ValueError, match="give the matrices one type"):
            kuhn.assign([cost, cost.float()])
        with pytest.raises(ValueError, match="cost_limit has the integer"):
            kuhn.assign(cost, cost_limit=2**60 + 1)


@pytest.mark.parametrize("solve", [kuhn.assign, kuhn.lapjv])
def test_an_integer_limit_is_never_rounded(solve):
    for limit in (2**53 + 1, 10**400, np.int64(2**60 + 1), torch.tensor(-(2**60) - 1)):
        with pytest.raises(ValueError, match="cost_limit has the integer"):
            solve(NEAR_TIES, cost_limit=limit)
    assert kuhn.lapjv(NEAR_TIES - 1, cost_limit=2**60)[1].tolist() == [1, 0]


@pytest.mark.parametrize("solve", [*SOLVERS.values(), lambda x: kuhn.match_points(x, COST)])
@pytest.mark.parametrize("dtype", ["complex64", "timedelta64[ns]", "datetime64[s]"])
def test_only_real_numbers_pass(solve, dtype):
    odd = np.ones((2, 2), dtype)
    for cost in (odd, list(odd), [COST[0], odd[1]], [list(row) for row in odd]):
        with pytest.raises(TypeError, match=r"complex64|[mM]8|time"):
            solve(cost)


@every_solver
def test_size_is_checked_before_any_copy(solve):
    side = 2**20 + 1
    swapped = np.broadcast_to(np.ones(1, ">f8"), (side, side))
    for cost in (swapped, np.broadcast_to(np.ones(1, object), (side, side)), [swapped[0]] * side):
        with pytest.raises(ValueError, match="the shorter side"):
            solve(cost)


def test_size_is_checked_before_points_or_tensors_are_copied():
    points = torch.ones(1, dtype=torch.int8).expand(2**30, 1000)
    for cloud in (points, points.numpy()):
        with pytest.raises(ValueError, match="the shorter side"):
            kuhn.match_points(cloud, cloud)
    with pytest.raises(ValueError, match="the shorter side"):
        kuhn.assign([points[:, :1].expand(-1, 2**21), torch.ones(1, 1)])


def test_a_mask_that_hides_nothing_is_harmless():
    assert kuhn.assign(np.ma.masked_invalid(COST)).total == 4


@pytest.mark.parametrize("sparse", [scipy.sparse.csr_matrix, scipy.sparse.coo_array])
def test_a_sparse_matrix_is_named(sparse):
    with pytest.raises(TypeError, match=f"cost must be a dense array, not .*{sparse.__name__}"):
        kuhn.assign(sparse(COST))


@pytest.mark.parametrize("key", TARGET)
@pytest.mark.parametrize("convert", [torch.Tensor.tolist, torch.Tensor.numpy])
def test_targets_must_be_tensors(key, convert):
    with pytest.raises(TypeError, match="labels and boxes must be tensors"):
        HungarianMatcher()(OUTPUTS, [{**TARGET, key: convert(TARGET[key])}])


def test_joined_targets_are_sent_to_match_layers():
    with pytest.raises(TypeError, match="only match_layers takes Targets"):
        HungarianMatcher()(OUTPUTS, Targets.joined([TARGET]))


def test_a_printed_matcher_shows_its_settings():
    assert repr(HungarianMatcher(1, 5, 2, groups=3)) == (
        "HungarianMatcher(cost_class=1.0, cost_bbox=5.0, cost_giou=2.0, groups=3, repeats=1)"
    )
    assert "focal_alpha=0.25, focal_gamma=2" in repr(FocalHungarianMatcher())

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist
from support import assert_pairs_are_scipys, random

import kuhn


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int32"])
@pytest.mark.parametrize("metric", ["euclidean", "squared_euclidean", "sqeuclidean"])
def test_equals_a_solve_of_the_distances(dtype, metric):
    x, y = ((random(size, 3, seed=size) * 1000).astype(dtype) for size in (60, 45))
    cost = cdist(x, y, "euclidean" if metric == "euclidean" else "sqeuclidean")
    found = kuhn.match_points(x, y, metric=metric)
    assert_pairs_are_scipys([found.pairs()], [cost])
    assert found.total == pytest.approx(cost[found.pairs()].sum(), rel=1e-6)


def test_matches_padded_batches_of_mixed_types_and_strides():
    x, y = random(2, 3, 9, 2, dtype="float32"), np.asfortranarray(random(2, 3, 7, 2, seed=1))
    x_counts, y_counts = [9, 0, 4], [5, 7, 7]
    x[:, 2, 4:] = np.nan
    found = kuhn.match_points(x, y, x_counts=x_counts, y_counts=y_counts, threads=2)
    assert found.col_of_row.shape == (2, 3, 9)
    costs = [
        cdist(x[outer, inner, : x_counts[inner]], y[outer, inner, : y_counts[inner]])
        for outer, inner in np.ndindex(2, 3)
    ]
    assert_pairs_are_scipys(found.pairs(), costs)


@pytest.mark.parametrize("options", [{"cost_limit": 0.1}, {"maximize": True}])
def test_takes_assigns_options(options):
    x, y = random(30, 2), random(40, 2, seed=1)
    expected = kuhn.assign(cdist(x, y), **options).col_of_row
    assert kuhn.match_points(x, y, **options).col_of_row.tolist() == expected.tolist()


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean"])
@pytest.mark.parametrize("rows", [500, 400])
def test_far_float32_clouds_are_matched_as_in_float64(metric, rows):
    x, y = random(rows, 3, dtype="float32"), random(500, 3, dtype="float32", seed=1) + 1000
    cost = cdist(x, y, metric)
    found = kuhn.match_points(x, y, metric=metric)
    assert_pairs_are_scipys([found.pairs()], [cost])
    assert found.total == pytest.approx(cost[found.pairs()].sum(), rel=1e-14)


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean"])
def test_far_clouds_may_hold_points_that_are_not_finite(metric):
    x, y = random(30, 2, dtype="float32"), random(32, 2, dtype="float32", seed=1) + 1000
    x[0], y[:5, 1] = np.nan, np.inf
    rows, cols = kuhn.match_points(x, y, metric=metric, partial=True, nan_is_forbidden=True).pairs()
    assert_pairs_are_scipys([(rows - 1, cols - 5)], [cdist(x[1:], y[5:], metric)])
    assert kuhn.match_points(x, y, metric=metric).status == kuhn.Status.INVALID_COST
    assert kuhn.match_points(x[1:], y, metric=metric).status == kuhn.Status.INFEASIBLE


@pytest.mark.parametrize("convert", [np.asarray, torch.tensor])
@pytest.mark.parametrize("dtype", ["int64", "uint64"])
@pytest.mark.parametrize("delay", [3, 10**18])
def test_timestamps_keep_their_nanoseconds(convert, dtype, delay):
    order = np.random.default_rng(0).permutation(100)
    sent = 1_700_000_000 * 10**9 + 40 * np.arange(100)[:, None]
    received = (sent + delay).astype(dtype)
    found = kuhn.match_points(convert(sent[order]), convert(received), metric="sqeuclidean")
    assert found.col_of_row.tolist() == order.tolist()
    assert float(found.total) == pytest.approx(100 * delay**2, rel=1e-14)


def test_integers_are_not_rounded_to_meet_floats():
    large = kuhn.match_points([[2**60 + 1]], [[2.0**60]])
    small = kuhn.match_points([[-5]], [[0.1]])
    assert (large.total, small.total) == (1, 5.1)


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        (np.zeros(3), {}, "y must have at least 2"),
        (np.zeros((2, 4, 2)), {}, "x has points of 3 dimensions, but y of 2"),
        (np.zeros((4, 3)), {}, "batch shape"),
        (np.zeros((2, 4, 3)), {"metric": "cosine"}, "metric"),
        (np.zeros((2, 4, 3)), {"y_counts": [4, 5]}, r"y_counts\[1\] is 5"),
    ],
)
def test_errors_name_the_argument(y, options, message):
    with pytest.raises(ValueError, match=message):
        kuhn.match_points(np.zeros((2, 5, 3)), y, **options)

import numpy as np
import pytest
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

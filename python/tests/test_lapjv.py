import lap
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import matrices, random, sum_of

import kuhn


def objective(cost, result, limit):
    """What `cost_limit` minimises, once the result is seen to be consistent."""
    total, x, y = result
    assert type(total) is float
    assert (x.dtype, y.dtype, x.shape + y.shape) == (np.int32, np.int32, cost.shape)
    rows = np.flatnonzero(x >= 0)
    assert y[x[rows]].tolist() == rows.tolist()
    assert (y >= 0).sum() == len(rows)
    assert total == pytest.approx(sum_of(cost, rows, x[rows]), abs=1e-12)
    return total - len(rows) * limit if limit < np.inf else total


@settings(max_examples=300)
@given(
    matrices().filter(lambda cost: any(cost.shape)),
    st.just(np.inf) | st.integers(-40, 400).map(lambda quarters: quarters / 4),
)
def test_agrees_with_lap(cost, limit):
    expected = lap.lapjv(cost.astype(np.float64), True, limit)
    assert objective(cost, kuhn.lapjv(cost, True, limit), limit) == objective(cost, expected, limit)


@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (4, 4), (3, 5)])
@pytest.mark.parametrize("limit", [np.inf, 0.3])
def test_returns_what_lap_does(shape, limit):
    options = {"extend_cost": True, "cost_limit": limit, "return_cost": False}
    assert repr(kuhn.lapjv(random(*shape), **options)) == repr(lap.lapjv(random(*shape), **options))


@pytest.mark.parametrize("shape", [(2, 3), (0, 3), (3,), (2, 2, 2)])
def test_refuses_shapes_as_lap_does(shape):
    with pytest.raises(ValueError, match="expected") as expected:
        lap.lapjv(np.zeros(shape))
    with pytest.raises(ValueError, match="expected") as actual:
        kuhn.lapjv(np.zeros(shape))
    assert str(actual.value) == str(expected.value)


@pytest.mark.parametrize("dtype", [object, np.longdouble])
def test_converts_the_types_that_lap_does(dtype):
    cost = np.array([[1, 2], [0, 5]], dtype)
    assert repr(kuhn.lapjv(cost)) == repr(lap.lapjv(cost))


def test_solves_a_matrix_with_no_rows_and_no_columns():
    """No other test has this shape, because lap 0.5 corrupts the heap when it is given it."""
    assert objective(np.zeros((0, 0)), kuhn.lapjv(np.zeros((0, 0))), np.inf) == 0


def test_gates_with_infinity_under_a_limit():
    cost = np.array([[np.inf, np.inf], [0.25, 0.5]])
    assert repr(kuhn.lapjv(cost, cost_limit=0.8)) == repr(lap.lapjv(cost, cost_limit=0.8))
    assert kuhn.lapjv(cost, cost_limit=-np.inf)[1].tolist() == [-1, -1]


def test_sums_past_int64():
    assert kuhn.lapjv(np.full((4, 4), 2**62))[0] == 2.0**64


@pytest.mark.parametrize(
    ("cost", "limit", "message"),
    [
        ([[np.nan]], 1, "invalid numeric entries"),
        ([[np.inf]], np.inf, "infeasible"),
        ([[1]], np.nan, "cost_limit"),
    ],
)
def test_raises_where_there_is_no_answer(cost, limit, message):
    with pytest.raises(ValueError, match=message):
        kuhn.lapjv(cost, cost_limit=limit)


def iou_distance(first, second):
    corner = np.maximum(first[:, None, :2], second[:, :2])
    far_corner = np.minimum(first[:, None, :2] + first[:, None, 2:], second[:, :2] + second[:, 2:])
    overlap = (far_corner - corner).clip(min=0).prod(-1)
    return 1 - overlap / (first[:, None, 2:].prod(-1) + second[:, 2:].prod(-1) - overlap)


@pytest.mark.parametrize(("gap", "limit"), [(1, 0.8), (10, 0.5)])
def test_tracks_mot20_as_lap_does(data, gap, limit):
    table = np.loadtxt(data / "MOT20-01.gt.txt", delimiter=",")
    frames = [table[table[:, 0] == frame, 2:6] for frame in np.unique(table[:, 0])]
    assert len(frames) == 429
    for before, after in zip(frames, frames[gap:], strict=False):
        cost = iou_distance(before, after)
        expected = objective(cost, lap.lapjv(cost, True, limit), limit)
        assert objective(cost, kuhn.lapjv(cost, True, limit), limit) == pytest.approx(expected)

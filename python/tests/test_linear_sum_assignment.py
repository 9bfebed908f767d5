from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.optimize
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from support import COST_TYPES, MEMORY_FORMS, matrices, random, sum_of

import kuhn


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except (TypeError, ValueError) as error:
        return type(error), str(error)


@settings(max_examples=400)
@given(matrices(specials=(np.inf, -np.inf, np.nan)), st.booleans())
def test_agrees_with_scipy(cost, maximize):
    before = cost.tobytes()
    expected = outcome(scipy.optimize.linear_sum_assignment, cost, maximize)
    actual = outcome(kuhn.linear_sum_assignment, cost, maximize)
    assert cost.tobytes() == before
    if expected[0] is ValueError:
        assert actual == expected
    else:
        rows, cols = actual
        assert rows.dtype == cols.dtype == np.int64
        assert len(rows) == min(cost.shape)
        assert rows.tolist() == sorted(rows)
        assert sum_of(cost, rows, cols) == sum_of(cost, *expected)


@pytest.mark.parametrize("form", MEMORY_FORMS)
@pytest.mark.parametrize("shape", [(70, 45), (45, 70)])
def test_reads_every_type_in_every_memory_form(form, shape):
    for dtype in [*COST_TYPES, np.longlong, np.ulonglong]:
        cost = MEMORY_FORMS[form]((random(*shape) * 120).round().astype(dtype))
        expected = sum_of(cost, *scipy.optimize.linear_sum_assignment(cost))
        assert sum_of(cost, *kuhn.linear_sum_assignment(cost)) == expected


ODD_INPUTS = {
    "list": [[4, 1, 3], [2, 0, 5]],
    "tuples of mixed numbers": ((4, 1.5), (True, 7)),
    "rows as arrays": [np.array([4, 1]), np.array([2.0, 7])],
    "fractions": [[Fraction(1, 2), 2], [1, 4]],
    "numbers as text": [["1", "2"], ["3", "1"]],
    "beyond int64": [[10**22, 1], [1, 2]],
    "data frame": pd.DataFrame({"a": [4, 1, 3], "b": [2.5, 7, 5]}),
    "nullable data frame": pd.DataFrame({"a": [4, 1], "b": [2, 7]}, dtype="Int64"),
    "data frame with bools": pd.DataFrame({"a": [True, False], "b": [2.5, 7]}),
    "nothing masked": np.ma.array([[1, 2], [0, 5]], mask=False),
    "buffer": memoryview(random(3, 4)),
    "record field": np.rec.fromarrays([np.zeros((3, 3), "u1"), random(3, 3)]).f1,
    "broadcast": np.broadcast_to(7.0, (3, 4)),
    "no columns": [[]],
    "no rows": np.zeros((0, 3)),
    "empty list": [],
    "number": 1,
    "none": None,
    "none inside": [[None, 1], [1, 2]],
    "vector": np.zeros(3),
    "three dimensions": np.zeros((2, 2, 2)),
    "five dimensions": np.zeros((2,) * 5),
    "ragged": [[1, 2], [1]],
    "text": [["a", "b"]],
    "text array": np.array([["1", "2"]]),
    "complex list": [[1j, 2], [1, 2]],
    "complex array": np.ones((2, 2), complex),
    "object array": np.ones((2, 2), object),
    "long double": np.ones((2, 2), np.longdouble),
    "durations": np.ones((2, 2), "m8[s]"),
}


@pytest.mark.parametrize("name", ODD_INPUTS)
def test_accepts_and_refuses_what_scipy_does(name):
    expected = outcome(scipy.optimize.linear_sum_assignment, ODD_INPUTS[name])
    assert repr(outcome(kuhn.linear_sum_assignment, ODD_INPUTS[name])) == repr(expected)


@pytest.mark.parametrize("maximize", [None, 0, 2, "yes", np.True_, np.ones(2)])
def test_reads_maximize_as_scipy_does(maximize):
    cost = random(4, 4)
    expected = outcome(scipy.optimize.linear_sum_assignment, cost, maximize)
    actual = outcome(lambda: kuhn.linear_sum_assignment(cost_matrix=cost, maximize=maximize))
    assert repr(actual) == repr(expected)


@pytest.mark.parametrize("convert", [np.asarray, np.ndarray.tolist])
def test_is_exact_for_integers_that_float64_cannot_tell_apart(convert):
    cost = 2**62 + np.array([[1, 0], [0, 1]])
    assert kuhn.linear_sum_assignment(convert(cost))[1].tolist() == [1, 0]


@pytest.mark.parametrize("convert", [np.asarray, np.ndarray.tolist, torch.from_numpy])
@pytest.mark.parametrize("maximize", [False, True])
def test_kuhn_scipy_returns_numpy_arrays_as_scipy_does(convert, maximize):
    cost = convert(random(5, 3))
    expected = scipy.optimize.linear_sum_assignment(cost, maximize)
    assert repr(kuhn.scipy.linear_sum_assignment(cost, maximize)) == repr(expected)


def test_finds_the_published_optima_of_or_library(data):
    for size, optimum in [(100, 305), (400, 804), (800, 1552)]:
        numbers = (data / "orlib" / f"assign{size}.txt").read_text().split()
        cost = np.array(numbers[1:], np.int32).reshape(size, size)
        assert sum_of(cost, *kuhn.linear_sum_assignment(cost)) == optimum

"""Inputs and judges that several test files share."""

import numpy as np
import scipy.optimize
import torch
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from torch.utils._python_dispatch import TorchDispatchMode

FIELDS = (
    "col_of_row",
    "row_of_col",
    "pair_problem",
    "pair_row",
    "pair_col",
    "pair_valid",
    "pair_count",
    "total",
    "row_duals",
    "col_duals",
    "status",
)
DUALS = ("row_duals", "col_duals")
INTEGER_TYPES = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
COST_TYPES = ["bool", *INTEGER_TYPES, "float16", "float32", "float64"]

# Each gives an equal array that lies differently in memory.
MEMORY_FORMS = {
    "c": np.ascontiguousarray,
    "fortran": np.asfortranarray,
    "reversed": lambda cost: cost[::-1, ::-1].copy()[::-1, ::-1],
    "sliced": lambda cost: cost.repeat(2, 0).repeat(3, 1)[::2, ::3],
    "swapped": lambda cost: cost.astype(cost.dtype.newbyteorder()),
    "unaligned": lambda cost: np.frombuffer(b"\0" + cost.tobytes(), cost.dtype, offset=1).reshape(
        cost.shape
    ),
    "read_only": lambda cost: np.broadcast_to(cost, cost.shape),
}


def random(*shape, dtype="float64", seed=0):
    """Costs with no ties, so that every exact solver gives the same matching."""
    return np.random.default_rng(seed).random(shape).astype(dtype)


def tensor(*shape, seed=0):
    return torch.tensor(random(*shape, seed=seed))


@st.composite
def matrices(draw, dtypes=COST_TYPES, specials=()):
    """Small matrices whose sums are exact in float64, so that totals compare equal."""
    dtype = np.dtype(draw(st.sampled_from(dtypes)))
    elements = {
        "b": st.booleans(),
        "u": st.integers(0, 200),
        "i": st.integers(-100, 100),
        "f": st.integers(-100, 100).map(lambda eighths: eighths / 8),
    }[dtype.kind]
    if dtype.kind == "f" and specials:
        elements |= st.just(draw(st.sampled_from(specials)))
    cost = draw(arrays(dtype, st.tuples(st.integers(0, 9), st.integers(0, 9)), elements=elements))
    return MEMORY_FORMS[draw(st.sampled_from(list(MEMORY_FORMS)))](cost)


def sum_of(cost, rows, cols):
    """The matching's total, once it is seen to use no row or column twice."""
    assert len(set(rows.tolist())) == len(set(cols.tolist())) == len(rows)
    return np.asarray(cost, np.float64)[rows, cols].sum()


def assert_pairs_are_scipys(pairs, costs):
    for (rows, cols), cost in zip(pairs, costs, strict=True):
        expected_rows, expected_cols = scipy.optimize.linear_sum_assignment(cost)
        np.testing.assert_array_equal(rows, expected_rows)
        np.testing.assert_array_equal(cols, expected_cols)


class OpRecorder(TorchDispatchMode):
    """Keeps the last of kuhn's ops that ran. Any mode makes a call go through an op."""

    op = None

    def __torch_dispatch__(self, op, types, args=(), kwargs=None):
        if op.namespace == "kuhn":
            self.op, self.args = op, args
        return op(*args, **(kwargs or {}))


def fields_of(solution, to_numpy=np.asarray):
    return {name: to_numpy(getattr(solution, name)) for name in FIELDS}


def assert_same_fields(actual, expected, ignoring=()):
    for name in FIELDS:
        assert actual[name].shape == expected[name].shape, name
        if name not in ignoring:
            np.testing.assert_allclose(actual[name], expected[name], rtol=1e-12, err_msg=name)

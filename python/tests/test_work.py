"""The speed fuzzer's short form. It counts work, because times vary with the machine."""

import importlib
import math

import numpy as np
import pytest
import scipy.optimize

import kuhn
from kuhn import _host

SIDE = 256
SEEDS = range(150)
# In passes over the matrix. A step of bookkeeping counts as the costs that could be read meanwhile.
MOST_PASSES = 2000
MEDIAN_PASSES = 45


@pytest.fixture
def compose(repository, monkeypatch):
    monkeypatch.syspath_prepend(repository / "benchmarks" / "python")
    return importlib.import_module("compositions").compose


def test_compositions_are_solved_in_few_passes(compose):
    passes = {}
    for seed in SEEDS:
        cost, description = compose(seed, SIDE)
        case = f"{seed}: {description}"
        ours = cost[kuhn.linear_sum_assignment(cost)].astype(float)
        scipys = cost[scipy.optimize.linear_sum_assignment(cost)].astype(float)
        assert math.fsum([*ours, *-scipys]) <= 1e-12 * np.abs(ours).sum(), case
        passes[case] = _host.count_work(cost) / cost.size
    assert {case: count for case, count in passes.items() if not 1 <= count <= MOST_PASSES} == {}
    assert np.median(list(passes.values())) <= MEDIAN_PASSES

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
MOST_PASSES = 400
MEDIAN_PASSES = 21


@pytest.fixture
def load(repository, monkeypatch):
    monkeypatch.syspath_prepend(repository / "benchmarks" / "python")
    return importlib.import_module


def test_compositions_are_solved_in_few_passes(load):
    compose = load("compositions").compose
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


def test_structure_costs_as_little_in_the_columns_as_in_the_rows(load):
    for family in load("structured").STRUCTURED:
        cost = family(np.random.default_rng(0), 512, 512)
        fewer, more = sorted(_host.count_work(each.copy()) / cost.size for each in (cost, cost.T))
        # Finding equal columns takes up to three passes of its own.
        assert more <= min(3 * fewer + 3, MOST_PASSES), family.__name__

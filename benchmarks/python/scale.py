"""kuhn alone on the largest problems: time, and peak memory beyond the input."""

import itertools
import resource
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import kuhn
import numpy as np
from scipy.spatial.distance import cdist

import families
from cases import Cases
from families import Family, Rng
from isolation import NoResultError, isolated, set_deadline
from race import KUHN_LIMIT, Patience, timed
from report import format_seconds, print_header, print_row
from suite import Row

CHECKED_ROWS = 512


@dataclass
class _Task:
    solve: Callable[[], Any]
    cost_rows: Callable[[np.ndarray], np.ndarray]
    input_bytes: int
    tolerance: float  # Relative to the largest cost.


def _stored(family: Family, side: int, rng: Rng) -> _Task:
    costs = family(rng, side, side)
    return _Task(lambda: kuhn.assign(costs), lambda rows: costs[rows], costs.nbytes, 1e-11)


def _clouds(count: int, rng: Rng) -> _Task:
    x, y = rng.random((2, count, 3), np.float32)
    return _Task(
        lambda: kuhn.match_points(x, y, metric="euclidean", threads=2),
        lambda rows: cdist(x[rows], y),
        x.nbytes + y.nbytes,
        1e-6,  # kuhn's distances are float32, and cdist's are float64.
    )


def _check(task: _Task, result: Any) -> None:
    """No peer gets this far, so the duals vouch for the answer, on a sample of the rows."""
    result.check()
    side = len(result.col_of_row)
    if not np.array_equal(np.sort(result.col_of_row), np.arange(side)):
        raise ValueError("not a full matching")
    rows = np.linspace(0, side - 1, CHECKED_ROWS, dtype=np.int64)
    for some in np.array_split(rows, 16):
        costs = task.cost_rows(some)
        reduced = costs - result.col_duals
        paid = reduced[np.arange(len(some)), result.col_of_row[some]]
        if not (paid - reduced.min(1) <= task.tolerance * abs(costs).max()).all():
            raise ValueError("the duals do not prove the matching optimal")


def _peak_bytes() -> int:
    return 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _measure(task: _Task) -> Row:
    set_deadline(KUHN_LIMIT)
    before = _peak_bytes()
    seconds, result = timed(task.solve)
    extra_bytes = _peak_bytes() - before
    set_deadline(0)
    _check(task, result)
    return {"is_ok": True, "seconds": seconds, "extra_bytes": extra_bytes}


class Scale:
    def __init__(self) -> None:
        self.cases: Cases = {
            f"{family.__name__} {side}x{side}": partial(_stored, family, side)
            for side, family in itertools.product((8192, 16_384), families.LARGE)
        }
        for count in (10_000, 100_000):
            self.cases[f"match_points {count}, two threads"] = partial(_clouds, count)

    def run(self, title: str, inputs: Iterator[tuple[str, _Task]], _: Patience) -> list[Row]:
        print_header([title, "kuhn", "Input", "Peak memory beyond the input"])
        rows = []
        for case, task in inputs:
            try:
                row = isolated(partial(_measure, task))
                sizes = [f"{size / 1e6:.1f} MB" for size in (task.input_bytes, row["extra_bytes"])]
                print_row([case, format_seconds(row["seconds"]), *sizes])
            except NoResultError as error:
                row = {"is_ok": False, "fault": str(error)}
                print_row([case, str(error), "-", "-"])
            rows.append({"case": case, "input_bytes": task.input_bytes, **row})
        return rows

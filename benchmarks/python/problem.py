"""What every contender is given, and how its answer is judged."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import torch

Array = np.ndarray | torch.Tensor
Pairs = tuple[np.ndarray, np.ndarray]


def as_numpy(array: Any) -> np.ndarray:
    """Keeps every value exactly."""
    if not isinstance(array, torch.Tensor):
        return np.asarray(array)
    if array.requires_grad or array.is_cuda:
        array = array.detach().cpu()
    return (array.float() if array.dtype == torch.bfloat16 else array).numpy()


def pairs_of_map(col_of_row: Array) -> Pairs:
    cols = as_numpy(col_of_row)
    rows = np.flatnonzero(cols >= 0)
    return rows, cols[rows]


@dataclass
class Problem:
    """Some matrices. Without a `batch` they are separate calls, and times are for one of them.

    Small cases have many matrices, so that the branch predictor cannot learn the input.
    """

    matrices: Sequence[Array]
    batch: Any = None  # The same matrices, as kuhn.assign takes them in one call.
    keywords: dict[str, Any] = field(default_factory=dict)  # Of kuhn.assign; no peer needs them.
    function: str = "linear_sum_assignment"  # kuhn's, for separate calls.
    options: dict[str, Any] = field(default_factory=dict)  # Those that change the answer.
    filler: float | None = None  # A huge cost, which must not widen the tolerance.
    must_raise: bool = False

    @property
    def calls(self) -> int:
        return len(self.matrices) if self.batch is None else 1

    @property
    def is_torch(self) -> bool:
        return isinstance(self.matrices[0], torch.Tensor)

    @cached_property
    def arrays(self) -> list[np.ndarray]:
        return [as_numpy(matrix) for matrix in self.matrices]

    def terms(self, answers: Sequence[Pairs]) -> list[list[float]]:
        """For each matrix, the numbers whose sum is minimised. Raises on a bad matching."""
        return [self._terms(*each) for each in zip(self.arrays, answers, strict=True)]

    def compare(self, ours: list[list[float]], theirs: list[list[float]]) -> set[str]:
        """Who has a worse matching of some matrix: "ours", "theirs", both or neither."""
        excesses = [self._excess(*each) for each in zip(ours, theirs, strict=True)]
        return {"ours" if excess > 0 else "theirs" for excess in excesses if excess}

    def _terms(self, costs: np.ndarray, pairs: Pairs) -> list[float]:
        rows, cols = (as_numpy(side) for side in pairs)
        is_real = cols < costs.shape[1]  # A peer may have been given padding.
        rows, cols = rows[is_real], cols[is_real]
        if any((side < 0).any() or len(set(side.tolist())) < len(side) for side in (rows, cols)):
            raise ValueError("not a matching")
        sign = -1 if self.options.get("maximize") else 1
        terms = [sign * cost for cost in costs[rows, cols].tolist() if math.isfinite(cost)]
        if "cost_limit" in self.options:
            limit = sign * self.options["cost_limit"]
            return [cost - limit for cost in terms if cost < limit]
        if len(terms) < min(costs.shape) and not self.options.get("partial"):
            raise ValueError("not a full matching")
        return terms

    def _excess(self, ours: list[float], theirs: list[float]) -> float:
        if self.options.get("partial") and len(ours) != len(theirs):
            return len(theirs) - len(ours)
        if all(isinstance(term, int) for term in ours + theirs):
            return sum(ours) - sum(theirs)
        scale = 2.0**-20  # So that sums of the largest float do not overflow.
        excess = math.fsum([scale * term for term in ours] + [-scale * term for term in theirs])
        rounding = 1e-12 * math.fsum(scale * abs(term) for term in ours if term != self.filler)
        return excess if abs(excess) > rounding else 0

"""What `assign` and `match_points` return."""

import contextlib
from enum import IntEnum
from typing import Any, Protocol

from kuhn import _host


class Status(IntEnum):
    """How one problem's solve ended."""

    OPTIMAL = 0
    INFEASIBLE = 1
    INVALID_COST = 2
    INVALID_SIZE = 3
    CANCELLED = 4


# Quicker than calling the class.
_STATUSES = tuple(Status)


class SolveError(ValueError):
    """A problem has no optimal matching. `problem` is its flat index in the batch."""

    def __init__(self, status: Status, problem: int) -> None:
        super().__init__(status, problem)
        self.status = status
        self.problem = problem

    def __str__(self) -> str:
        return f"problem {self.problem}: {_host.describe(self.status)}"


class Outputs(Protocol):
    """A solve's outputs, in the order of `_host.OUTPUT_SCHEMA`. Each may be made on demand."""

    def __getitem__(self, index: int, /) -> Any: ...


_PLACES = {name: index for index, (name, *_) in enumerate(_host.OUTPUT_SCHEMA)}
OUTPUT_COUNT = len(_PLACES)
COL_OF_ROW = _PLACES["col_of_row"]
ROW_OF_COL = _PLACES["row_of_col"]
PAIR_PROBLEM = _PLACES["pair_problem"]
PAIR_ROW = _PLACES["pair_row"]
PAIR_COL = _PLACES["pair_col"]
PAIR_VALID = _PLACES["pair_valid"]
PAIR_COUNT = _PLACES["pair_count"]
TOTAL = _PLACES["total"]
ROW_DUALS = _PLACES["row_duals"]
COL_DUALS = _PLACES["col_duals"]
STATUS = _PLACES["status"]


class Solution:
    """The results of one call, as arrays of the costs' framework, on their device.

    Below, `...` stands for the batch dimensions. Only `check` and `pairs` wait for a GPU.
    """

    __slots__ = ("_outputs",)

    def __init__(self, outputs: Outputs) -> None:
        self._outputs = outputs

    @property
    def col_of_row(self) -> Any:
        """int64 `[..., rows]`: each row's column, or -1."""
        return self._outputs[COL_OF_ROW]

    @property
    def row_of_col(self) -> Any:
        """int64 `[..., cols]`: each column's row, or -1."""
        return self._outputs[ROW_OF_COL]

    @property
    def pair_problem(self) -> Any:
        """int64 `[slots]`: the flat index of each slot's problem."""
        return self._outputs[PAIR_PROBLEM]

    @property
    def pair_row(self) -> Any:
        """int64 `[slots]`: ascending within a problem; 0 in a spare slot."""
        return self._outputs[PAIR_ROW]

    @property
    def pair_col(self) -> Any:
        """int64 `[slots]`: 0 in a spare slot."""
        return self._outputs[PAIR_COL]

    @property
    def pair_valid(self) -> Any:
        """bool `[slots]`: whether the slot holds a pair. A problem's pairs come first."""
        return self._outputs[PAIR_VALID]

    @property
    def pair_count(self) -> Any:
        """int64 `[...]`: the number of pairs."""
        return self._outputs[PAIR_COUNT]

    @property
    def total(self) -> Any:
        """`[...]`: the sum of the matched costs, float64 or, for integer costs, int64."""
        return self._outputs[TOTAL]

    @property
    def row_duals(self) -> Any:
        """float64 `[..., rows]`: u, where `u[i] + v[j] <= cost[i, j]` when minimising."""
        return self._outputs[ROW_DUALS]

    @property
    def col_duals(self) -> Any:
        """float64 `[..., cols]`: v."""
        return self._outputs[COL_DUALS]

    @property
    def status(self) -> Any:
        """int32 `[...]`: values of `Status`. For one NumPy matrix, the member itself."""
        status = self._outputs[STATUS]
        return _STATUSES[status] if type(status) is int else status

    def check(self) -> None:
        """Raise `SolveError` for the first problem that is not optimal."""
        with self._device_scope():
            check_statuses(self._outputs[STATUS])

    def pairs(self) -> Any:
        """The real pairs as `(rows, cols)`; for a batch, a flat list with one for each problem."""
        with self._device_scope():
            valid = self.pair_valid
            rows, cols = self.pair_row[valid], self.pair_col[valid]
            if self.col_of_row.ndim == 1:
                return rows, cols
            counts = _to_list(self.pair_count)
        found, start = [], 0
        for count in counts:
            found.append((rows[start : start + count], cols[start : start + count]))
            start += count
        return found

    def _device_scope(self) -> Any:
        """CuPy works on the current device, which need not be the arrays'."""
        return getattr(self._outputs, "device_scope", contextlib.nullcontext)()

    def __reduce__(self) -> tuple[Any, ...]:
        return Solution, ([unshared(self._outputs[index]) for index in range(OUTPUT_COUNT)],)

    def __repr__(self) -> str:
        return (
            f"Solution(status={self.status!r}, total={self.total!r}, "
            f"col_of_row={self.col_of_row!r})"
        )


def unshared(output: Any) -> Any:
    """`output` in a form to pickle. CUDA tensors share one allocation, which PyTorch would store
    whole for each, and which `torch.save` refuses because their types differ."""
    return output.clone() if getattr(output, "is_cuda", False) else output


def check_statuses(statuses: Any) -> None:
    for problem, status in enumerate(_to_list(statuses)):
        if status != Status.OPTIMAL:
            raise SolveError(Status(status), problem)


def _to_list(values: Any) -> list[int]:
    return [values] if isinstance(values, int) else values.reshape(-1).tolist()

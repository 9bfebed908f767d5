from collections.abc import Callable
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

# A `kuhn._settings.Settings`, or a plain tuple in its order, which may leave out the warm start.
_Settings: TypeAlias = tuple[Any, ...]

_Results = TypeVar("_Results")

__version__: str
DTYPE_NAMES: tuple[str, ...]
# For each output: its name, what it has one value for, its dtype, and its dtype for integer costs.
OUTPUT_SCHEMA: tuple[tuple[str, Literal["row", "col", "slot", "problem"], str, str], ...]

class ForeignArray:
    """Another framework's array. `strides` are in elements, with the batch dimensions merged."""

    def __init__(
        self,
        owner: object,
        address: int,
        dtype: int,
        shape: tuple[int, ...],
        strides: tuple[int, ...],
        /,
    ) -> None: ...

class Outputs:
    def __getitem__(self, index: int, /) -> NDArray[Any] | int | float: ...
    def array(self, index: int, /) -> NDArray[Any]: ...

class OutputLayout:
    def locate(self, index: int, /) -> tuple[int, tuple[int, ...], tuple[int, ...], int]:
        """An output's dtype, shape, strides and offset, in elements."""

def assign(
    cost: object,
    row_counts: object,
    col_counts: object,
    layout: str,
    max_cols: int | None,
    settings: _Settings,
    context: None,
    /,
) -> Outputs: ...
def match_points(
    x: object,
    y: object,
    x_counts: object,
    y_counts: object,
    metric: str,
    settings: _Settings,
    context: None,
    /,
) -> Outputs: ...
def match_detections(
    logits: list[ForeignArray],
    boxes: list[ForeignArray],
    targets: tuple[ForeignArray, ForeignArray, object],
    cost: tuple[bool, float, float, float, float, float, int, int],
    allocate: Callable[[int, int], tuple[_Results, tuple[int, ...], int]],
    settings: _Settings,
    context: None,
    /,
) -> _Results:
    """`targets` is labels, boxes and counts, and `cost` is as in `kuhn::detection_cost`.

    `allocate(slots, workspace_bytes)` gives what this call is to return, the address of each field
    of `kuhn.torch.Matches`, and the address of the workspace."""

def linear_sum_assignment(
    cost_matrix: object, maximize: bool, /
) -> tuple[NDArray[np.int64], NDArray[np.int64]]: ...
def lapjv(
    cost: object, extend_cost: bool, cost_limit: float, return_cost: bool, /
) -> tuple[Any, ...]: ...
def count_work(cost: object, /) -> int:
    """For the tests: the work that solving `cost` takes, in costs read."""

def require_size(rows: int, cols: int, /) -> None: ...
def require_matrix_as_scipy(rank: int, /) -> None: ...
def raise_as_scipy(status: int, /) -> None: ...
def describe(status: int, /) -> str: ...

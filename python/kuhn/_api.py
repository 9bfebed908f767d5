"""The public functions.

Each only picks the framework. They are Python functions because torch.compile cannot trace into
compiled ones.
"""

from __future__ import annotations

import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from numpy import ndarray

from kuhn import _host
from kuhn._settings import Settings
from kuhn._solution import Solution

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    Method = Literal["automatic", "shortest_paths", "auction"]
    Map = NDArray[np.int32]


def framework_of(value: Any) -> Any:
    """The module that handles a PyTorch or CuPy array, found without importing either."""
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(value, torch.Tensor):
        import kuhn._torch  # Far quicker to repeat than `from kuhn import`.

        return kuhn._torch
    cupy = sys.modules.get("cupy")
    if cupy is not None and isinstance(value, cupy.ndarray):
        import kuhn._cupy

        return kuhn._cupy
    return None


def _duals_of(warm_start: Any) -> tuple[Any, Any]:
    if isinstance(warm_start, Solution):
        return warm_start.row_duals, warm_start.col_duals
    if isinstance(warm_start, (tuple, list)) and len(warm_start) == 2:
        row_duals, col_duals = warm_start
        if row_duals is not None and col_duals is not None:
            return row_duals, col_duals
    raise TypeError("warm_start must be a Solution or a pair (row_duals, col_duals)")


def linear_sum_assignment(cost_matrix: Any, maximize: bool = False) -> tuple[Any, Any]:
    """Solve one problem, as `scipy.optimize.linear_sum_assignment` does.

    Returns the matched rows, ascending, and their columns, as int64 arrays. A tensor gives tensors
    on its own device. Raises `ValueError` if the matrix is infeasible or holds NaN.
    """
    if type(cost_matrix) is not ndarray and (framework := framework_of(cost_matrix)):
        return framework.linear_sum_assignment(cost_matrix, maximize)  # type: ignore[no-any-return]
    return _host.linear_sum_assignment(cost_matrix, maximize)


@overload
def lapjv(
    cost: ArrayLike,
    extend_cost: bool = ...,
    cost_limit: float = ...,
    return_cost: Literal[True] = ...,
) -> tuple[float, Map, Map]: ...
@overload
def lapjv(
    cost: ArrayLike,
    extend_cost: bool = ...,
    cost_limit: float = ...,
    *,
    return_cost: Literal[False],
) -> tuple[Map, Map]: ...
@overload
def lapjv(
    cost: ArrayLike, extend_cost: bool = ..., cost_limit: float = ..., return_cost: bool = ...
) -> tuple[Any, ...]: ...
def lapjv(
    cost: ArrayLike,
    extend_cost: bool = False,
    cost_limit: float = math.inf,
    return_cost: bool = True,
) -> tuple[Any, ...]:
    """Solve one problem on the host, as `lap.lapjv` does.

    Returns the total (if `return_cost`), each row's column and each column's row, with -1 for
    unmatched. A rectangle needs `extend_cost`. Under `cost_limit`, the sum of
    `cost - cost_limit` is minimised over any number of pairs.
    """
    return _host.lapjv(cost, extend_cost, cost_limit, return_cost)


def assign(
    cost: Any,
    *,
    maximize: bool = False,
    cost_limit: float | None = None,
    partial: bool = False,
    nan_is_forbidden: bool = False,
    row_counts: Any = None,
    col_counts: Any = None,
    layout: Literal["padded", "diagonal_blocks", "column_blocks"] = "padded",
    max_cols: int | None = None,
    offset_pair_cols: bool = False,
    warm_start: Solution | tuple[Any, Any] | None = None,
    method: Method = "automatic",
    threads: int = 1,
    progress: bool = False,
) -> Solution:
    """Solve one problem or a batch exactly. On CUDA it only enqueues work, and never waits.

    A problem with no solution does not raise: see `Solution.status` and `Solution.check`.

    Args:
        cost: A matrix, an array `[..., rows, cols]` or a list of matrices. +inf or a mask
            forbids a pair.
        maximize: Find the largest total. The infinities swap roles.
        cost_limit: Minimise the sum of `cost - cost_limit` over any number of pairs.
        partial: Find the largest matching that avoids forbidden pairs, and the cheapest of those.
        nan_is_forbidden: Treat NaN and the wrong-signed infinity as forbidden pairs.
        row_counts: Each problem's number of rows. The rest is padding, and is never used.
        col_counts: Each problem's number of columns.
        layout: Where a problem's columns lie: first in its own matrix ("padded"), or after those
            of the problems before it, in `[batch, rows, all cols]` ("diagonal_blocks") or in
            `[rows, all cols]` ("column_blocks").
        max_cols: In the block layouts, a bound on `col_counts` that sets the outputs' width.
        offset_pair_cols: Add the columns of all earlier problems to `pair_col`.
        warm_start: An earlier `Solution` of the same shape, or its `(row_duals, col_duals)`. Any
            values give an optimal result, and those of a similar problem give it sooner.
        method: Every method is exact: only the time differs.
        threads: How many threads a solve on the host may use.
        progress: Show a bar on standard error during a solve on the host.
    """
    # In the order of `Settings`. Making one would add a quarter to a small call on a NumPy array.
    settings: tuple[Any, ...] = (
        maximize,
        cost_limit,
        partial,
        nan_is_forbidden,
        offset_pair_cols,
        method,
        threads,
        progress,
    )
    if warm_start is not None:
        settings += _duals_of(warm_start)
    if type(cost) is not ndarray:
        is_list = isinstance(cost, (list, tuple)) and cost and getattr(cost[0], "ndim", 0) == 2
        if framework := framework_of(cost[0] if is_list else cost):
            named = Settings(*settings)
            return Solution(framework.assign(cost, row_counts, col_counts, layout, max_cols, named))
    return Solution(_host.assign(cost, row_counts, col_counts, layout, max_cols, settings, None))


def match_points(
    x: Any,
    y: Any,
    *,
    metric: Literal["euclidean", "squared_euclidean", "sqeuclidean"] = "euclidean",
    maximize: bool = False,
    cost_limit: float | None = None,
    partial: bool = False,
    nan_is_forbidden: bool = False,
    x_counts: Any = None,
    y_counts: Any = None,
    warm_start: Solution | tuple[Any, Any] | None = None,
    method: Method = "automatic",
    threads: int = 1,
    progress: bool = False,
) -> Solution:
    """Match two point clouds by distance, without storing a large cost matrix.

    `x` is `[..., rows, dimensions]` and `y` is `[..., cols, dimensions]`. In a padded batch,
    `x_counts` and `y_counts` give each cloud's size. The other arguments are `assign`'s.
    """
    settings: tuple[Any, ...]  # As in `assign`.
    settings = (maximize, cost_limit, partial, nan_is_forbidden, False, method, threads, progress)
    if warm_start is not None:
        settings += _duals_of(warm_start)
    if framework := framework_of(x) or framework_of(y):
        named = Settings(*settings)
        return Solution(framework.match_points(x, y, x_counts, y_counts, metric, named))
    return Solution(_host.match_points(x, y, x_counts, y_counts, metric, settings, None))


def get_include() -> str:
    """The folder for a compiler's include path, to find `<kuhn/kuhn.hpp>` and `<kuhn/kuhn.cuh>`."""
    return str(Path(_host.__file__).parent / "include")

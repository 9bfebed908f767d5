"""SciPy's assignment function, with SciPy's results: NumPy arrays, whatever the input."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from numpy import ndarray

from kuhn import _api, _host

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

__all__ = ["linear_sum_assignment"]


def linear_sum_assignment(
    cost_matrix: Any, maximize: bool = False
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Solve one problem, as `scipy.optimize.linear_sum_assignment` does.

    Returns the matched rows, ascending, and their columns. Costs on a GPU are solved there, and
    only the result is copied. Raises `ValueError` if the matrix is infeasible or holds NaN.
    """
    if type(cost_matrix) is not ndarray and (framework := _api.framework_of(cost_matrix)):
        rows, cols = framework.linear_sum_assignment(cost_matrix, maximize)
        return framework.to_numpy(rows), framework.to_numpy(cols)
    return _host.linear_sum_assignment(cost_matrix, maximize)

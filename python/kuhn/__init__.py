"""Exact linear sum assignment for NumPy, PyTorch and CuPy, on CPUs and CUDA."""

from kuhn._api import assign, get_include, lapjv, linear_sum_assignment, match_points
from kuhn._host import __version__
from kuhn._solution import Solution, SolveError, Status

__all__ = [
    "Solution",
    "SolveError",
    "Status",
    "__version__",
    "assign",
    "get_include",
    "lapjv",
    "linear_sum_assignment",
    "match_points",
]

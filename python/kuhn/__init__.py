"""Exact linear sum assignment for NumPy, PyTorch and CuPy, on CPUs and CUDA."""

import importlib
from types import ModuleType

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


def __getattr__(name: str) -> ModuleType:
    """The submodules are imported on first use, since `kuhn.torch` needs PyTorch."""
    if name in ("scipy", "torch"):
        return importlib.import_module(f"kuhn.{name}")
    raise AttributeError(f"module 'kuhn' has no attribute {name!r}")

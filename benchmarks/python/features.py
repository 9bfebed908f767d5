"""One case for each cost type, layout, option, function and failure, small and large."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch

import families
from cases import Cases, separate
from families import Family, Rng

SHAPES = ((12, 12), (300, 100), (700, 700))


def _scaled_to(dtype: str, costs: np.ndarray) -> np.ndarray:
    """Integers reach a million, or about as far as their type does."""
    if np.dtype(dtype).kind == "b":
        return costs > 0.3
    scale = min(np.iinfo(dtype).max / 2, 1e6) if np.dtype(dtype).kind in "iu" else 1
    return (costs.astype(np.float64) * scale).astype(dtype)


def _every_other(costs: np.ndarray) -> np.ndarray:
    return costs.repeat(2, axis=1)[:, ::2]


def _gated(filler: float) -> Family:
    """Far pairs get the filler. Some rows have no other choice."""

    def family(rng: Rng, rows: int, cols: int) -> np.ndarray:
        costs = families.points(rng, rows, cols)
        costs[costs > np.quantile(costs, 2 / max(rows, cols))] = filler
        return costs

    return family


def _overwritten(where: Any, value: float) -> Callable[[np.ndarray], np.ndarray]:
    def convert(costs: np.ndarray) -> np.ndarray:
        costs[where] = value
        return costs

    return convert


def _two_columns_want_one_row(costs: np.ndarray) -> np.ndarray:
    costs[1:, -2:] = np.inf
    return costs


def _forbidden_as_nan(costs: np.ndarray) -> np.ndarray:
    return np.where(np.isinf(costs), np.float32(np.nan), costs)


def _as_tensor(dtype: torch.dtype, costs: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(costs if dtype.is_floating_point else costs * 1e6).to(dtype)


def _features() -> dict[str, dict[str, Any]]:
    """The arguments of `separate`. Unless stated, costs are float32 `points` in C order."""
    dtypes = ("float16", "float32", "float64", "bool", "int8", "uint8", "int16", "int32", "int64")
    tensor_dtypes = (torch.float16, torch.bfloat16, torch.float32, torch.float64, torch.int64)
    limit = {"cost_limit": 0.125}
    largest = float(np.finfo(np.float32).max)
    return {
        **{dtype: {"convert": partial(_scaled_to, dtype)} for dtype in dtypes},
        "int64 near 2^62": {"convert": lambda costs: (costs * 2.0**62).astype(np.int64)},
        "float64 near 1e300": {"convert": lambda costs: costs.astype(np.float64) * 1e300},
        "column-major": {"convert": np.asfortranarray},
        "every other column": {"convert": _every_other},
        "negative strides": {"convert": np.flip},
        "big-endian": {"convert": partial(_scaled_to, ">f4")},
        "maximize": {"options": {"maximize": True}},
        "assign": {"function": "assign"},
        **{
            f"method {method}": {"function": "assign", "keywords": {"method": method}}
            for method in ("shortest_paths", "auction")
        },
        "lapjv": {"function": "lapjv"},
        "cost_limit": {"function": "assign", "options": limit},
        "tracking lapjv cost_limit": {
            "family": families.tracking,
            "function": "lapjv",
            "options": {"cost_limit": 0.75},
        },
        "forbidden": {"family": families.mostly_forbidden},
        "partial": {"family": _gated(np.inf), "function": "assign", "options": {"partial": True}},
        "nan_is_forbidden": {
            "family": families.mostly_forbidden,
            "convert": _forbidden_as_nan,
            "function": "assign",
            "options": {"nan_is_forbidden": True},
        },
        "filler 1e6": {"family": _gated(1e6), "filler": 1e6},
        "filler FLT_MAX": {"family": _gated(largest), "filler": largest},
        "constant": {"convert": np.ones_like},
        "error: NaN last": {"convert": _overwritten((-1, -1), np.nan), "must_raise": True},
        "error: no choice": {"convert": _overwritten(np.s_[:, -1], np.inf), "must_raise": True},
        "error: too few choices": {"convert": _two_columns_want_one_row, "must_raise": True},
        **{str(dtype): {"convert": partial(_as_tensor, dtype)} for dtype in tensor_dtypes},
        "torch column-major": {"convert": lambda costs: torch.as_tensor(np.asfortranarray(costs))},
        "torch assign": {"convert": torch.from_numpy, "function": "assign"},
        "torch cost_limit": {"convert": torch.from_numpy, "function": "assign", "options": limit},
        "torch requires_grad": {"convert": lambda costs: torch.tensor(costs, requires_grad=True)},
    }


def features() -> Cases:
    return {
        f"{rows}x{cols} {name}": separate(
            rows=rows, cols=cols, **{"family": families.points, **details}
        )
        for rows, cols in SHAPES
        for name, details in _features().items()
    }

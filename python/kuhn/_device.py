"""What PyTorch and CuPy share on the way to the CUDA back end."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable, Sequence
from typing import Any

from kuhn import _host
from kuhn._settings import Settings
from kuhn._solution import PAIR_COL, PAIR_ROW, STATUS, Outputs

_NO_CUDA = """\
this build of kuhn has no CUDA support, and it never copies a GPU's costs to the host unasked.
Install the CUDA toolkit, put nvcc on PATH, and install kuhn again from its source:
    pip install --force-reinstall --no-deps --no-cache-dir -Ccmake.define.KUHN_CUDA=ON <source>
Or move the costs to the CPU first."""

# A workspace that shares the outputs' allocation is not freed until they are. Programs collect
# solutions, so a workspace above this size gets an allocation of its own.
MOST_PACKED_BYTES = 1 << 20


@functools.cache
def back_end() -> Any:
    """`kuhn._cuda`. It has `kuhn._host`'s cost sources, and each takes a last argument

    `(device, stream, allocate, most_packed_bytes)`. The caller must have checked that every array
    lies on `device`. `allocate(shape, dtype)` gives an array and its address.

    The result is one int64 array with its `OutputLayout`. It holds all the outputs, and a workspace
    of up to `most_packed_bytes`. If that is None, the result is a tuple of separate outputs.
    """
    try:
        return importlib.import_module("kuhn._cuda")
    except ModuleNotFoundError:
        raise RuntimeError(_NO_CUDA) from None


class PackedOutputs:
    """Outputs in one allocation, since eleven would take longer than the launch."""

    __slots__ = ("_layout", "_memory", "_view")

    def __init__(self, memory: Any, layout: _host.OutputLayout, view: Callable[..., Any]) -> None:
        self._memory = memory
        self._layout = layout
        self._view = view

    def __getitem__(self, index: int) -> Any:
        return self._view(self._memory, *self._layout.locate(index))


def pairs_as_scipy(solve: Callable[..., Outputs], cost: Any, maximize: bool) -> tuple[Any, Any]:
    """`linear_sum_assignment` through a framework's `assign`. It waits for the status alone."""
    _host.require_matrix_as_scipy(cost.ndim)
    outputs = solve(cost, None, None, "padded", None, Settings(maximize=maximize))
    _host.raise_as_scipy(outputs[STATUS].item())
    return outputs[PAIR_ROW], outputs[PAIR_COL]


def require_size(shape: Sequence[int]) -> None:
    """Raise if matrices of `shape` are too large to solve. Call it before copying them."""
    if len(shape) >= 2:
        _host.require_size(shape[-2], shape[-1])


def require_cloud_sizes(x: Any, y: Any) -> None:
    _host.require_size(*[cloud.shape[-2] if cloud.ndim >= 2 else 1 for cloud in (x, y)])


def require_alike(names: str, arrays: Any, array_type: type[Any]) -> None:
    """Raise unless every one of `arrays` is an `array_type` on one device."""
    for array in arrays:
        if not isinstance(array, array_type):
            raise TypeError(
                f"{names} must all be {array_type.__module__}.{array_type.__name__}, "
                f"but one is {type(array).__name__}"
            )
    device = arrays[0].device
    for array in arrays:
        if array.device != device:
            raise ValueError(f"{names} must be on one device, not on {device} and {array.device}")


def require_count_shape(name: str, shape: tuple[int, ...], batch: tuple[int, ...]) -> None:
    """Raise unless counts of `shape` can be repeated along the leading dimensions of `batch`."""
    if len(shape) > len(batch) or shape != batch[len(batch) - len(shape) :]:
        raise ValueError(f"{name} has the shape {shape}, but the batch has the shape {batch}")

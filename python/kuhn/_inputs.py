"""Inputs that NumPy's own conversion would misread. binding/inputs.cpp sends them here.

A value is read as it was meant, or the call is refused: a mask is never dropped, an integer is
never rounded, and a complex number or a time never passes as a real number.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

# From here up, float64 skips some integers.
FIRST_GAP = 2**53
MIXED_LIST = "a list of matrices of mixed types"


class InputError(ValueError):
    """An argument cannot be read without changing its meaning."""


def to_array(
    name: str, source: Any, masked_as: float | None, is_forced: bool
) -> tuple[NDArray[Any], bool]:
    """`source` in a type that the solvers read, and whether it had masked entries."""
    if not any(np.ma.is_masked(part) for part in _parts(source)):
        return _to_numbers(name, source, is_forced), False
    if masked_as is None:
        raise InputError(f"{name} has masked entries: give them a value with filled()")
    values = _to_numbers(name, _map_parts(_zero_masked, source), is_forced)
    if values.dtype.kind != "f":  # No integer stands for a forbidden pair.
        require_all_exact(name, values)
        values = values.astype(np.float64)
    is_masked = np.array(_map_parts(np.ma.getmaskarray, source))
    return np.where(is_masked, values.dtype.type(masked_as), values), True


def require_exact(name: str, value: Any) -> None:
    """Raise if `value` is an integer that float64 would round."""
    integer = _as_integer(value)
    if integer is None or abs(integer) <= FIRST_GAP:
        return
    if integer.bit_length() > 1023 or int(float(integer)) != integer:
        raise InputError(
            f"{name} has the integer {integer}, but must be read as float64, which would round it. "
            "Convert it to a float if that is acceptable, or use inf to forbid a pair"
        )


def require_all_exact(name: str, integers: NDArray[Any]) -> None:
    for integer in _large_entries(integers).tolist():
        require_exact(name, integer)


def refuse_unseen_integers() -> NoReturn:
    """For 64-bit integers that must become floats, but whose values cannot be checked."""
    raise InputError(
        f"{MIXED_LIST} must be read as float64, which could round its 64-bit integers. "
        "On a GPU or under tracing their values cannot be checked: give the matrices one type"
    )


def require_finite(name: str, points: Any) -> None:
    """Masked points are solved as NaN under `nan_is_forbidden`, which would hide any other NaN."""
    if not np.isfinite(to_array(name, points, 0.0, False)[0]).all():
        raise InputError(
            f"there are masked points, and {name} also has NaN or an infinity: "
            "mask those too, or pass nan_is_forbidden=True"
        )


def _is_nested(source: Any) -> bool:
    return isinstance(source, Sequence) and not isinstance(source, (str, bytes, memoryview))


def _parts(source: Any) -> Iterator[Any]:
    """The numbers and arrays within nested sequences."""
    if _is_nested(source):
        for entry in source:
            yield from _parts(entry)
    else:
        yield source


def _map_parts(function: Callable[[Any], Any], source: Any) -> Any:
    if _is_nested(source):
        return [_map_parts(function, entry) for entry in source]
    return function(source)


def _zero_masked(part: Any) -> Any:
    return part.filled(0) if np.ma.is_masked(part) else part


def _as_integer(value: Any) -> int | None:
    if isinstance(value, float):
        return None
    try:
        return operator.index(value)
    except TypeError:
        return None


def _large_entries(values: NDArray[Any]) -> NDArray[Any]:
    sizes = np.abs(values, dtype=np.float64)
    large: NDArray[Any] = values[(sizes >= FIRST_GAP) & (sizes < np.inf)]
    return large


def _require_safe_cast(dtype: np.dtype[Any]) -> None:
    """Raises NumPy's own `TypeError`, which is what SciPy's function gives."""
    np.empty(0, dtype).astype(np.float64, casting="safe")


def _to_numbers(name: str, source: Any, is_forced: bool) -> NDArray[Any]:
    values = np.asarray(source)
    # A data frame joins its columns in one type, even when it is asked for objects.
    is_frame = hasattr(source, "columns") and hasattr(source, "astype")
    if np.can_cast(values.dtype, np.float64) and values.dtype.type is not np.longdouble:
        may_be_rounded = (is_frame or _is_nested(source)) and values.dtype == np.float64
        if not may_be_rounded or _large_entries(values).size == 0:
            return values
    elif isinstance(source, np.ndarray) and not is_forced:
        _require_safe_cast(values.dtype)
    # NumPy casts the rows of a list by force, and would drop an imaginary part or a unit.
    for part in _parts(source):
        if hasattr(part, "ndim") and (dtype := np.asarray(part).dtype).kind in "cmMV":
            _require_safe_cast(dtype)

    entries = np.asarray(source.astype(object) if is_frame else source, dtype=object)
    integers = [each for each in map(_as_integer, entries.flat) if each is not None]
    if integers and len(integers) == entries.size:
        for limits in (np.iinfo(np.int64), np.iinfo(np.uint64)):
            if limits.min <= min(integers) and max(integers) <= limits.max:
                return np.array(integers, limits.dtype).reshape(entries.shape)
    for integer in integers:
        require_exact(name, integer)
    return np.asarray(source, dtype=np.float64)

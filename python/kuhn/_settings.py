"""The options that every cost source shares."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple


class Settings(NamedTuple):
    """The options of `kuhn.assign`, as given: the binding checks them.

    The binding reads them in this order, and so do exported programs. Add new ones at the end.
    """

    maximize: bool = False
    cost_limit: float | None = None
    partial: bool = False
    nan_is_forbidden: bool = False
    offset_pair_cols: bool = False
    method: str = "automatic"
    threads: int = 1
    progress: bool = False
    # A warm start has both, or neither.
    row_duals: Any = None
    col_duals: Any = None


_PLACES = {name: index for index, name in enumerate(Settings._fields)}


def changed(settings: Settings, **changes: Any) -> Settings:
    """`settings._replace`, in plain steps that torch.compile can trace."""
    values: list[Any] = list(settings)
    for name, value in changes.items():
        values[_PLACES[name]] = value
    return Settings(*values)


def with_hint(settings: Settings, convert: Callable[[Any, Any], Any], costs: Any) -> Settings:
    """`settings`, with `convert(costs, duals)` for each array of its warm start, if it has one."""
    if settings.row_duals is None:
        return settings
    rows, cols = convert(costs, settings.row_duals), convert(costs, settings.col_duals)
    return changed(settings, row_duals=rows, col_duals=cols)

"""The inputs of the suites that measure sizes and families."""

import itertools
import zlib
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch

import edits
import families
import structured
from families import Family, Rng
from problem import Array, Problem

Cases = dict[str, Callable[[Rng], Any]]
Convert = Callable[[np.ndarray], Array]


def rng_for(case: str, seed: int) -> Rng:
    """A case's input depends on its name and the seed, not on which others run."""
    return np.random.default_rng([seed, zlib.crc32(case.encode())])


def separate(
    family: Family, rows: int, cols: int, convert: Convert = np.asarray, **details: Any
) -> Callable[[Rng], Problem]:
    # An error ends the loop at its first matrix.
    count = 1 if details.get("must_raise") else int(np.clip(2**18 // (rows * cols), 1, 256))
    return lambda rng: Problem([convert(family(rng, rows, cols)) for _ in range(count)], **details)


def ragged_detr(rng: Rng, convert: Convert = np.asarray) -> Problem:
    """96 problems of 300 queries, padded with NaN to the most targets."""
    counts = families.target_counts(rng, 96)
    padded = np.full((len(counts), 300, counts.max()), np.nan, np.float32)
    for costs, count in zip(padded, counts, strict=True):
        costs[:, :count] = families.detr(rng, 300, count)
    batch = convert(padded)
    matrices = [costs[:, :count] for costs, count in zip(batch, counts.tolist(), strict=True)]
    return Problem(matrices, batch, {"col_counts": counts})


def stacked(family: Family, shape: tuple[int, int, int], rng: Rng) -> Problem:
    batch = np.stack([family(rng, *shape[1:]) for _ in range(shape[0])])
    return Problem(list(batch), batch)


def training_batches() -> Cases:
    cases: Cases = {"ragged detr 96x300xT": ragged_detr}
    for family, shape in (
        (families.detr, (32, 900, 100)),
        (families.normal, (208, 300, 100)),
        (families.normal, (208, 300, 300)),
        (families.normal, (208, 300, 600)),
        (families.uniform, (10_000, 8, 8)),
    ):
        name = f"{family.__name__} {'x'.join(map(str, shape))}"
        cases[name] = partial(stacked, family, shape)
    return cases


def _ragged_list(rng: Rng) -> Problem:
    matrices = [matrix.copy() for matrix in ragged_detr(rng).matrices]
    return Problem(matrices, matrices)


def _ragged_blocks(layout: str, rng: Rng) -> Problem:
    """Every image's targets side by side, as DETR's matcher builds them."""
    padded = ragged_detr(rng)
    joined = np.hstack(padded.matrices)
    edges = np.cumsum(padded.keywords["col_counts"])[:-1]
    if layout == "column_blocks":
        matrices = np.hsplit(joined, edges)
    else:
        joined = np.stack([joined] * len(padded.matrices))
        matrices = [np.hsplit(costs, edges)[image] for image, costs in enumerate(joined)]
    return Problem(matrices, joined, {"layout": layout, **padded.keywords})


def batches() -> Cases:
    return {
        "ragged detr 96x300xT, torch": partial(ragged_detr, convert=torch.from_numpy),
        "ragged detr 96x300xT, list": _ragged_list,
        **{
            f"ragged detr 96x300xT, {layout}": partial(_ragged_blocks, layout)
            for layout in ("diagonal_blocks", "column_blocks")
        },
        **training_batches(),
    }


def _uniform_as(dtype: str, order: str, costs: np.ndarray) -> np.ndarray:
    return (costs * 1000 if dtype.startswith("int") else costs).astype(dtype, order=order)


def small() -> Cases:
    return {
        f"{side}x{side} {dtype} {order}": separate(
            families.uniform, side, side, partial(_uniform_as, dtype, order)
        )
        for side, dtype, order in itertools.product(
            (2, 4, 8, 16, 31, 64, 128, 256, 512), ("float32", "float64", "int64"), "CF"
        )
    }


def _named(family: Family, rows: int, cols: int) -> Cases:
    return {f"{family.__name__} {rows}x{cols}": separate(family, rows, cols)}


def large() -> Cases:
    cases: Cases = {}
    for side, family in itertools.product((1024, 4096), families.LARGE):
        cases |= _named(family, side, side)
    return cases


def held_out(side: int) -> Cases:
    cases: Cases = {}
    for family in families.HELD_OUT:
        cases |= _named(family, side, side)
    for family in (families.uniform, families.points, families.grid, families.rank_one):
        for rows, cols in ((side, round(1.05 * side)), (side, 2 * side), (2 * side, side)):
            cases |= _named(family, rows, cols)
        name = f"{family.__name__} {side}x{side} column-major"
        cases[name] = separate(family, side, side, np.asfortranarray)
    return cases


def shapes() -> Cases:
    """Middling sizes, from square to a two-stage detector's."""
    sizes = [(64, 64), (240, 240), (22_000, 50)]
    for short, long in ((100, 300), (64, 2000), (1000, 1500)):
        sizes += [(short, long), (long, short)]
    cases: Cases = {}
    for family, size in itertools.product(families.OTHERS + families.HELD_OUT, sizes):
        cases |= _named(family, *size)
    for degenerate in (families.on_a_line, families.staircase):
        cases |= _named(degenerate, 800, 800)
    return cases


def sweep() -> Cases:
    """Fine steps, and both sides of each power of two, where dispatch tends to change."""
    sides = {round(2 ** (step / 3)) for step in range(3, 34)} | {2**k + 1 for k in range(2, 12)}
    cases: Cases = {}
    for family in (families.uniform, families.points):
        for side in sorted(sides):
            cases |= _named(family, side, side)
    for targets in sorted(side for side in sides | {1} if side < 600):
        cases |= _named(families.detr, 300, targets)
    return cases


def with_filler(costs: np.ndarray) -> Problem:
    """Takes the largest finite cost for a filler if there is as much of it as of a line."""
    top = costs[np.isfinite(costs)].max()
    return Problem([costs], filler=top.item() if (costs == top).sum() >= min(costs.shape) else None)


def _with_offsets(rng: Rng, costs: np.ndarray) -> np.ndarray:
    offsets = (rng.uniform(0, 10 * edits.spread(costs), size) for size in costs.shape)
    return costs + np.add.outer(*(each.astype(costs.dtype) for each in offsets))


def structures(seed: int) -> Cases:
    """Three forms of each matrix, which should take about as long as each other."""
    forms = {
        "": lambda _, costs: costs,
        ", transposed": lambda _, costs: costs.T.copy(),
        ", lines offset": _with_offsets,
    }

    def make(family: Family, form: str, rng: Rng) -> Problem:
        return with_filler(forms[form](rng, family(rng_for(family.__name__, seed), 2048, 2048)))

    return {
        f"{family.__name__} 2048x2048{form}": partial(make, family, form)
        for family, form in itertools.product(structured.STRUCTURED, forms)
    }


def plateaus() -> Cases:
    cases: Cases = {}
    for family, eighths, side in itertools.product(
        (structured.manhattan, structured.chebyshev), (8, 7), (1024, 2048, 4096)
    ):
        cases |= _named(family, side * eighths // 8, side)
    return cases


def squares() -> Cases:
    return {
        f"uniform {side}x{side} float64": separate(
            lambda rng, *shape: rng.random(shape), side, side
        )
        for side in (64, 70, 80, 96, 112, 128, 144, 160)
    }

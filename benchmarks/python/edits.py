"""What users do to a cost matrix before they solve it.

An edit returns the new matrix and a few words on what it did. It may overwrite its input.
"""

from collections.abc import Callable

import numpy as np

from families import Rng

Edited = tuple[np.ndarray, str]
Edit = Callable[[Rng, np.ndarray], Edited]
LINES = ("rows", "columns")


def _quantile(costs: np.ndarray, share: float) -> float:
    """One of the costs, from a sample. Its step is a prime, so that it meets every column."""
    sample = costs.ravel()[:: 61 if costs.size > 10**5 else 1]
    return float(np.quantile(sample, share, method="lower"))


def spread(costs: np.ndarray) -> float:
    """The size of the ordinary differences between costs."""
    return _quantile(costs, 0.75) - _quantile(costs, 0.25) or 1.0


def _large_value(rng: Rng, costs: np.ndarray) -> float:
    """A round number above every cost, as someone would type it."""
    digits = np.ceil(np.log10(abs(costs).max() + 1))
    return 10.0 ** min(digits + rng.choice([1, 3, 6, 9, 15]), 30)


def _along(axis: int, values: np.ndarray) -> np.ndarray:
    """One value for each row (axis 0) or column, in a shape that broadcasts."""
    return np.expand_dims(values, 1 - axis)


def rounded(rng: Rng, costs: np.ndarray) -> Edited:
    steps = rng.choice([2, 10, 100, 1000])
    return (costs * (steps / spread(costs))).round(), f"rounded to 1/{steps} of the spread"


def repeated(rng: Rng, costs: np.ndarray) -> Edited:
    axis, times = rng.integers(2), rng.choice([2, 4, 16, 64])
    count = costs.shape[axis]
    manner, picks = (
        ("in runs", np.arange(count) // times),
        ("in turn", np.arange(count) % max(count // times, 1)),
        ("at random", rng.integers(max(count // times, 1), size=count)),
    )[rng.integers(3)]
    return costs.take(picks, axis), f"{LINES[axis]} repeated {times} times {manner}"


def padded(rng: Rng, costs: np.ndarray) -> Edited:
    axis, share = rng.integers(2), rng.choice([0.02, 0.2, 0.5, 0.9])
    value = rng.choice([0, costs.max(), _large_value(rng, costs)])
    costs.swapaxes(0, axis)[int((1 - share) * costs.shape[axis]) :] = value
    return costs, f"{share:.0%} of {LINES[axis]} padding of {value:.3g}"


def with_dummies(rng: Rng, costs: np.ndarray) -> Edited:
    """Half the lines stand for staying unmatched, as `lap` and many trackers arrange it."""
    rows, cols = (size // 2 for size in costs.shape)
    price = _quantile(costs, rng.choice([0.002, 0.02, 0.3])) / 2
    costs[rows:], costs[:, cols:] = price, price
    costs[rows:, cols:] = 0
    return costs, f"dummies at {price:.3g}"


def penalised_lines(rng: Rng, costs: np.ndarray) -> Edited:
    axis, share, penalty = rng.integers(2), rng.choice([0.01, 0.1, 0.5]), _large_value(rng, costs)
    costs += penalty * _along(axis, rng.random(costs.shape[axis]) < share)
    return costs, f"{penalty:.0e} added to {share:.0%} of {LINES[axis]}"


def penalised_pairs(rng: Rng, costs: np.ndarray) -> Edited:
    share, penalty = rng.choice([0.01, 0.5, 0.99]), _large_value(rng, costs)
    costs += penalty * (rng.random(costs.shape, np.float32) < share)
    return costs, f"{penalty:.0e} added to {share:.0%} of pairs"


def offset(rng: Rng, costs: np.ndarray) -> Edited:
    axes, size = ((0,), (1,), (0, 1))[rng.integers(3)], rng.choice([1, 10, 1000])
    reach = size * spread(costs)
    for axis in axes:
        costs += _along(axis, rng.uniform(0, reach, costs.shape[axis]))
    return costs, f"{' and '.join(LINES[axis] for axis in axes)} offset by {size} spreads"


def weighted(rng: Rng, costs: np.ndarray) -> Edited:
    axis = rng.integers(2)
    return costs * _along(axis, rng.integers(1, 11, costs.shape[axis])), f"{LINES[axis]} weighted"


def gated(rng: Rng, costs: np.ndarray) -> Edited:
    share, value = rng.choice([0.005, 0.05, 0.5]), _large_value(rng, costs)
    costs[costs > _quantile(costs, share)] = value
    return costs, f"{value:.0e} beyond the best {share:.1%}"


def clipped(rng: Rng, costs: np.ndarray) -> Edited:
    share = rng.choice([0.005, 0.05, 0.5])
    return costs.clip(max=_quantile(costs, share)), f"clipped at the best {share:.1%}"


def in_classes(rng: Rng, costs: np.ndarray) -> Edited:
    classes, value = rng.choice([2, 10, 80]), _large_value(rng, costs)
    differs = np.not_equal.outer(*(rng.integers(classes, size=size) for size in costs.shape))
    manner, is_changed, changed = (
        (f"{value:.0e} between", differs, value),
        (f"{value:.0e} added between", differs, costs + value),
        (f"{-value:.0e} within", ~differs, -value),
    )[rng.integers(3)]
    return np.where(is_changed, changed, costs), f"{manner} {classes} classes"


def without_diagonal(rng: Rng, costs: np.ndarray) -> Edited:
    np.fill_diagonal(costs, value := _large_value(rng, costs))
    return costs, f"{value:.0e} on the diagonal"


def negated(rng: Rng, costs: np.ndarray) -> Edited:
    return (-costs, "negated") if rng.integers(2) else (costs.max() - costs, "taken from the top")


def bent(rng: Rng, costs: np.ndarray) -> Edited:
    function = (np.sqrt, np.log1p, np.square)[rng.integers(3)]
    return function((costs - costs.min()).clip(max=1e15)), function.__name__


def jittered(rng: Rng, costs: np.ndarray) -> Edited:
    """To break ties."""
    size = rng.choice([1e-3, 1e-6])
    return costs + rng.uniform(0, size * spread(costs), costs.shape), f"noise of {size:.0e}"


def cropped(rng: Rng, costs: np.ndarray) -> Edited:
    axis, share = rng.integers(2), rng.choice([0.99, 0.875, 0.5, 0.2])
    kept = np.arange(max(int(share * costs.shape[axis]), 1))
    return costs.take(kept, axis), f"{share:.0%} of {LINES[axis]} kept"


def in_order(rng: Rng, costs: np.ndarray) -> Edited:
    axis, step = rng.integers(2), rng.choice([1, -1])
    return costs.take(costs.mean(1 - axis).argsort()[::step], axis), f"{LINES[axis]} sorted"


def shuffled(rng: Rng, costs: np.ndarray) -> Edited:
    return rng.permutation(rng.permutation(costs), axis=1), "shuffled"


def transposed(_: Rng, costs: np.ndarray) -> Edited:
    return costs.T, "transposed"


def retyped(rng: Rng, costs: np.ndarray) -> Edited:
    dtype = np.dtype(rng.choice(["float16", "float32", "float64", "int32", "int64", "uint8"]))
    costs = costs.astype(np.float64)
    if dtype.kind == "f":
        low, high = np.finfo(dtype).min, np.finfo(dtype).max
    else:
        costs = (costs - _quantile(costs, 0)) * (
            (50 if dtype == np.uint8 else 1000) / spread(costs)
        )
        # The peers read integers as float64, and must see the same problem.
        low, high = 0, min(np.iinfo(dtype).max, 2**53)
    return costs.clip(low, high).astype(dtype), f"as {dtype}"


def forbidden(rng: Rng, costs: np.ndarray) -> Edited:
    """One full matching is always left. `np.nan_to_num` turns infinity into the largest float."""
    share, is_random = rng.choice([0.02, 0.1, 0.5]), rng.integers(2)
    measure = rng.random(costs.shape, np.float32) if is_random else costs
    is_allowed = measure <= _quantile(measure, share)
    is_allowed[tuple(rng.permutation(size)[: min(costs.shape)] for size in costs.shape)] = True
    costs = np.where(is_allowed, costs, np.inf)
    where = f"beyond {'a random' if is_random else 'the best'} {share:.0%}"
    return (costs, f"inf {where}") if rng.integers(3) else (np.nan_to_num(costs), f"max {where}")


def column_major(_: Rng, costs: np.ndarray) -> Edited:
    return np.asfortranarray(costs), "column-major"


# These take and give finite float64 matrices, so they may come in any order.
OF_VALUES: tuple[Edit, ...] = (
    rounded,
    repeated,
    padded,
    with_dummies,
    penalised_lines,
    penalised_pairs,
    offset,
    weighted,
    gated,
    clipped,
    in_classes,
    without_diagonal,
    negated,
    bent,
    jittered,
    cropped,
    in_order,
    shuffled,
    transposed,
)
# These come last, and in this order.
OF_FORM: tuple[Edit, ...] = (retyped, forbidden, column_major)
